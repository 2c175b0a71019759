"""What each tick's sensors allow, as factors on the chances of changing state.

Nobody goes out or comes home without an outer door, and hardly anybody walks into or out of a room unnoticed by its
motion sensor, or through a bedroom's shut door. Where nothing watches people sit, they sit down and get up about when
something is used.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, EPOCH_DAY, HOUR
from ...home.day_parts import EVENING
from ...home.frame import Frame
from ...home.roles import Role
from ..hmm.factorial import StepTransitions, distinct
from ..occupancy_evidence import OccupancyEvidence
from . import priors
from .activity_states import StateKind, StateSpace
from .channels import Cue, Cues

HOURS = 24
SLOTS = 2 * HOURS  # the hours of a weekday, and then those of a weekend, which runs from Friday evening to Sunday's
SATURDAY = 5

# The odds of leaving and of arriving: behind shut doors, as one is used, just after, both, and with one not watched.
_THROUGH_DOORS = np.array(
    [
        (0, priors.RETURNS_UNSEEN),
        (0, priors.DOOR_ODDS),
        (priors.DOOR_ODDS, priors.RETURNS_UNSEEN),
        (priors.DOOR_ODDS,) * 2,
        (1, 1),
    ]
)
_UNWATCHED = len(_THROUGH_DOORS) - 1


def may_have_opened(kinds: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each tick: an outer door was used, or is not watched."""
    return (_THROUGH_DOORS[:, 1] >= 1)[kinds // SLOTS]


class TransitionConstraints:
    def __init__(self, space: StateSpace) -> None:
        self._just_used = False
        out = ~space.at_home[0, :, 0]
        self._doors = np.ones((len(_THROUGH_DOORS), len(out), len(out)))
        self._doors[:, np.outer(~out, out)] = _THROUGH_DOORS[:, :1]
        self._doors[:, np.outer(out, ~out)] = _THROUGH_DOORS[:, 1:]
        bedrooms = np.array([room.kind == "bedroom" for room in space.home.rooms.values()], bool)
        doors = np.array([channel.role is Role.DOOR for channel in space.channels], bool)
        doors &= space.room_of[:, bedrooms & ~space.watched].any(axis=1)  # they stand in for a motion sensor
        gated = (space.watched | space.room_of[doors].any(axis=0)) & space.in_room.any(axis=(0, 1))
        self._watchers = (space.room_of & (space.is_motion | doors)[:, None])[:, gated].astype(np.float32)
        self._pulse = np.array([channel.pulse for channel in space.channels], bool) | doors
        self._room = space.in_room[:, :, gated] @ np.arange(1, gated.sum() + 1) - 1  # (residents, states), or -1
        unwatched = np.array([s.kind is StateKind.UNWATCHED for s in space.states[0]])
        self._sits_or_rises = unwatched[:, None] != unwatched
        self._changes_room = ~(space.in_room @ space.in_room.swapaxes(1, 2) | np.eye(len(out), dtype=bool))
        self._changes_room[:, :, [s.kind is StateKind.MOTIONLESS for s in space.states[0]]] = False

    def kinds(self, frame: Frame, occupancy: OccupancyEvidence) -> NDArray[np.intp]:
        """The kind of each tick of the next frame: the state of the outer doors * SLOTS + the slot.

        The tick in which somebody opens the door still shows them indoors, so they are out from the tick after.
        """
        used = np.append(self._just_used, occupancy.door_used)
        self._just_used = bool(used[-1])
        doors = used[1:] + 2 * used[:-1]
        weekday = ((frame.wall_clock - EVENING * HOUR) // DAY + 1 + EPOCH_DAY.weekday()) % 7
        slots = (weekday >= SATURDAY) * HOURS + frame.time_of_day // HOUR
        return np.where((doors > 0) | occupancy.door_watched, doors, _UNWATCHED) * SLOTS + slots

    def moves(self, changes: NDArray[np.float64], kinds: NDArray[np.intp], cues: Cues) -> StepTransitions:
        """Constrains `changes` (SLOTS, residents, before, after) for ticks of these kinds and cues."""
        # A sensor that only says ON rests for minutes after it has, and misses whoever passes then. A door is
        # given those minutes too, since it moves a while before someone lies down.
        idle = cues.denied(Cue.STARTS) | (cues.denied(Cue.RESUMES) & ~self._pulse)
        noticed = (self._watchers.T @ (~idle).T.astype(np.float32) > 0).T
        quiet = ~cues.fresh.any(axis=1) & ~may_have_opened(kinds) & self._sits_or_rises.any()
        first, order = distinct(np.vstack([kinds.astype(np.uint8), quiet, noticed.T]).T)
        doors, slot = np.divmod(kinds[first], SLOTS)
        table = changes[slot]
        table *= self._doors[doors, None]
        if self._watchers.size:
            at_rooms = np.ones((len(first), noticed.shape[1] + 1))  # the last is for the states in none of them
            at_rooms[:, :-1] = np.where(noticed[first], priors.NOTICED, priors.UNNOTICED)
            odds = at_rooms[:, self._room]
            table *= np.where(self._changes_room, odds[..., None] * odds[:, :, None], 1)
        table[quiet[first]] *= np.where(self._sits_or_rises, priors.UNMARKED, 1)
        return StepTransitions(table, order)
