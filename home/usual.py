"""How far something has gone in this home lately, such as the longest that a door stood open."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

MEMORY_DAYS = 28


class Usual:
    """Each day's greatest value, for four weeks. What is noted today counts from tomorrow.

    A value that caused an alarm counts only once another day has matched it, so one emergency teaches nothing.
    """

    def __init__(self, *shape: int) -> None:
        self.days = 0
        self.highest: NDArray[np.float64] = np.zeros(shape)
        self.often: NDArray[np.float64] = np.zeros(shape)  # reached on about one day in ten
        self._plain = np.zeros((MEMORY_DAYS, *shape))
        self._alarming = np.zeros((MEMORY_DAYS, *shape))

    def note(self, value: float | NDArray, alarming: bool = False) -> None:
        days, today = self._alarming if alarming else self._plain, self.days % MEMORY_DAYS
        days[today] = np.maximum(days[today], value)

    def close_day(self) -> None:
        self.days += 1
        ranked = np.sort(self._plain, axis=0)
        self.highest = np.maximum(ranked[-1], np.sort(self._alarming, axis=0)[-2])
        self.often = ranked[-1 - min(self.days, MEMORY_DAYS) // 10]
        self._plain[self.days % MEMORY_DAYS] = self._alarming[self.days % MEMORY_DAYS] = 0
