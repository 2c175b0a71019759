"""Whether everyone who shares a home is known to be in it: they were all shown there, and any who left are back."""

from __future__ import annotations

from functools import reduce
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR, MINUTE
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Latest, Previous, Stopwatch
from ..sensors.roles import Mask, Roles, any_of
from .doors import Doors
from .event_filter import DOORSTEP
from .head_count import HeadCount, HeadCounter
from .signs_of_life import SignsOfLife

SETTING_OUT = 20 * MINUTE  # people who go out together are seen, and leave, within this time
PROOFS = 2  # ticks, since one may be a stray trigger; or sittings, where one may be a pet's. An arrival is one too.
# People who live together are shown together many times a day. One person with a pet on the sofa, or a cleaner, is not.
OCCASION, OCCASIONS = 30 * MINUTE, 7
APART = 10 * HOUR  # after this long with no count, they must be shown that often again
ONE_ROUND = HOUR  # all are counted when each has handled a thing of their own within this time
TALLY_KEPT = DAY  # after so long, a door is likelier to have been misread than someone to have lain unnoticed


class Attendance(NamedTuple):
    """Each is (ticks,)."""

    counted: Mask  # this tick shows them all
    last_counted: NDArray[np.float64]  # 0 until one has
    together: Mask  # nobody is staying elsewhere
    all_in: Mask


class AttendanceReader:
    def __init__(self, home: Home, roles: Roles) -> None:
        self._roles, self._counter, self._tally = roles, HeadCounter(home, roles), _AbsenceTally(len(home.residents))
        # Anyone may open the door of another's room, but the bed in it is its owner's.
        owners = [(home.owner(s) if s.object == "bed" else s.owner) or "" for s in home.sensors.values()]
        self._own = [(np.array(owners, str) == resident) & roles.released_by_hand for resident in home.residents]
        self._last_counted, self._last_way_out, self._proofs = Latest(0), Latest(), Stopwatch()
        self._occasions, self._last_occasion, self._occasion_before = np.full(OCCASIONS, -np.inf), Latest(), Previous()
        self._last_often, self._last_apart = Latest(), Latest(0)
        self._last_sitting, self._sitting_before, self._handled_before = Latest(), Previous(), Previous()

    def read(self, frame: Frame, life: SignsOfLife, doors: Doors, ordinary: Mask, visited: Mask) -> Attendance:
        """While the home is `visited`, the visitor could make up the count."""
        roles, ends = self._roles, frame.ends
        if roles.lives_alone:
            return Attendance(life.alive, life.last_sign.clip(0), np.ones(len(frame), bool), ~life.out)
        count, handled = self._counter.read(frame, life), self._each_used(life, ~roles.mats)
        count = HeadCount(count.counted, count.proved & ~visited, count.shown * ~visited)
        counted = count.counted | (handled > self._handled_before.run(handled)) & (handled > ends - ONE_ROUND)
        counted &= ~visited
        last_counted = self._last_counted.run(ends, counted)
        together = self._together(ends, count.proved, last_counted)
        lost = doors.unguarded | life.unseen | any_of(frame.falls > 0, roles.tags) | ~ordinary
        lost |= ends > self._last_vouched(life, last_counted) + TALLY_KEPT

        everyone = self._all_shown(ends, life, count.proved, doors.came_in, lost | (doors.ways_out > 0)) & together
        indoors = np.where(everyone, roles.people, count.shown.clip(max=roles.people - 1))
        indoors *= ends > life.last_exit + DOORSTEP  # until then it may be whoever is going or coming
        anyone_left = lost | (doors.ways_out > 0) & (ends < last_counted + SETTING_OUT)
        most_out = self._tally.run(ends, doors, indoors, life.alive, anyone_left)
        return Attendance(counted, last_counted, together, most_out == 0)

    def _together(self, ends: NDArray[np.int64], proved: Mask, last_counted: NDArray[np.float64]) -> Mask:
        occasion = self._last_occasion.run(ends // OCCASION, proved)
        new = occasion > self._occasion_before.run(occasion)
        times = np.concatenate([self._occasions, ends[new]])
        self._occasions = times[-OCCASIONS:]
        often = times[new.cumsum()] > ends - DAY
        return self._last_often.run(ends, often) >= self._last_apart.run(ends, ends > last_counted + APART)

    def _last_vouched(self, life: SignsOfLife, last_counted: NDArray[np.float64]) -> NDArray[np.float64]:
        """A pet can make up the count, but does not use the things of someone whose bed has a mat."""
        sleepers = [own for own in self._own if self._roles.wary_of_pets and (own & self._roles.beds).any()]
        return reduce(np.minimum, map(life.last_of, sleepers), last_counted)

    def _all_shown(
        self, ends: NDArray[np.int64], life: SignsOfLife, proved: Mask, came_in: Mask, may_have_left: Mask
    ) -> Mask:
        """(ticks,): since anyone may have left, all have been counted enough, or each has used a thing of their own."""
        if self._roles.wary_of_pets:
            sitting = self._last_sitting.run(life.last_of(self._roles.mats), proved)
            proved = sitting > self._sitting_before.run(sitting)
        by_count = proved & (self._proofs.run(proved.astype(np.intp) + came_in, may_have_left) >= PROOFS)
        return by_count | (self._each_used(life, self._roles.telling) > self._last_way_out.run(ends, may_have_left))

    def _each_used(self, life: SignsOfLife, things: Mask) -> NDArray[np.float64]:
        """(ticks,): the time since which every resident has used one of these that is their own."""
        return reduce(np.minimum, (life.last_of(own & things) for own in self._own))


class _AbsenceTally:
    """The most who can be out. Each opening may let one out, each arrival brings one back, and those shown are in."""

    def __init__(self, residents: int) -> None:
        self._residents = self._out = residents
        self._last_way_out = -inf
        self._party, self._still_behind = 0, False  # the last to leave, and whether nobody has stirred since

    def run(
        self, ends: NDArray[np.int64], doors: Doors, indoors: NDArray[np.intp], alive: Mask, anyone_left: Mask
    ) -> NDArray[np.intp]:
        """All are (ticks,). `indoors` is how many are known to be, and where `anyone_left` any number may have."""
        at_a_door = doors.came_in | (doors.ways_out > 0)
        # Away from the doors, a tick that shows just what the one before did changes nothing.
        shown = np.where(at_a_door, -1, 4 * indoors + 2 * alive + anyone_left)
        rows = np.flatnonzero(at_a_door | ((indoors > 0) | anyone_left) & (shown != np.append(-1, shown[:-1])))
        columns = (ends, doors.came_in, doors.ways_out, indoors, alive, anyone_left)
        bounds = np.array([self._out, *map(self._step, *(column[rows].tolist() for column in columns))])
        return bounds[rows.searchsorted(np.arange(len(ends)), side="right")]

    def _step(self, now: int, came_in: bool, ways_out: int, indoors: int, alive: bool, anyone_left: bool) -> int:
        if came_in:
            # A party comes home by one opening. It is taken to be whole only if it left someone motionless behind.
            left_someone = self._still_behind and self._out < self._residents
            self._out, self._party = max(self._out - max(self._party * left_someone, 1), 0), 0
        if ways_out:
            self._party = ways_out + self._party * (now < self._last_way_out + SETTING_OUT)
            self._out, self._last_way_out, self._still_behind = self._out + ways_out, now, True
        self._still_behind &= not (indoors and alive)
        self._out = self._residents if anyone_left else min(self._out, self._residents - indoors)
        return self._out
