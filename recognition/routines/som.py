"""A self-organising map (Kohonen 1982), trained in batches, with k-means over its units and a U-matrix.

Each unit of a hexagonal grid holds a typical point. Every round moves each unit to the mean of the points that lie
nearest to it or to its neighbours on the grid, and the neighbourhood shrinks, so alike points end up side by side.
The U-matrix (Ultsch and Siemon 1990) is each unit's mean distance from its neighbours: ridges part the clusters.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .kmeans import Floats, k_means, nearest, squared_distances

ROWS, COLUMNS = 12, 16
_ROUNDS = 30
_FIRST_RADIUS, _LAST_RADIUS = COLUMNS / 3, 0.4

ROW, COLUMN = np.divmod(np.arange(ROWS * COLUMNS), COLUMNS)
_PLACES = np.column_stack([COLUMN + ROW % 2 / 2, ROW * np.sqrt(3) / 2])  # odd rows are shifted to the right
_APART = squared_distances(_PLACES, _PLACES)


@dataclass(frozen=True)
class SelfOrganisingMap:
    units: Floats  # (ROWS * COLUMNS, features)

    @classmethod
    def fit(cls, points: Floats, weights: Floats, random: np.random.Generator) -> SelfOrganisingMap:
        """`points` is (points, features), and `weights` (points,)."""
        units = points[random.choice(len(points), len(_PLACES), p=weights / weights.sum())]
        for radius in np.geomspace(_FIRST_RADIUS, _LAST_RADIUS, _ROUNDS):
            pull = np.exp(-_APART / (2 * radius**2))[:, nearest(points, units)] * weights  # (units, points)
            mass = pull.sum(axis=1, keepdims=True)
            units = np.divide(pull @ points, mass, out=units, where=mass > 0)
        return cls(units)

    def best_units(self, points: Floats) -> NDArray[np.intp]:
        return nearest(points, self.units)

    def cluster_units(
        self, points: Floats, weights: Floats, most: int, random: np.random.Generator
    ) -> NDArray[np.intp]:
        """(units,): each unit's cluster. A unit counts for as much as the points that it won."""
        won = np.bincount(self.best_units(points), weights, len(self.units)).astype(np.float64)
        return nearest(self.units, k_means(self.units, won, most, random))

    def u_matrix(self) -> Floats:
        """(units,)"""
        neighbours = np.isclose(_APART, 1)
        return (np.sqrt(squared_distances(self.units, self.units)) * neighbours).sum(axis=1) / neighbours.sum(axis=1)
