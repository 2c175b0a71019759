"""Takes events sensor by sensor, so that each can be compared with the one before it without a loop."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray


class BySensor:
    """Each sensor's events lie together, and keep their order."""

    def __init__(self, sensor: NDArray[np.intp], wanted: NDArray[np.bool_]) -> None:
        """Both are (events,)."""
        (rows,) = wanted.nonzero()
        self.rows = rows[sensor[rows].astype(np.int16).argsort(kind="stable")]  # so few bits get a radix sort
        self.sensor = sensor[self.rows]
        counts = np.bincount(self.sensor)
        (self._heard,) = counts.nonzero()
        self._ends = counts.cumsum()[self._heard]
        self._starts = self._ends - counts[self._heard]

    def previous(self, values: NDArray, memory: NDArray) -> NDArray:
        """For each event, the value of that sensor's event before. Brings `memory`, (sensors,), up to date."""
        before = np.empty_like(values)
        before[1:] = values[:-1]
        before[self._starts] = memory[self._heard]
        memory[self._heard] = values[self._ends - 1]
        return before

    def among(self, marked: NDArray[np.bool_]) -> Iterator[tuple[int, NDArray[np.intp]]]:
        """Each sensor that has marked events, with their positions."""
        (positions,) = marked.nonzero()
        start = 0
        for sensor, end in zip(self._heard.tolist(), positions.searchsorted(self._ends).tolist(), strict=True):
            if start < end:
                yield sensor, positions[start:end]
            start = end
