"""Running totals and latest values over ticks, which carry on from one frame to the next."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


class Latest:
    """For each tick, the greatest value so far, such as the time of the latest event."""

    def __init__(self, initial: float | NDArray[np.float64] = -np.inf) -> None:
        self.value = np.asarray(initial, np.float64)

    def run(self, values: NDArray, where: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Takes the `values` (ticks, ...) that `where` marks."""
        latest = np.maximum.accumulate(np.where(where, np.maximum(values, self.value), self.value), axis=0)
        self.value = latest[-1].copy()
        return latest


class Stopwatch:
    """Adds up whole numbers, such as ticks, since it was last reset. Whole numbers add up alike in any batches."""

    def __init__(self, *shape: int) -> None:
        self.reading = np.zeros(shape, np.int64)

    def run(self, steps: NDArray, reset: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The reading (ticks, ...) after each tick, which is 0 at a reset. `steps` are never negative."""
        if not np.count_nonzero(steps) and not np.count_nonzero(self.reading):
            return np.zeros(reset.shape, np.int64)
        readings = steps.astype(np.int64)
        readings[0] += self.reading
        np.add.accumulate(readings, axis=0, out=readings)
        readings -= np.maximum.accumulate(readings * reset, axis=0)
        self.reading = readings[-1].copy()
        return readings

    def laps(self, steps: NDArray, reset: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Like `run`, and also the reading that each reset wiped out, which is 0 at other ticks."""
        before = self.reading[None]
        readings = self.run(steps, reset)
        return readings, np.concatenate([before, readings[:-1]]) * reset


class Previous:
    """For each tick, the value at the tick before."""

    def __init__(self, initial: float = -np.inf) -> None:
        self._value = np.array([initial])

    def run(self, values: NDArray) -> NDArray:
        shifted = np.concatenate([self._value, values])
        self._value = shifted[-1:].copy()
        return shifted[:-1]
