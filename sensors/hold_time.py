"""How long each motion sensor stays on after the last movement, or one that only says ON rests before it speaks again.

Makes and settings differ, from two seconds to minutes. A single movement keeps a sensor on for just its hold, so that
is about the shortest time for which it is ever on.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Iterator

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
        holds, is_trusted = np.tile(self._seconds, (len(frame), 1)), frame.trusted[rows, edges.sensor]
        heard = np.bincount(edges.sensor, minlength=len(self._seconds)) > 0
        for sensor in np.flatnonzero(self._is_motion & heard).tolist():
            own = np.flatnonzero(edges.sensor == sensor)
            time, on, trusted = edges.time[own], edges.on[own], is_trusted[own]
            since = np.concatenate([[self._on_since[sensor]], np.where(on & trusted, time, np.nan)])
            lengths, self._on_since[sensor] = time - since[:-1], since[-1]
            whole = trusted & (on == self._is_pulse[sensor]) & (lengths >= 0)
            for row, seconds in self._changes(sensor, rows[own[whole]].tolist(), lengths[whole].tolist()):
                holds[row:, sensor] = self._seconds[sensor] = seconds
        return holds

    def _changes(self, sensor: int, rows: list[int], lengths: list[float]) -> Iterator[tuple[int, float]]:
        """Takes in these times on, and gives each new hold with its row."""
        in_order, by_length = self._in_order[sensor], self._by_length[sensor]
        hold = by_length[GLITCHES] if len(by_length) > GLITCHES else None
        for row, length in zip(rows, lengths, strict=True):
            in_order.append(length)
            insort(by_length, length)
            if len(in_order) > REMEMBERED:
                del by_length[bisect_left(by_length, in_order.popleft())]
            if len(by_length) > GLITCHES and by_length[GLITCHES] != hold:
                hold = by_length[GLITCHES]
                yield row, min(hold, LONGEST_HOLD)
