"""What each state does to each kind of sensor, before anything is learned about a particular home.

Each tuple is the chance of a yes in one tick, to the cues in their order; only mats are asked the last two.
"""

from __future__ import annotations

from ...home.activities import Category
from ...home.config import Home
from ...home.roles import Role
from .activity_states import USED_FOR, ActivityState, StateKind
from .channels import SensorChannel

Chances = tuple[float, ...]

NEVER: Chances = (0, 0, 0)
SLEPT_ON: Chances = (0.7, 0.7, 0.995, 0.02, 0.08)
SAT_ON: Chances = (0.7, 0.7, 0.985, 0.08, 0.35)
BRUSHED: Chances = (0.002, 0.005, 0.02, 0.1, 0.2)
HANDLED: Chances = (0.08, 0.15, 0.6)
MAINLY_HANDLED: Chances = (0.4, 0.3, 0.7)
WITHIN_REACH: Chances = (0.015, 0.05, 0.2)
TOUCHED_IN_PASSING: Chances = (0.001, 0.004, 0.02)
REPORTED_OUT: Chances = (0.15, 0.15, 0.999)
MOTION_IN_ROOM: dict[StateKind, Chances] = {
    StateKind.ASLEEP: (0.015, 0.03, 0.15),
    StateKind.SEATED: (0.1, 0.15, 0.3),
    StateKind.SETTLED: (0.15, 0.25, 0.45),
    StateKind.BUSY: (0.6, 0.5, 0.8),
}
MOTION_ON_THE_WAY: Chances = (0.3, 0.3, 0.3)
MOTION_IN_HALL: Chances = (0.03, 0.06, 0.1)
MOTION_ELSEWHERE: Chances = (0.005, 0.015, 0.04)
NOISE = {
    "mat": (0.0003, 0.003, 0.3, 0.01, 0.05),
    "motion": (0.0005, 0.05, 0.2),
    "pet": (0.01, 0.1, 0.4),
    "thing": (0.0003, 0.03, 0.8),
    "bathroom": (0.0003, 0.03, 0.5),
    "pulse": (0.0003, 0.02, 0.05),
    "absence": (0.0005, 0.01, 0.9),
}
PULSE_MOTION, PULSE_THING = 0.5, 0.25  # shares of the chances above
PULSE_CERTAIN = 0.5  # a first pulse that is likelier than this is not made rarer
STRANGER = 0.03  # how much less often somebody uses what belongs to another


def caused(home: Home, resident: str, state: ActivityState, channel: SensorChannel) -> Chances:
    """The chances that this resident, in this state, sets the channel off."""
    own = channel.owner in (resident, None)
    here = channel.room == state.room and channel.room is not None
    if channel.tells_absence:
        return REPORTED_OUT if state.out and channel.owner == resident else NEVER
    if channel.role is Role.TAG:
        return WITHIN_REACH if here and own else NEVER
    if state.out or state.kind in (StateKind.STILL, StateKind.MOTIONLESS):
        return NEVER
    if channel.mat:
        if channel == state.seat:
            return SLEPT_ON if state.asleep else SAT_ON
        return NEVER if state.asleep else BRUSHED
    if state.asleep:
        watches_bed = channel == state.seat or (here and channel.role is Role.MOTION and channel.object is None)
        return MOTION_IN_ROOM[StateKind.ASLEEP] if watches_bed else NEVER
    if channel.role is Role.MOTION and channel.object is None:
        chances = MOTION_IN_ROOM[state.kind] if here else _motion_elsewhere(home, state, channel)
    else:
        chances = _handling(state, channel, here)
    if channel.pulse:
        chances = _as_pulses(chances, channel)
    scale = 1 if own or (here and channel.object is None) else STRANGER
    return tuple(chance * scale for chance in chances)


def uncaused(home: Home, channel: SensorChannel) -> Chances:
    """The chances with no resident behind them: noise, a pet, a door left open, a bag on a chair."""
    if channel.tells_absence:
        return NOISE["absence"]
    if channel.mat:
        return NOISE["mat"]
    if channel.pulse and channel.role is not Role.MOTION:
        return NOISE["pulse"]
    if channel.role is Role.MOTION:
        return NOISE["pet" if home.pets else "motion"]
    return NOISE["bathroom" if channel.room and home.rooms[channel.room].kind == "bathroom" else "thing"]


def _motion_elsewhere(home: Home, state: ActivityState, channel: SensorChannel) -> Chances:
    if state.kind is StateKind.WALKING:
        return MOTION_ON_THE_WAY
    if channel.room is None:
        return MOTION_IN_ROOM[StateKind.SEATED]
    return MOTION_IN_HALL if home.rooms[channel.room].kind == "hall" else MOTION_ELSEWHERE


def _as_pulses(chances: Chances, channel: SensorChannel) -> Chances:
    """A sensor that only says ON is silent while use goes on."""
    starts, resumes, _ = chances
    share = PULSE_MOTION if channel.role is Role.MOTION else PULSE_THING
    return starts * (1 if starts > PULSE_CERTAIN else share), resumes * share, resumes * share


def _handling(state: ActivityState, channel: SensorChannel, here: bool) -> Chances:
    purpose = USED_FOR.get(channel.object or "")
    if purpose is state.category and (here or None in (channel.room, state.room)):
        alone = purpose in (Category.DRESSING, Category.MEDICATION) or channel.role is Role.MOTION
        return MAINLY_HANDLED if alone else HANDLED
    if here and purpose is None and state.category in (Category.COOKING, Category.BATHROOM):
        return HANDLED
    return WITHIN_REACH if here or state.kind is StateKind.WALKING else TOUCHED_IN_PASSING
