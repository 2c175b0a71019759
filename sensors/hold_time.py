"""How long each motion sensor stays on after the last movement, or one that only says ON rests before it speaks again.

Makes and settings differ, from two seconds to minutes. A single movement keeps a sensor on for just its hold, so that
is about the shortest time for which it is ever on.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..home.clock import MINUTE
from ..home.config import Home
from ..home.frame import Frame
from ..home.roles import Role, role_of
from .by_sensor import BySensor

ASSUMED_HOLD, LONGEST_HOLD = 2 * MINUTE, 5 * MINUTE
REMEMBERED = 400  # times on: a week or so, after which a changed setting has been learned
GLITCHES = 2  # so many of them may have been cut short


class HoldTimes:
    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        self._is_motion = np.array([role_of(sensor) is Role.MOTION for sensor in sensors], bool)
        self._is_pulse = np.array([sensor.reports == "pulse" for sensor in sensors], bool)
        self._seconds = np.where(self._is_motion & ~self._is_pulse, ASSUMED_HOLD, 0).astype(np.float32)
        self._on_since = np.full(len(sensors), np.nan)
        self._shortest = [_Shortest() for _ in sensors]

    def learn(self, frame: Frame) -> NDArray[np.float32]:
        """(ticks, sensors): the seconds, as known when each tick ends."""
        holds = np.full_like(frame.trusted, self._seconds, np.float32)
        grouped = BySensor(frame.edges.sensor, self._is_motion[frame.edges.sensor])
        edges, rows = frame.edges[grouped.rows], frame.edge_ticks[grouped.rows]
        trusted = frame.trusted[rows, edges.sensor]
        lengths = edges.time - grouped.previous(np.where(edges.on & trusted, edges.time, np.nan), self._on_since)
        for sensor, own in grouped.among(trusted & (edges.on == self._is_pulse[edges.sensor]) & (lengths >= 0)):
            for number, seconds in self._shortest[sensor].changes(lengths[own].tolist()):
                holds[rows[own[number]] :, sensor] = self._seconds[sensor] = min(seconds, LONGEST_HOLD)
        return holds


class _Shortest:
    """The shortest of one sensor's last times on, but for the glitches."""

    def __init__(self) -> None:
        self._lengths: deque[float] = deque()
        self._shortest, self._as_short = np.inf, 0  # and how many of the lengths are no longer

    def changes(self, later: list[float]) -> Iterator[tuple[int, float]]:
        """Takes in these times on, and gives each new answer with the position of the time that led to it."""
        lengths, shortest, as_short = self._lengths, self._shortest, self._as_short
        for number, length in enumerate(later):
            lengths.append(length)
            if length <= shortest:
                as_short += 1
            if len(lengths) > REMEMBERED and lengths.popleft() <= shortest:
                as_short -= 1
            if (length < shortest or as_short <= GLITCHES) and len(lengths) > GLITCHES:
                ranked = sorted(lengths)
                if ranked[GLITCHES] != shortest:
                    yield number, (shortest := ranked[GLITCHES])
                as_short = bisect_right(ranked, shortest)
        self._shortest, self._as_short = shortest, as_short
