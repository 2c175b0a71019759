"""Sensors that keep their last state together, as when their hub hangs, while another shows the home in use.

Each alone would be a dead battery, and all of them a still home.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.outages import UNSEEN_SHARE
from .roles import Roles, any_of
from .suspicion import Suspicion

FROZEN_FOR = DAY // TICK
IN_USE = 20  # ticks of the last day in which the others fired
STRAYING = 0.1  # firings an hour with nobody there, from which a sensor proves nothing
FEWEST = 3


class Frozen:
    def __init__(self, home: Home) -> None:
        roles = Roles(home)
        self._indoors = roles.telling & ~roles.exits
        self._heard, self._recent = np.zeros(len(home.sensors), bool), np.zeros(FROZEN_FOR, bool)

    def check(self, frame: Frame, still: NDArray[np.int64], strays_an_hour: NDArray[np.float64]) -> Suspicion:
        """`still` is (ticks, sensors): the ticks since each last changed."""
        heard_before, changed = self._heard, still == 0
        self._heard = heard_before | changed.any(axis=0)
        fired = np.concatenate([self._recent, any_of(frame.rises > 0, self._indoors & (strays_an_hour < STRAYING))])
        self._recent, frozen = fired[len(frame) :], (still >= FROZEN_FOR) & self._indoors
        if np.count_nonzero(frozen.any(axis=0)) < FEWEST:
            return Suspicion(never := np.zeros_like(frozen), never, still)
        known = (heard_before | np.logical_or.accumulate(changed)) & frame.available & self._indoors
        frozen &= known
        count, totals = frozen.sum(axis=1), fired.cumsum()
        in_use = totals[FROZEN_FOR:] - totals[: len(frame)] >= IN_USE
        frozen &= ((count >= FEWEST) & (count >= UNSEEN_SHARE * known.sum(axis=1)) & in_use)[:, None]
        return Suspicion(frozen, frozen, still)
