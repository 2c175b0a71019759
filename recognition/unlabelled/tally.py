"""Rates that adapt without forgetting what is rare."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


class Tally:
    """Hits per trial under a prior worth `weight` trials, remembering about the last `memory` trials of each rate.

    Old trials give way only to new trials of the same rate, never to the passing of time: a month without a bath
    leaves what is known about baths untouched.
    """

    def __init__(
        self, prior: NDArray[np.float64], weight: float | NDArray[np.float64], memory: float, reach: float, chance=False
    ) -> None:
        self._prior, self._weight, self._memory = prior, weight, memory
        self._hits, self._trials = np.zeros_like(prior), np.zeros_like(prior)
        self.rate = prior
        self._bounds = [prior * r / (1 + chance * prior * (r - 1)) for r in (1 / reach, reach)]

    def add(self, hits: NDArray, trials: NDArray) -> None:
        kept = self._memory / np.maximum(self._trials + trials, self._memory)
        self._hits = (self._hits + hits) * kept
        self._trials = (self._trials + trials) * kept
        rate = (self._hits + self._prior * self._weight) / (self._trials + self._weight)
        self.rate = rate.clip(*self._bounds)
