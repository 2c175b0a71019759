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
from .visits import VisitReader

HOMECOMING = 6 * HOUR  # a door opened after this much stillness, in a home marked as empty, may be someone back early


@dataclass(frozen=True)
class Occupancy:
    """One state a minute, as known when that minute ends. Every array, in the parts too, begins with (ticks,)."""

    frame: Frame
    begins_day: bool  # these are the first ticks of a local day
    life: SignsOfLife
    beds: Beds
    doors: Doors
    visitor_left: Mask  # an outer door was used by a regular visitor on their way out
    bathrooms: dict[str, Bathroom]  # by room
    attendance: Attendance
    down: Down  # for those who share a home
    away: Mask  # a caregiver has said that nobody is home
    empty: Mask  # and nobody has come back early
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
        roles, self._zone = Roles(home), home.zone
        self._signs, self._beds, self._doors = SignReader(roles), BedReader(roles), DoorReader(roles)
        self._bathrooms = {room: BathroomReader(roles, room) for room in roles.bathrooms}
        self._attendance, self._still = AttendanceReader(home, roles), Stopwatch()
        self._filter = None if roles.lives_alone else ResidentFilter(roles)
        self._visits = VisitReader(roles)
        self._sign_before, self._last_return, self._last_unmarked = Previous(), Latest(), Latest()
        self._day: date | None = None

    def read(
        self, frame: Frame, away: Mask | bool = False, visitors: Mask | bool = False, paused: Mask | bool = False
    ) -> Occupancy:
        away, visitors, paused = (np.broadcast_to(mode, len(frame)) for mode in (away, visitors, paused))
        today = local(frame.start, self._zone).date()
        begins_day, self._day = self._day is not None and today > self._day, max(today, self._day or today)
        if begins_day:
            self._doors.close_day()
            if self._filter:
                self._filter.close_day()
        life = self._signs.read(frame)
        beds = self._beds.read(frame, life)
        doors = self._doors.read(frame, life, beds)
        came_back = life.last_exit > self._sign_before.run(life.last_sign) + HOMECOMING
        empty = away & (self._last_return.run(frame.ends, came_back) <= self._last_unmarked.run(frame.ends, ~away))
        watched = ~(life.unseen | empty)
        still, ended = self._still.laps(watched, life.alive)
        ordinary = ~(away | visitors)
        attendance = self._attendance.read(frame, life, doors, ordinary)
        return Occupancy(
            frame=frame,
            begins_day=begins_day,
            life=life,
            beds=beds,
            doors=doors,
            visitor_left=self._visits.read(frame, life, doors),
            bathrooms={room: reader.read(frame, life, empty, visitors) for room, reader in self._bathrooms.items()},
            attendance=attendance,
            down=self._filter.read(frame, life, doors, attendance, empty, ordinary)
            if self._filter
            else Down.nobody(len(frame)),
            away=away,
            empty=empty,
            visitors=visitors,
            paused=paused,
            watched=watched,
            still=still * TICK,
            stillness_ended=ended * TICK,
        )


def _cut(part: Any, rows: slice) -> Any:
    if isinstance(part, dict):
        return {key: _cut(value, rows) for key, value in part.items()}
    return part[rows] if isinstance(part, np.ndarray) else type(part)(*(column[rows] for column in part))
