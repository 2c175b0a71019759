"""Regular visits, such as a carer's: an outer door, life indoors and the door again, at a time that is usual.

A visit is remembered only if the home then showed life with no door before it, so that whoever left was not the last
one in it. Going out oneself, night after night, thus never comes to look like one.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from ..home.clock import DAY, HOUR, MINUTE
from ..home.frame import Frame
from ..home.stopwatch import Previous
from ..sensors.roles import Mask, Roles
from .doors import Doors
from .event_filter import DOORSTEP
from .signs_of_life import SignsOfLife

LONGEST_VISIT = 3 * HOUR
LIKE_TIME = 20 * MINUTE  # of day, for two departures
REMEMBERED_FOR = 8 * DAY


class VisitReader:
    def __init__(self, roles: Roles) -> None:
        self._indoors, self._indoors_before = ~roles.exits, Previous()
        self._used_at, self._is_leaving = -np.inf, False
        self._arrived_at = -np.inf  # the latest use that life indoors followed
        self._ended: tuple[float, int] | None = None  # when, and at what time of day, a visit may just have ended
        self._departures: deque[tuple[float, int]] = deque()

    def read(self, frame: Frame, life: SignsOfLife, doors: Doors) -> Mask:
        """(ticks,): the door was used by a regular visitor on their way out."""
        leaving, rows = np.zeros(len(frame), bool), np.flatnonzero(doors.used)
        indoors = self._indoors_before.run(life.last_of(self._indoors))
        columns = (column[rows].tolist() for column in (frame.ends, frame.time_of_day, indoors))
        leaving[rows] = [self._use(*use) for use in zip(*columns, strict=True)]
        return leaving

    def _use(self, now: int, clock: int, last_indoors: float) -> bool:
        before, self._used_at = self._used_at, now
        if now <= before + DOORSTEP:
            return self._is_leaving
        if last_indoors > before + DOORSTEP:
            self._arrived_at = before
            self._departures += [self._ended] if self._ended else []
        while self._departures and self._departures[0][0] < now - REMEMBERED_FOR:
            self._departures.popleft()
        self._ended = (now, clock) if now < self._arrived_at + LONGEST_VISIT else None
        earlier = (other for time, other in self._departures if time < now - DAY / 2)
        is_usual = any((clock - each + LIKE_TIME) % DAY <= 2 * LIKE_TIME for each in earlier)
        self._is_leaving = is_usual and self._ended is not None
        return self._is_leaving
