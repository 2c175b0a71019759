"""Rates that adapt to a home without forgetting what is rare, and without losing their meaning."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


class AdaptiveRate:
    """Hits per trial, under a prior worth `weight` trials, and never more than `reach` times off it.

    Each rate remembers about its last `memory` trials. They give way only to new trials of the same rate, never to the
    passing of time: a month without a bath leaves what is known about baths untouched.
    """

    def __init__(self, prior: NDArray[np.float64], weight: NDArray | float, memory: float, reach: float) -> None:
        self.prior, self._weight, self._memory, self._reach = prior.astype(np.float32), weight, memory, reach
        self._hits, self._trials = np.zeros_like(self.prior), np.zeros_like(self.prior)
        self.rate = prior

    def add(self, hits: NDArray, trials: NDArray) -> None:
        kept = self._memory / np.maximum(self._trials + trials, self._memory)
        self._hits[:], self._trials[:] = (self._hits + hits) * kept, (self._trials + trials) * kept
        rate = (self._hits + self.prior * self._weight) / (self._trials + self._weight)
        self.rate = rate.clip(self._times(1 / self._reach), self._times(self._reach)).astype(np.float64)

    def _times(self, factor: float) -> NDArray[np.floating]:
        return self.prior * factor


class AdaptiveChance(AdaptiveRate):
    """For probabilities, whose reach is counted in odds."""

    def _times(self, factor: float) -> NDArray[np.floating]:
        return self.prior * factor / (1 + self.prior * (factor - 1))
