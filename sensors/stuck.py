"""Sensors that have stayed on for longer than they ever do."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, TICK
from ..home.config import Home, Sensor
from ..home.frame import Frame
from ..home.stopwatch import Stopwatch
from ..home.usual import Usual
from .suspicion import Suspicion


class Stuck:
    def __init__(self, home: Home) -> None:
        hours = np.array([_hours_allowed(sensor) for sensor in home.sensors.values()]).reshape(-1, 2)
        self._doubt_from, self._sure_from = hours.T * (HOUR / TICK)
        self._held = Stopwatch(len(hours))
        self._usual = Usual(len(hours))

    def check(self, frame: Frame, changed: NDArray[np.bool_]) -> Suspicion:
        # The count only pauses while a sensor is unavailable: a restart does not cure it.
        held, ended = self._held.laps(frame.level & frame.available, changed | frame.available & ~frame.level)
        sure_from = np.maximum(self._sure_from, 1.5 * self._usual.highest)
        self._usual.note((ended * (ended < sure_from)).max(axis=0))
        return Suspicion(held >= np.maximum(self._doubt_from, 1.5 * self._usual.often), held >= sure_from, held)

    def close_day(self) -> None:
        self._usual.close_day()


def _hours_allowed(sensor: Sensor) -> tuple[float, float]:
    """The least time on before a sensor is doubted, and before it is reported."""
    match sensor.kind, sensor.object:
        case "motion", _:
            return 1, 24
        case "pressure", "bed":
            return 18, 36
        case "pressure", _:
            return 4, 24
        case ("presence" | "item", _) | ("door", None) | ("appliance", "fridge"):
            return np.inf, np.inf
        case _:
            return 16, 48
