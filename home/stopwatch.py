"""Running totals and latest values over ticks, which carry on from one frame to the next."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

FEW_CELLS = 4000  # in a smaller table, `carry_on` costs more than it saves


def carry_on(values: NDArray, marked: NDArray[np.bool_], before: float | NDArray) -> NDArray:
    """(ticks, columns): each marked value, until its column's next. Until the first, what it had `before`.

    With few marks, this is many times faster than a running maximum.
    """
    ticks, columns = marked.shape
    begins = np.ones(ticks * columns + 1, bool)  # column after column, and the end
    begins[:-1].reshape(columns, ticks)[:, 1:] = marked[1:].T
    (bounds,) = begins.nonzero()
    starts = bounds[:-1]
    carried = values.ravel("F")[starts]
    carried[starts.searchsorted(np.arange(0, ticks * columns, ticks))] = np.where(marked[0], values[0], before)
    return carried.repeat(bounds[1:] - starts).reshape(columns, ticks).T


class Latest:
    """For each tick, the greatest value so far, such as the time of the latest event."""

    def __init__(self, initial: float | NDArray[np.float64] = -np.inf) -> None:
        self.value = np.asarray(initial, np.float64)[()]  # a scalar where it can be, since those are faster

    def run(self, values: NDArray, where: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Takes the `values` (ticks, ...) that `where` marks."""
        if where.ndim == 1 and not np.count_nonzero(where):
            return self.value.repeat(len(where))
        latest = np.where(where, values, self.value)
        latest[0] = np.maximum(latest[0], self.value) if latest.ndim > 1 else max(latest[0], self.value)
        np.maximum.accumulate(latest, out=latest)
        self.value = latest[-1].copy()
        return latest


class Stopwatch:
    """Adds up whole numbers, such as ticks, since it was last reset. Whole numbers add up alike in any batches."""

    def __init__(self, *shape: int) -> None:
        self.reading = np.zeros(shape, np.int64)

    def run(self, steps: NDArray, reset: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The reading (ticks, ...) after each tick, which is 0 at a reset. `steps` are never negative."""
        if not np.count_nonzero(steps) and not np.count_nonzero(self.reading):
            return np.zeros_like(reset, np.int64)
        is_small = reset.ndim == 1 or reset.size < FEW_CELLS
        readings = (steps if is_small else steps * ~reset).astype(np.int64)
        readings[0] += self.reading
        np.add.accumulate(readings, out=readings)
        if is_small:
            readings -= np.maximum.accumulate(readings * reset)
        else:  # the total stands still during a reset, so only the first tick of each need be looked at
            begins = reset.copy("K")
            begins[1:] &= ~reset[:-1]
            readings -= carry_on(readings, begins, 0)
        self.reading = readings[-1].copy()
        return readings

    def laps(self, steps: NDArray, reset: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Like `run`, and also the reading that each reset wiped out, which is 0 at other ticks."""
        wiped = np.empty_like(reset, np.int64)
        wiped[0] = self.reading
        readings = self.run(steps, reset)
        wiped[1:] = readings[:-1]
        wiped *= reset
        return readings, wiped


class Previous:
    """For each tick, the value at the tick before."""

    def __init__(self, initial: float = -np.inf) -> None:
        self._value = np.array([initial])

    def run(self, values: NDArray) -> NDArray:
        shifted = np.concatenate([self._value, values])
        self._value = shifted[-1:].copy()
        return shifted[:-1]
