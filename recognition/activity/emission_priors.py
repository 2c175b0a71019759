"""What each state does to each kind of sensor, before anything is learned about a particular home."""

from __future__ import annotations

from ...home.activities import Category
from ...home.config import Home
from ...home.roles import Role
from . import priors
from .activity_states import USED_FOR, ActivityState, StateKind
from .channels import SensorChannel
from .priors import Chances


def caused(home: Home, resident: str, state: ActivityState, channel: SensorChannel) -> Chances:
    """The chances that this resident, in this state, sets the channel off."""
    own = channel.owner in (resident, None)
    here = channel.room == state.room and channel.room is not None
    if channel.tells_absence:
        return priors.REPORTED_OUT if state.out and channel.owner == resident else priors.NEVER
    if channel.role is Role.TAG:
        return priors.WITHIN_REACH if here and own else priors.NEVER
    if state.out or state.kind in (StateKind.UNWATCHED, StateKind.STILL, StateKind.MOTIONLESS):
        return priors.NEVER
    if channel.mat:
        if channel == state.seat:
            return priors.SLEPT_ON if state.asleep else priors.SAT_ON
        return priors.NEVER if state.asleep else priors.BRUSHED
    if state.asleep:
        watches_bed = channel == state.seat or (here and channel.role is Role.MOTION and channel.object is None)
        return priors.MOTION_IN_ROOM[StateKind.ASLEEP] if watches_bed else priors.NEVER
    if channel.role is Role.MOTION and channel.object is None:
        chances = priors.MOTION_IN_ROOM[state.kind] if here else _motion_elsewhere(home, state, channel)
    else:
        chances = _handling(state, channel, here)
    if channel.pulse:
        chances = _as_pulses(chances, channel)
    scale = 1 if own or (here and channel.object is None) else priors.STRANGER
    return tuple(chance * scale for chance in chances)


def uncaused(home: Home, channel: SensorChannel) -> Chances:
    """The chances with no resident behind them: noise, a pet, a door left open, a bag on a chair."""
    if channel.tells_absence:
        return priors.NOISE["absence"]
    if channel.mat:
        return priors.NOISE["mat"]
    if channel.role is Role.MOTION:
        return priors.NOISE["pet" if home.pets else "motion"]
    return priors.NOISE["bathroom" if channel.room and home.rooms[channel.room].kind == "bathroom" else "thing"]


def _motion_elsewhere(home: Home, state: ActivityState, channel: SensorChannel) -> Chances:
    if state.kind is StateKind.WALKING:
        return priors.MOTION_ON_THE_WAY
    if channel.room is None:
        return priors.MOTION_IN_ROOM[StateKind.SEATED]
    return priors.MOTION_IN_HALL if home.rooms[channel.room].kind == "hall" else priors.MOTION_ELSEWHERE


def _as_pulses(chances: Chances, channel: SensorChannel) -> Chances:
    """A sensor that only says ON is silent while use goes on."""
    starts, resumes, _ = chances
    share = priors.PULSE_MOTION if channel.role is Role.MOTION else priors.PULSE_THING
    return starts * (1 if starts > priors.PULSE_CERTAIN else share), resumes * share, resumes * share


def _handling(state: ActivityState, channel: SensorChannel, here: bool) -> Chances:
    purpose = USED_FOR.get(channel.object or "")
    if purpose is state.category and (here or None in (channel.room, state.room)):
        alone = purpose in (Category.DRESSING, Category.MEDICATION) or channel.role is Role.MOTION
        return priors.MAINLY_HANDLED if alone else priors.HANDLED
    if here and purpose is None and state.category in (Category.COOKING, Category.BATHROOM):
        return priors.HANDLED
    return priors.WITHIN_REACH if here or state.kind is StateKind.WALKING else priors.TOUCHED_IN_PASSING
