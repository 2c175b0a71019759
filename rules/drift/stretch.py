"""One night or one day of the diary, with what every measure asks of it."""

from __future__ import annotations

from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ...home.alerts import MeasureName
from ...home.beliefs import NOBODY
from ...home.clock import DAY, EPOCH_DAY, HOUR, MINUTE, TICK
from ...home.runs import runs
from ...sensors.roles import Mask, Roles
from .diary import Diary

SHORTEST_OUTING = 15 * MINUTE // TICK
DOORSTEP = 3 * MINUTE // TICK  # between an outer door and the last, or first, movement inside
LOCKING_UP, NIGHT_HOURS = 22, 7  # a door and then silence in these hours is someone going to bed
LEAD_IN = (24 - LOCKING_UP) * HOUR
SURE_SHARE = 0.25  # of a measure's signs must have a name before it is split among the residents


class Reading(NamedTuple):
    """One measure of one night or day."""

    name: MeasureName
    resident: str | None
    value: float | None
    sensors: Mask  # those that it rests on
    steadied: float | None = None  # what is tested in place of the value, where chance has less of a hand in it
    inferred: bool = False  # a share of the household's reading, as recognition sees it
    people: int = 1  # whose doings it adds up
    detail: str = ""  # words for a message, where the value alone says little


class Stretch:
    def __init__(self, diary: Diary, roles: Roles, day: date, start: int) -> None:
        self.day, self.roles = day, roles
        self.diary = diary.since(start)
        self.cut_short = self.diary.start > start + HOUR  # it began before the records do
        self.hours: NDArray[np.float64] = (self.diary.wall_clock - (day - EPOCH_DAY).days * DAY) / HOUR
        self.fired = self.diary.fired(roles)
        self.activity = np.count_nonzero(self.fired, axis=0)  # (sensors,): ticks in which it went on
        self.seen = np.count_nonzero(self.diary.trusted, axis=0) * TICK / (diary.end - start)  # (sensors,): a share
        self.stirred = self.active(roles.activity)
        self.out = self._nobody_in(already_still=diary.was_still(start - LEAD_IN, start))

    def active(self, sensors: Mask, resident: str | None = None) -> Mask:
        """(ticks,): one of the sensors went on; with a resident, one that recognition puts down to them."""
        fired = self.fired if resident is None else self.diary.causes == self.roles.residents.index(resident)
        return np.logical_or.reduce(fired[:, sensors], axis=1)

    def can_name(self, sensors: Mask) -> bool:
        causes = self.diary.causes[:, sensors][self.fired[:, sensors]]
        return bool(np.count_nonzero(causes > NOBODY) >= SURE_SHARE * len(causes))

    def in_bed(self, beds: Mask) -> Mask:
        return self.diary.in_bed(beds, self.roles)

    def _nobody_in(self, already_still: bool) -> Mask:
        """(ticks,): in a silence with an outer door at both ends. Of one that still lasts, recognition is asked."""
        out = np.zeros(len(self.stirred), bool)
        doors = np.flatnonzero(self.active(self.roles.exits))
        starts, ends = runs(~self.stirred & ~self.in_bed(self.roles.beds))
        by_day = (self.hours[starts] - LOCKING_UP) % 24 >= NIGHT_HOURS
        possible = (ends - starts >= SHORTEST_OUTING) & (by_day | ((starts == 0) & already_still))
        starts, ends = starts[possible], ends[possible]
        left = doors.searchsorted(starts) > doors.searchsorted(starts - 1 - DOORSTEP)
        back = doors.searchsorted(ends + 1 + DOORSTEP) > doors.searchsorted(ends)
        away = self.diary.is_doing(Category.AWAY)
        if len(ends) and ends[-1] == len(out):
            back[-1] = away[-1].all()
        if len(starts) and starts[0] == 0:
            left[0] = away[0].all()
        for start, end in zip(starts[left & back], ends[left & back], strict=True):
            out[start:end] = True
        return out
