"""How long each motion sensor stays on after the last movement, or one that only says ON rests before it speaks again.

Makes and settings differ, from two seconds to minutes. A single movement keeps a sensor on for just its hold, so that
is about the shortest time for which it is ever on.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import deque

import numpy as np
from numpy.typing import NDArray

from ..home.clock import MINUTE
from ..home.config import Home
from ..home.frame import Frame
from ..home.roles import Role, role_of

ASSUMED_HOLD, LONGEST_HOLD = 2 * MINUTE, 5 * MINUTE
REMEMBERED = 400  # times on: a week or so, after which a changed setting has been learned
GLITCHES = 2  # so many of them may have been cut short


class HoldTimes:
    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        self._is_motion = np.array([role_of(sensor) is Role.MOTION for sensor in sensors], bool)
        self._is_pulse = [sensor.reports == "pulse" for sensor in sensors]
        self._seconds = np.where(self._is_motion & ~np.array(self._is_pulse, bool), ASSUMED_HOLD, 0).astype(np.float32)
        self._on_since = [np.nan] * len(sensors)
        self._in_order: list[deque[float]] = [deque() for _ in sensors]
        self._by_length: list[list[float]] = [[] for _ in sensors]

    def learn(self, frame: Frame) -> NDArray[np.float32]:
        """(ticks, sensors): the seconds, as known when each tick ends."""
        edges, rows = frame.edges, frame.edge_ticks
        holds, moving = np.tile(self._seconds, (len(frame), 1)), self._is_motion[edges.sensor]
        columns = (edges.time, edges.sensor, edges.on, rows, frame.trusted[rows, edges.sensor])
        for time, sensor, on, row, trusted in zip(*(column[moving].tolist() for column in columns), strict=True):
            length, self._on_since[sensor] = time - self._on_since[sensor], time if on and trusted else np.nan
            is_whole = trusted and on == self._is_pulse[sensor] and length >= 0
            if is_whole and (seconds := self._note(sensor, length)) is not None:
                holds[row:, sensor] = self._seconds[sensor] = seconds
        return holds

    def _note(self, sensor: int, length: float) -> float | None:
        """Returns the new hold, if it has changed."""
        in_order, by_length = self._in_order[sensor], self._by_length[sensor]
        before = by_length[GLITCHES : GLITCHES + 1]
        in_order.append(length)
        insort(by_length, length)
        if len(in_order) > REMEMBERED:
            del by_length[bisect_left(by_length, in_order.popleft())]
        return min(by_length[GLITCHES], LONGEST_HOLD) if by_length[GLITCHES : GLITCHES + 1] != before else None
