"""The one account of what the sensors show of people. Urgent rules, drift and recognition all read it."""

from __future__ import annotations

from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, TICK, local
from ..home.config import Home
from ..home.day_parts import DayPart
from ..home.frame import Frame
from ..home.stopwatch import Latest, Previous, Stopwatch
from ..sensors.roles import Mask, Roles
from .attendance import Attendance, AttendanceReader
from .bathroom.presence import Bathroom, BathroomReader
from .beds import BedReader, Beds
from .doors import DoorReader, Doors
from .resident_filter import Down, ResidentFilter
from .signs_of_life import SignReader, SignsOfLife
from .visits import ResidentSigns, VisitReader, Visits

HOMECOMING = 6 * HOUR  # a door opened after this much stillness, in a home marked as empty, may be someone back early


@dataclass(frozen=True)
class Occupancy:
    """One state a minute, as known when that minute ends. Every array, in the parts too, begins with (ticks,)."""

    frame: Frame
    begins_day: bool  # these are the first ticks of a local day
    life: SignsOfLife  # the residents' own, without those of an expected visitor
    beds: Beds
    doors: Doors
    visits: Visits
    bathrooms: dict[str, Bathroom]  # by room
    attendance: Attendance
    down: Down  # for those who share a home
    away: Mask  # a caregiver has said that nobody is home
    empty: Mask  # and nobody has come back early
    absent: tuple[str, ...]  # the residents marked as away, in all these ticks; the rest speaks of the others
    visitors: Mask  # a caregiver has said that there are guests
    paused: Mask  # blind at the family's request
    watched: Mask  # a silence would mean something: the home can be seen, and is not marked as empty
    still: NDArray[np.int64]  # seconds watched since the last sign of life
    stillness_ended: NDArray[np.int64]  # the seconds of that which a sign in this tick brought to an end

    def time(self, row: int) -> int:
        return self.frame.start + (row + 1) * TICK

    def during(self, part: DayPart) -> Mask:
        return part.holds(self.clock)

    @cached_property
    def clock(self) -> NDArray[np.int64]:
        """The time of day."""
        return self.frame.time_of_day

    @cached_property
    def ordinary(self) -> Mask:
        """Fit to learn from."""
        return ~(self.away | self.visitors | self.life.distrusted)

    def between(self, start: int, end: int) -> Occupancy:
        """Some of its ticks."""
        frame = self.frame
        if (start, end) == (frame.start, frame.end):
            return self
        rows = slice((start - frame.start) // TICK, (end - frame.start) // TICK)
        parts = (_cut(getattr(self, field.name), rows) for field in fields(self)[2:])
        return Occupancy(frame.between(start, end), self.begins_day and start == frame.start, *parts)


class OccupancyReader:
    """Frames follow one another, and none runs past local midnight. Where they are cut changes nothing."""

    def __init__(self, home: Home) -> None:
        roles = self._roles = Roles(home)
        self._home, self._zone = home, home.zone
        self._signs, self._beds, self._doors = SignReader(roles), BedReader(roles), DoorReader(roles)
        self._bathrooms = {room: BathroomReader(roles, room) for room in roles.bathrooms}
        self._visits, self._residents_signs, self._still = VisitReader(home, roles), ResidentSigns(roles), Stopwatch()
        self._regroup(())
        self._sign_before, self._last_return, self._last_unmarked = Previous(), Latest(), Latest()
        self._day: date | None = None

    def _regroup(self, absent: tuple[str, ...]) -> None:
        """What counts people begins again. The other readers share the roles, and so carry on."""
        self._absent, household, roles = absent, self._home.without(absent), self._roles
        roles.set_household(household)
        self._attendance = AttendanceReader(household, roles)
        self._filter = None if roles.lives_alone else ResidentFilter(roles)

    def read(
        self,
        frame: Frame,
        away: Mask | bool = False,
        visitors: Mask | bool = False,
        paused: Mask | bool = False,
        absent: tuple[str, ...] = (),
    ) -> Occupancy:
        if absent != self._absent:
            self._regroup(absent)
        away, visitors, paused = (np.full(len(frame), mode) for mode in (away, visitors, paused))
        today = local(frame.start, self._zone).date()
        begins_day, self._day = self._day is not None and today > self._day, max(today, self._day or today)
        if begins_day:
            self._doors.close_day()
            if self._filter:
                self._filter.close_day()
        anyones = self._signs.read(frame)
        doors = self._doors.read(frame, anyones)
        visits = self._visits.read(frame, anyones, doors, excused=away | paused)
        life = self._residents_signs.read(frame, anyones, visits)
        beds = self._beds.read(frame, life)
        came_back = life.alive & (life.last_exit > self._sign_before.run(life.last_sign) + HOMECOMING)
        empty = away & (self._last_return.run(frame.ends, came_back) <= self._last_unmarked.run(frame.ends, ~away))
        watched = ~(life.unseen | empty)
        still, ended = self._still.laps(watched & ~visits.stirring, life.alive)
        ordinary = ~(away | visitors)
        attendance = self._attendance.read(frame, life, doors, ordinary, visits.present)
        company = visitors | visits.present
        return Occupancy(
            frame=frame,
            begins_day=begins_day,
            life=life,
            beds=beds,
            doors=doors,
            visits=visits,
            bathrooms={room: reader.read(frame, anyones, empty, company) for room, reader in self._bathrooms.items()},
            attendance=attendance,
            down=self._filter.read(frame, life, doors, attendance, empty, ordinary)
            if self._filter
            else Down.nobody(len(frame)),
            away=away,
            empty=empty,
            absent=absent,
            visitors=visitors,
            paused=paused,
            watched=watched,
            still=still * TICK,
            stillness_ended=ended * TICK,
        )


def _cut(part: Any, rows: slice) -> Any:
    if isinstance(part, dict):
        return {key: _cut(value, rows) for key, value in part.items()}
    if isinstance(part, np.ndarray):
        return part[rows]
    return part._make(_cut(column, rows) for column in part) if hasattr(part, "_make") else part
