"""Follows the visits that are expected, from door to door, and keeps them out of the residents' signs of life."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, MINUTE, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Latest, Previous
from ..home.visits import LoggedVisit
from ..sensors.roles import Mask, Roles
from .doors import Doors
from .event_filter import DOORSTEP
from .signs_of_life import BORNE_OUT, SignsOfLife
from .stays import StayFinder, Tick
from .visit_schedule import Appointment, appointments

OVERRUN = 30 * MINUTE  # beyond twice its usual length, a visit's end is taken to have been missed


class Visits(NamedTuple):
    """Each is (ticks,) unless it says otherwise. Visits are in the order of `Home.visits`, and then any learned one."""

    present: Mask  # someone who is expected may be in the home
    stirring: Mask  # and something has lately moved, so that this is no stillness
    left: Mask  # an outer door was used by a visitor on their way out
    mistaken: Mask  # what was taken for a visit until now was the residents' own doing
    came: Mask  # (ticks, visits)
    missed: Mask  # (ticks, visits): its time has just run out
    due_at: NDArray[np.int64]  # (ticks, visits): where it was missed, the time of day at which it was expected
    noticed: list[LoggedVisit]  # in all of these ticks


@dataclass
class _Call:
    """What may be the visit of an appointment."""

    appointment: Appointment
    start: int
    lateness: int  # or earliness
    may_be_resident: bool
    is_sure: bool = False
    leaving_at: int | None = None

    def gives_way_to(self, tick: Tick, is_new_use: bool) -> bool:
        """This use of the door is more like the arrival."""
        is_timelier = abs(tick.wall_clock - self.appointment.at) < self.lateness
        too_soon_to_leave = is_new_use and tick.now < self.earliest_end and is_timelier
        return not self.is_sure and tick.now > self.start + DOORSTEP and (tick.came_in or too_soon_to_leave)

    @property
    def earliest_end(self) -> float:
        return self.start + self.appointment.length / 3

    @property
    def latest_end(self) -> float:
        return self.start + 2 * self.appointment.length + OVERRUN


class VisitReader:
    def __init__(self, home: Home, roles: Roles) -> None:
        self._home, self._indoors = home, ~roles.exits & roles.telling
        self._columns = {name: column for column, name in enumerate([*home.visits, None])}
        self._finder = StayFinder(roles)
        self._indoors_before, self._out_before, self._last_unwatched = Previous(), Previous(False), Latest()
        self._day: int | None = None
        self._last_indoors = self._last_used = -np.inf
        self._agenda: list[Appointment] = []
        self._call: _Call | None = None
        self._logged: list[LoggedVisit] = []  # today

    def read(self, frame: Frame, life: SignsOfLife, doors: Doors, excused: Mask) -> Visits:
        """No visit is missed while the family has `excused` it."""
        ticks, kinds = len(frame), len(self._columns)
        present, stirring, left, mistaken = np.zeros((4, ticks), bool)
        came, missed = np.zeros((2, ticks, kinds), bool)
        found = Visits(present, stirring, left, mistaken, came, missed, np.zeros((ticks, kinds), np.int64), [])
        self._plan(frame, found)
        indoors = life.last_of(self._indoors)
        before, self._last_indoors = self._indoors_before.run(indoors), float(indoors[-1])
        unwatched = self._last_unwatched.run(frame.wall_clock, ~doors.watched | life.unseen | excused)
        was_out = self._out_before.run(life.out) > 0
        columns = frame.ends, frame.wall_clock, doors.used, doors.came_in, life.last_stir(self._indoors), was_out
        eventful = doors.used | doors.came_in
        overdue = [int((frame.wall_clock > each.deadline).argmax()) for each in self._agenda]
        stops, row = sorted({*np.flatnonzero(eventful).tolist(), *overdue, ticks}), 0
        # Every tick of a visit is followed. Between visits, only those in which something may change.
        while (row := row if self._call else stops[bisect_left(stops, row)]) < ticks:
            tick = Tick(*(column[row].item() for column in columns))
            if eventful[row]:
                found.left[row] = self._finder.follow(tick, float(before[row]))
            self._follow(tick, row, found)
            self._expire(tick, float(unwatched[row]), row, found)
            row += 1
        stirring |= present & (life.last_sign > frame.ends - BORNE_OUT)
        return found

    def _plan(self, frame: Frame, found: Visits) -> None:
        """As a day begins. A visit that has now become regular is logged from its first time."""
        begins = int(frame.wall_clock[0]) - TICK
        if self._day is not None and begins // DAY <= self._day:
            return
        self._day, logged, self._logged = begins // DAY, self._logged, []
        self._finder.close_day(frame.start, self._last_indoors)
        for stay in self._finder.stays:
            stay.is_logged |= any(visit.start < stay.end and stay.start < (visit.end or 0) for visit in logged)
        for appointment in appointments(self._home, self._finder.stays, self._day):
            appointment.is_owed &= appointment.at - appointment.leeway >= begins  # or it may have come already
            self._agenda.append(appointment)
            for stay in appointment.precedents:
                if not any(other.is_logged and other.overlaps(stay) for other in self._finder.stays):
                    stay.is_logged = True
                    found.noticed.append(LoggedVisit(frame.start + TICK, None, stay.start, stay.end, True))

    def _follow(self, tick: Tick, row: int, found: Visits) -> None:
        call, is_new_use = self._call, tick.door_used and tick.now > self._last_used + DOORSTEP
        self._last_used = tick.now if tick.door_used else self._last_used
        if call and call.gives_way_to(tick, is_new_use):
            call, is_new_use = None, True  # the earlier use of the door was someone else's
            found.mistaken[row] = True
        if call is None:
            call = self._call = self._begin(tick) if is_new_use else None
        if call is None:
            return
        stayed = tick.last_stir > call.start + DOORSTEP
        if tick.came_in:
            call.leaving_at = None
            if not (call.is_sure or call.may_be_resident):
                self._log(call, LoggedVisit(tick.now, call.appointment.name, call.start), row, found)
        elif is_new_use and stayed and tick.now >= call.earliest_end:
            call.leaving_at = tick.now
        found.present[row] = True
        found.left[row] |= tick.door_used and call.leaving_at is not None
        if call.leaving_at is not None:
            if tick.now > self._last_used + DOORSTEP:
                self._log(
                    call, LoggedVisit(tick.now, call.appointment.name, call.start, call.leaving_at, True), row, found
                )
                self._call = None
        elif tick.now >= call.latest_end or (tick.now >= call.start + BORNE_OUT and not (stayed or call.is_sure)):
            if call.is_sure:
                self._log(call, LoggedVisit(tick.now, call.appointment.name, call.start, tick.now), row, found)
            found.present[row], found.mistaken[row], self._call = False, not call.is_sure, None

    def _begin(self, tick: Tick) -> _Call | None:
        timely = [each for each in self._agenda if abs(tick.wall_clock - each.at) <= each.leeway]
        nearest = min(timely, key=lambda each: abs(tick.wall_clock - each.at), default=None)
        if nearest is None:
            return None
        nearest.is_owed &= nearest.name is not None  # a guess is insisted on only if the door stayed shut
        return _Call(nearest, tick.now, abs(tick.wall_clock - nearest.at), self._finder.may_be_resident)

    def _log(self, call: _Call, visit: LoggedVisit, row: int, found: Visits) -> None:
        self._agenda = [each for each in self._agenda if each is not call.appointment]
        call.is_sure = found.came[row, self._columns[visit.name]] = True
        found.noticed.append(visit)
        self._logged.append(visit)

    def _expire(self, tick: Tick, last_unwatched: float, row: int, found: Visits) -> None:
        for each in [each for each in self._agenda if tick.wall_clock > each.deadline]:
            if not (self._call and self._call.appointment is each):
                self._agenda.remove(each)
                cell = row, self._columns[each.name]
                found.missed[cell] = each.is_owed and last_unwatched < each.at - each.leeway
                found.due_at[cell] = each.at % DAY


class ResidentSigns:
    """The signs of life, less a visitor's. From their arrival until a resident gives one, all stands as it stood."""

    def __init__(self, roles: Roles) -> None:
        self._exits = roles.exits
        self._last_present, self._last_own = Latest(), Latest()
        self._held: tuple[np.generic, ...] = np.intp(-1), np.float64(-np.inf), np.bool_(False)

    def read(self, frame: Frame, life: SignsOfLife, visits: Visits) -> SignsOfLife:
        if self._last_present.value <= self._last_own.value and not (visits.present | visits.mistaken).any():
            self._held = life.last_sensor[-1], life.last_sign[-1], life.out[-1]
            return life
        alone, ends = ~visits.present, frame.ends
        alive = life.alive & alone | visits.mistaken & alone & (life.last_sign >= ends - BORNE_OUT - TICK)
        fresh = self._last_present.run(ends, visits.present) <= self._last_own.run(
            ends, alone & (alive | visits.mistaken)
        )
        latest = life.last_sensor, life.last_sign, life.out
        if not fresh.all():
            rows = np.maximum.accumulate(np.arange(1, len(frame) + 1) * fresh)
            latest = tuple(np.append(held, column)[rows] for held, column in zip(self._held, latest, strict=True))
        self._held = tuple(column[-1] for column in latest)
        return life._replace(
            signs=life.signs & (alone[:, None] | self._exits),
            alive=alive,
            confirmed=life.confirmed & alone,
            varied=life.varied & alone,
            last_sensor=latest[0],
            last_sign=latest[1],
            out=latest[2],
        )
