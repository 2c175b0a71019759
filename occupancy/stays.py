"""What may have been a visit: an outer door, life indoors and the door again.

It is plainly one only if the home then showed life with no door before it, so that whoever left was not the last one in
it. Going out oneself, night after night, thus never comes to look like one.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ..home.clock import DAY, HOUR, MINUTE
from ..sensors.roles import Roles
from .event_filter import DOORSTEP
from .visit_schedule import WEEKS_AGO, PossibleVisit

SHORTEST_VISIT, LONGEST_VISIT = 10 * MINUTE, 3 * HOUR
LIKE_TIME = 20 * MINUTE  # of day, for two departures
DEPARTURES_KEPT, STAYS_KEPT = 8 * DAY, (max(WEEKS_AGO) + 1) * DAY


class Tick(NamedTuple):
    """What is known as one ends."""

    now: int
    wall_clock: int
    door_used: bool
    came_in: bool
    last_stir: float  # indoors
    was_out: bool  # everyone seemed to be, as it began


@dataclass
class _Passing:
    """Uses of a door that follow closely on one another."""

    start: float
    wall_clock: int
    end: float
    may_be_resident: bool  # someone who lives here seemed to be out
    came_in: bool = False
    lived_on: bool | None = None  # life indoors followed it; None until that is known


class StayFinder:
    def __init__(self, roles: Roles) -> None:
        self._sees_direction, self._roles = bool(roles.watching.any()), roles
        self.stays: deque[PossibleVisit] = deque()
        self._latest = _Passing(-inf, 0, -inf, may_be_resident=True, lived_on=False)
        self._arrivals: deque[_Passing] = deque()  # the recent passings that life indoors followed
        self._departures: deque[_Passing] = deque()
        self._is_leaving = self._one_is_out = False

    @property
    def may_be_resident(self) -> bool:
        """Whoever has just used the door."""
        return self._latest.may_be_resident

    def follow(self, tick: Tick, last_indoors_before: float) -> bool:
        """Give it each tick in which a door is used or someone comes in. Says if a regular visitor is leaving."""
        if tick.door_used and tick.now > self._latest.end + DOORSTEP:
            self._settle(last_indoors_before)
            self._pass(tick)
        if tick.door_used:
            self._latest.end = tick.now
        self._latest.came_in |= tick.came_in
        return tick.door_used and self._is_leaving

    def close_day(self, now: float, last_indoors: float) -> None:
        if last_indoors > self._latest.end + DOORSTEP:
            self._settle(last_indoors)
        self._one_is_out = False
        for kept, length in ((self.stays, STAYS_KEPT), (self._departures, DEPARTURES_KEPT)):
            while kept and kept[0].start < now - length:
                kept.popleft()

    def _pass(self, tick: Tick) -> None:
        self._latest = _Passing(tick.now, tick.wall_clock, tick.now, tick.was_out or self._one_is_out)
        while self._arrivals and self._arrivals[0].end <= tick.now - LONGEST_VISIT:
            self._arrivals.popleft()
        earlier = (other.wall_clock for other in self._departures if other.start < tick.now - DAY / 2)
        is_usual = any((tick.wall_clock - each + LIKE_TIME) % DAY <= 2 * LIKE_TIME for each in earlier)
        self._is_leaving = is_usual and bool(self._arrivals)

    def _settle(self, last_indoors: float) -> None:
        """Judges the latest passing, now that it is known whether life went on indoors after it."""
        last = self._latest
        if last.lived_on is not None:
            return
        last.lived_on = last_indoors > last.end + DOORSTEP
        ended = [self._stay(each, last) for each in self._arrivals if last.start >= each.start + SHORTEST_VISIT]
        self.stays += ended
        is_shared = not self._roles.lives_alone
        self._one_is_out = is_shared and not last.came_in and not any(stay.is_plain for stay in ended)
        if last.lived_on:
            self._departures += [last] * bool(self._arrivals)
            self._arrivals.append(last)

    def _stay(self, arrival: _Passing, departure: _Passing) -> PossibleVisit:
        """Where the way that people went cannot be seen, one of a couple's daily walk would look the same."""
        in_and_out = arrival.came_in and not departure.came_in
        unbroken = arrival is self._arrivals[-1] and bool(departure.lived_on) and not arrival.may_be_resident
        is_plain = unbroken and (in_and_out or (self._roles.lives_alone and not self._sees_direction))
        return PossibleVisit(arrival.start, departure.start, arrival.wall_clock, is_plain)
