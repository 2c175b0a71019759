"""A mixture of Bernoulli components whose weights vary with the hour, fitted by EM (Dempster, Laird and Rubin 1977).

Each component is a chance for every sensor to be in use. With a weight of its own for each hour, a moment whose
sensors fit two components goes to the one that is usual at that time of day.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .kmeans import Floats, k_means, nearest

HOURS = 24
_ROUNDS = 30
_SENSOR_PRIOR, _HOUR_PRIOR = 0.01, 0.1  # imagined counts, which keep every chance off 0 and 1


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
        for _ in range(_ROUNDS):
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
