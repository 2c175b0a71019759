"""The last day and a half, minute by minute, and the night or day that is cut from it to be measured."""

from __future__ import annotations

from dataclasses import dataclass, fields
from datetime import date
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.alerts import MeasureName
from ...home.beliefs import NOBODY, Hindsight
from ...home.clock import DAY, EPOCH_DAY, HOUR, TICK
from ...home.day_parts import NIGHT
from ...home.frame import ticks_since
from ...occupancy.beds import LONGEST_SLEEP
from ...occupancy.hindsight import PastOccupancy
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask, Roles, any_of
from .priors import A_WHILE, ONE_MOVE, SURE_SHARE

KEPT = 32 * HOUR // TICK  # from 18:00 to the next midnight but one, on the longest day of the year
STILL = NOBODY - 1  # in `MinuteLog.causes`: the sensor did not go on


@dataclass(frozen=True)
class MinuteLog:
    """Row `i` is the tick that starts at `start + i * TICK`."""

    end: int
    causes: NDArray[np.int8]  # (ticks, sensors): the resident who set it off, NOBODY, or STILL
    trusted: Mask  # (ticks, sensors)
    lost: Mask  # (ticks, sensors): it could not be heard, or what it said was not believed
    noisy: Mask  # (ticks, sensors): it is known to fire by itself
    came_from: NDArray[np.int16]  # (ticks, sensors): the sensor of another room that went on just before it, or -1
    occupied: Mask  # (ticks, beds)
    door_used: Mask  # (ticks,): an outer one
    doing: NDArray[np.int8]  # (ticks, residents): index into CATEGORIES
    wall_clock: NDArray[np.int64]  # (ticks,): local time as the tick starts
    set_aside: Mask  # (ticks,): a caregiver has said that the home is empty, or has guests
    absent: Mask  # (ticks, residents): a caregiver has marked them as away
    crowded: Mask  # (ticks,): more people seemed present than live here

    @classmethod
    def of(cls, occupancy: Occupancy, roles: Roles) -> MinuteLog:
        frame, shape = occupancy.frame, (len(occupancy.frame), len(roles.residents))
        # Motion that may be a pet's is no sign of life, but a home with a pet has little else to measure by.
        fired = (frame.rises > 0) & frame.trusted & (occupancy.life.signs | ~roles.human)
        lifeless = (occupancy.still > LONGEST_SLEEP) & ~occupancy.life.out  # a fault or an emergency, but no habit
        return cls(
            end=frame.end,
            causes=fired.astype(np.int8) + np.int8(STILL),
            trusted=frame.trusted & ~lifeless[:, None],
            lost=~frame.trusted & (~frame.available | frame.level | (frame.rises > 0)) | lifeless[:, None],
            noisy=frame.background > 0,
            came_from=np.full_like(fired, -1, np.int16),
            occupied=occupancy.beds.taken & ~occupancy.beds.left_on[:, roles.beds],
            door_used=occupancy.doors.used,
            doing=np.full(shape, CATEGORIES.index(Category.UNKNOWN), np.int8, "F"),
            wall_clock=frame.wall_clock - TICK,
            set_aside=~occupancy.ordinary,
            absent=np.full(shape, [key in occupancy.absent for key in roles.residents], bool, "F"),
            crowded=np.zeros(len(frame), bool),
        )

    def __len__(self) -> int:
        return len(self.wall_clock)

    @property
    def start(self) -> int:
        return self.end - len(self) * TICK

    def followed_by(self, later: MinuteLog) -> MinuteLog:
        first = max(len(self) + len(later) - KEPT, 0)
        return MinuteLog(
            later.end, *(np.concatenate([getattr(self, name)[first:], getattr(later, name)]) for name in _PER_TICK)
        )

    def since(self, start: float) -> MinuteLog:
        rows = self._rows(start, self.end)
        return MinuteLog(self.end, *(getattr(self, name)[rows] for name in _PER_TICK))

    def revise(self, hindsight: Hindsight, roles: Roles) -> None:
        """Writes in recognition's latest account of who did what."""
        edges, revised = hindsight.edges, self._rows(hindsight.start, hindsight.end)
        np.minimum(self.causes[revised], NOBODY, out=self.causes[revised])
        (rises,) = (edges.on & (edges.time >= self.start)).nonzero()
        rows, sensors = ticks_since(self.start, edges.time[rises]), edges.sensor[rises]
        (fired,) = (self.causes[rows, sensors] != STILL).nonzero()
        rows, sensors, causes = rows[fired], sensors[fired], hindsight.causes[rises[fired]]
        (named,) = (causes != NOBODY).nonzero()
        self.causes[rows[named], sensors[named]] = causes[named]
        self._note_walks(rows, sensors, roles)
        doing, start = dict(zip(roles.residents, self.doing.T, strict=True)), self.start
        for span in hindsight.spans:
            if span.resident in doing:
                doing[span.resident][_rows(start, span.start, span.end)] = CATEGORIES.index(span.category)
        self.crowded[revised] = False
        for start, end in hindsight.visitors:
            self.crowded[self._rows(start, end)] = True

    def fired(self, roles: Roles) -> Mask:
        """(ticks, sensors): went on. While everyone is asleep or out, what a pet can set off is put down to it."""
        fired = self.causes != STILL
        if roles.tripped_by_pets.any() and roles.residents:
            asleep = self.is_doing(Category.SLEEPING)
            for column, owned in enumerate(roles.owned.values()):
                if owned[roles.beds].any():  # an empty bed outranks recognition, which may have learned to doubt it
                    asleep[:, column] &= self.in_bed(owned, roles)
            nobody_up = (asleep | self.is_doing(Category.AWAY)).all(axis=1)
            fired[np.ix_(nobody_up, roles.tripped_by_pets)] = False
        return fired

    def in_bed(self, beds: Mask, roles: Roles) -> Mask:
        """(ticks,): one of the beds among these sensors is occupied."""
        return any_of(self.occupied, beds[roles.beds])

    def was_still(self, start: float, end: float) -> bool:
        return bool((self.causes[self._rows(start, end)] == STILL).all())

    def is_doing(self, category: Category) -> Mask:
        """(ticks, residents)."""
        return self.doing == CATEGORIES.index(category)

    def _note_walks(self, rows: NDArray[np.intp], sensors: NDArray[np.intp], roles: Roles) -> None:
        """From each time that a sensor went on, in order."""
        (counted,) = (roles.activity & ~roles.exits & (roles.rooms != ""))[sensors].nonzero()
        rows, sensors = rows[counted], sensors[counted]
        (left,) = (~roles.same_room[sensors[1:], sensors[:-1]] & (rows[1:] - rows[:-1] <= ONE_MOVE)).nonzero()
        self.came_from[rows[left + 1], sensors[left + 1]] = sensors[left]

    def _rows(self, start: float, end: float) -> slice:
        return _rows(self.start, start, end)


def _rows(first: int, start: float, end: float) -> slice:
    return slice(max(int(start - first) // TICK, 0), max(int(end - first) // TICK, 0))


_PER_TICK = [field.name for field in fields(MinuteLog) if field.name != "end"]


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


class Period(PastOccupancy):
    """One night or one day, with recognition's word on who did what."""

    def __init__(self, log: MinuteLog, roles: Roles, day: date, start: int) -> None:
        self.day, self.log = day, log.since(start)
        asleep, away, unknown = map(self.log.is_doing, (Category.SLEEPING, Category.AWAY, Category.UNKNOWN))
        alone = np.full(len(roles.residents), roles.lives_alone)
        super().__init__(
            roles,
            hours=(self.log.wall_clock - (day - EPOCH_DAY).days * DAY) / HOUR,
            fired=self.log.fired(roles),
            noisy=self.log.noisy,
            beds_taken=self.log.occupied,
            door_used=self.log.door_used,
            all_away=np.logical_and.reduce(away, axis=1),
            asleep=any_of(asleep, alone),
            awake=any_of(~(asleep | away | unknown), alone),
            begins_still=log.was_still(start - (DAY - NIGHT.start), start),
        )
        self._fired_by = {resident: self.log.causes == number for number, resident in enumerate(roles.residents)}
        marked = np.count_nonzero(self.log.absent, axis=0) >= A_WHILE
        self.marked_away = set(compress(roles.residents, marked))
        self.cut_short = self.log.start > start + HOUR  # it began before the records do
        self.activity = np.count_nonzero(self.fired, axis=0)  # (sensors,): ticks in which it went on
        self.seen = np.count_nonzero(self.log.trusted, axis=0) * TICK / (log.end - start)  # (sensors,): a share

    def active(self, sensors: Mask, resident: str | None = None) -> Mask:
        """(ticks,): one of the sensors went on; with a resident, one that recognition puts down to them."""
        return any_of(self._fired_by[resident] if resident else self.fired, sensors)

    def can_name(self, sensors: Mask) -> bool:
        named = self.fired & (self.log.causes > NOBODY) & sensors
        return bool(np.count_nonzero(named) >= SURE_SHARE * self.activity[sensors].sum())
