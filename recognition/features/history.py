"""Each sensor's recent past at several time scales, as of any moment.

The ages and window counts follow Krishnan and Cook 2014, "Activity recognition on streaming sensor data". Counts are
differences of exact running totals, so no rounding builds up and it makes no difference where batches are cut.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.frame import Edges
from .rows import LONG_AGO

SINCE_EDGE, SINCE_ON, LEVEL, FIRST_COUNT = range(4)  # the order of the measures


class EdgeHistory:
    """Keeps the edges of the longest window, and each sensor's last word before that."""

    def __init__(self, sensors: int, windows: Sequence[float]) -> None:
        self._windows = tuple(windows)
        self._recent = Edges(np.empty(0), np.empty(0, np.intp), np.empty(0, bool))
        self._last_edge = np.full(sensors, -np.inf)
        self._last_on = np.full(sensors, -np.inf)

    def advance(self, edges: Edges, times: NDArray[np.float64]) -> NDArray[np.float32]:
        """(times, sensors, 3 + windows), from the edges strictly before each time.

        The measures are the seconds since the last edge and since the last "on", whether the last edge was an "on",
        and the edges in each window. `times` ascend, from call to call too, and `edges` all precede the last of them.
        """
        measures = np.empty((len(times), len(self._last_edge), FIRST_COUNT + len(self._windows)), np.float32)
        if not len(times):
            return measures
        last_edge = self._latest(edges, times, self._last_edge)
        last_on = self._latest(edges[edges.on], times, self._last_on)
        measures[:, :, SINCE_EDGE] = np.minimum(times[:, None] - last_edge, LONG_AGO)
        measures[:, :, SINCE_ON] = np.minimum(times[:, None] - last_on, LONG_AGO)
        measures[:, :, LEVEL] = (last_on == last_edge) & (last_on > -np.inf)

        recent = Edges.join([self._recent, edges])
        so_far = self._count_before(recent, times)
        for column, window in enumerate(self._windows, FIRST_COUNT):
            measures[:, :, column] = so_far - self._count_before(recent, times - window)

        self._last_edge, self._last_on = last_edge[-1].copy(), last_on[-1].copy()
        self._recent = recent[recent.time >= times[-1] - max(self._windows)]
        return measures

    def _latest(self, edges: Edges, times: NDArray[np.float64], before: NDArray[np.float64]) -> NDArray[np.float64]:
        """(times, sensors): when each sensor's last edge came."""
        latest = np.tile(before, (len(times), 1))
        np.maximum.at(latest.reshape(-1), self._cells(edges, times), edges.time)
        return np.maximum.accumulate(latest, axis=0)

    def _count_before(self, edges: Edges, times: NDArray[np.float64]) -> NDArray[np.intp]:
        """(times, sensors)"""
        shape = (len(times) + 1, len(self._last_edge))
        return np.bincount(self._cells(edges, times), minlength=shape[0] * shape[1]).reshape(shape)[:-1].cumsum(axis=0)

    def _cells(self, edges: Edges, times: NDArray[np.float64]) -> NDArray[np.intp]:
        """For each edge, the flat index of its sensor at the first time that knows of it."""
        return np.searchsorted(times, edges.time, side="right") * len(self._last_edge) + edges.sensor
