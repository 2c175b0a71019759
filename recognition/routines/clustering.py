"""Clusters weighted points, by a map or by a mixture. Both rest on k-means.

A self-organising map (Kohonen 1982), trained in batches, with k-means over its units and a U-matrix.

Each unit of a hexagonal grid holds a typical point. Every round moves each unit to the mean of the points that lie
nearest to it or to its neighbours on the grid, and the neighbourhood shrinks, so alike points end up side by side.
The U-matrix (Ultsch and Siemon 1990) is each unit's mean distance from its neighbours: ridges part the clusters.

A mixture of Bernoulli components whose weights vary with the hour, fitted by EM (Dempster, Laird and Rubin 1977).

Each component is a chance for every sensor to be in use. With a weight of its own for each hour, a moment whose
sensors fit two components goes to the one that is usual at that time of day.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_STARTS = 5
_COPIES = 2000  # shared out among the points by weight
_DECIMALS = 6  # points that agree this far are one

HOURS = 24
_EM_ROUNDS = 30
_SENSOR_PRIOR, _HOUR_PRIOR = 0.01, 0.1  # imagined counts, which keep every chance off 0 and 1


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """(points, features) and (centres, features) give (points, centres)."""
    return np.maximum((points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1), 0)


def nearest(points: Floats, centres: Floats) -> NDArray[np.intp]:
    return squared_distances(points, centres).argmin(axis=1)


def k_means(points: Floats, weights: Floats, most: int, random: np.random.Generator) -> Floats:
    """(centres, features). There are fewer than `most` if there are fewer distinct points."""
    from scipy.cluster.vq import kmeans2  # scikit-learn's takes weights, but would hold 100 MB of the service's memory

    points, weights = points[weights > 0], weights[weights > 0]
    clusters = min(most, len(np.unique(points.round(_DECIMALS), axis=0)))
    copies = points.repeat(np.ceil(_COPIES * weights / weights.sum()).astype(np.intp), axis=0).astype(np.float64)
    fits = [kmeans2(copies, clusters, minit="++", rng=random)[0] for _ in range(_STARTS)]
    return min(fits, key=lambda centres: squared_distances(points, centres).min(axis=1) @ weights)


ROWS, COLUMNS = 12, 16
_MAP_ROUNDS = 30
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
        for radius in np.geomspace(_FIRST_RADIUS, _LAST_RADIUS, _MAP_ROUNDS):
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


@dataclass(frozen=True)
class HourlyMixture:
    chances: Floats  # (components, sensors)
    by_hour: Floats  # (HOURS, components); each row sums to 1

    @classmethod
    def fit(
        cls, points: Floats, hours: NDArray[np.int64], weights: Floats, most: int, random: np.random.Generator
    ) -> HourlyMixture:
        """`points` is (points, sensors) of 0 and 1; `hours` and `weights` are (points,). It starts from k-means."""
        centres = k_means(points, weights, most, random)
        mixture = cls._maximise(points, hours, np.eye(len(centres))[nearest(points, centres)] * weights[:, None])
        for _ in range(_EM_ROUNDS):
            mixture = cls._maximise(points, hours, mixture.responsibilities(points, hours) * weights[:, None])
        return mixture

    def responsibilities(self, points: Floats, hours: NDArray[np.int64]) -> Floats:
        """(points, components): the chance that each component gave rise to each point."""
        on, off = np.log(self.chances), np.log1p(-self.chances)
        joint = points @ (on - off).T + off.sum(axis=1) + np.log(self.by_hour)[hours]
        joint = np.exp(joint - joint.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    @classmethod
    def _maximise(cls, points: Floats, hours: NDArray[np.int64], shares: Floats) -> HourlyMixture:
        chances = (shares.T @ points + _SENSOR_PRIOR) / (shares.sum(axis=0)[:, None] + 2 * _SENSOR_PRIOR)
        by_hour = np.eye(HOURS)[hours].T @ shares + _HOUR_PRIOR
        return cls(chances, by_hour / by_hour.sum(axis=1, keepdims=True))
