"""Sensors that change faster, or for longer without a rest, than people make them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Stopwatch
from ..home.usual import Usual
from .suspicion import Suspicion

FRANTIC_RISES = 20  # in one tick; a sound sensor with no hold time reaches this only for a moment
FRANTIC_DOUBT, FRANTIC_SURE = 3 * MINUTE // TICK, 30 * MINUTE // TICK
REST = 8 * MINUTE // TICK
RESTLESS_DOUBT, RESTLESS_SURE = 5 * HOUR // TICK, 14 * HOUR // TICK


class Flapping:
    def __init__(self, home: Home) -> None:
        self._frantic = Stopwatch(len(home.sensors))
        self._restless = Stopwatch(len(home.sensors))
        self._usual = Usual(len(home.sensors))

    def check(self, frame: Frame, still: NDArray[np.int64]) -> Suspicion:
        """`still` is (ticks, sensors): the ticks since each last changed."""
        frantic = self._frantic.run(frame.rises >= FRANTIC_RISES, frame.available & (frame.rises < FRANTIC_RISES // 2))
        restless, ended = self._restless.laps(frame.available, still >= REST)
        self._usual.note((ended * (ended < RESTLESS_SURE)).max(axis=0))
        doubt_from = np.clip(1.5 * self._usual.often, RESTLESS_DOUBT, RESTLESS_SURE)
        return Suspicion(
            doubted=(frantic >= FRANTIC_DOUBT) | (restless >= doubt_from),
            sure=(frantic >= FRANTIC_SURE) | (restless >= RESTLESS_SURE),
            age=restless,
        )

    def close_day(self) -> None:
        self._usual.close_day()
