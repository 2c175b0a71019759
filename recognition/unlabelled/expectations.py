"""What each situation does to each kind of sensor, before anything is learned about a particular home.

Each triple is the chance of a yes to the cues STARTS, GOES_ON and STIRS in one tick.
"""

from __future__ import annotations

from ...home.activities import Category
from ...home.config import Home
from .channels import Channel
from .situations import USED_FOR, Manner, Situation

Chances = tuple[float, float, float]

NEVER: Chances = (0, 0, 0)
SLEPT_ON: Chances = (0.7, 0.995, 0.04)
SAT_ON: Chances = (0.7, 0.97, 0.25)
BRUSHED: Chances = (0.002, 0.02, 0.1)
HANDLED: Chances = (0.12, 0.5, 0)
MAINLY_HANDLED: Chances = (0.5, 0.6, 0)
WITHIN_REACH: Chances = (0.02, 0.2, 0)
TOUCHED_IN_PASSING: Chances = (0.002, 0.02, 0)
REPORTED_OUT: Chances = (0.15, 0.999, 0)
MOTION_IN_ROOM: dict[Manner, Chances] = {
    Manner.ASLEEP: (0.015, 0.15, 0),
    Manner.OFF_THE_MAT: (0.015, 0.15, 0),
    Manner.SEATED: (0.12, 0.3, 0),
    Manner.SETTLED: (0.2, 0.45, 0),
    Manner.BUSY: (0.55, 0.75, 0),
}
MOTION_ON_THE_WAY: Chances = (0.3, 0.3, 0)
MOTION_IN_HALL: Chances = (0.05, 0.15, 0)
MOTION_ELSEWHERE: Chances = (0.008, 0.04, 0)
STRANGER = 0.1  # how much less often somebody uses what belongs to another


def caused(home: Home, resident: str, situation: Situation, channel: Channel) -> Chances:
    """The chances that this resident, in this situation, sets the channel off."""
    own = channel.owner in (resident, None)
    here = channel.room == situation.room and channel.room is not None
    if channel.tells_absence:
        return REPORTED_OUT if situation.out and channel.owner == resident else NEVER
    if channel.kind == "presence":
        return WITHIN_REACH if here and own else NEVER
    if situation.out or situation.manner is Manner.STILL:
        return NEVER
    if channel.mat:
        if channel == situation.seat:
            return SLEPT_ON if situation.asleep else SAT_ON
        return NEVER if situation.asleep else BRUSHED
    if situation.asleep:
        watches_bed = channel.kind == "motion" and (here or channel == situation.seat)
        return MOTION_IN_ROOM[situation.manner] if watches_bed and channel.object in ("bed", None) else NEVER
    if channel.kind == "motion" and channel.object is None:
        chances = MOTION_IN_ROOM[situation.manner] if here else _motion_elsewhere(home, situation, channel)
    else:
        chances = _handling(situation, channel, here)
    scale = 1 if own or (here and channel.object is None) else STRANGER
    return chances[0] * scale, chances[1] * scale, 0


def uncaused(home: Home, channel: Channel) -> Chances:
    """The chances with no resident behind them: noise, a pet, a door left open, a bag on a chair."""
    if channel.tells_absence:
        return 0.0005, 0.9, 0
    if channel.mat:
        return 0.0003, 0.3, 0.03
    if channel.kind == "motion":
        return (0.01, 0.4, 0) if home.pets else (0.0005, 0.15, 0)
    return 0.0003, 0.8, 0


def _motion_elsewhere(home: Home, situation: Situation, channel: Channel) -> Chances:
    if situation.manner is Manner.WALKING:
        return MOTION_ON_THE_WAY
    if channel.room is None:
        return MOTION_IN_ROOM[Manner.SEATED]
    return MOTION_IN_HALL if home.rooms[channel.room].kind == "hall" else MOTION_ELSEWHERE


def _handling(situation: Situation, channel: Channel, here: bool) -> Chances:
    purpose = USED_FOR.get(channel.object or "")
    if purpose is situation.category and (here or None in (channel.room, situation.room)):
        alone = purpose in (Category.DRESSING, Category.MEDICATION) or channel.kind == "motion"
        return MAINLY_HANDLED if alone else HANDLED
    if here and purpose is None and situation.category in (Category.COOKING, Category.BATHROOM):
        return HANDLED
    return WITHIN_REACH if here or situation.manner is Manner.WALKING else TOUCHED_IN_PASSING
