"""Weighted k-means: Lloyd's algorithm from k-means++ seeds (Arthur and Vassilvitskii 2007), the best of several."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_STARTS = 5
_ROUNDS = 20


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """(points, features) and (centres, features) give (points, centres)."""
    return np.maximum((points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1), 0)


def nearest(points: Floats, centres: Floats) -> NDArray[np.intp]:
    return squared_distances(points, centres).argmin(axis=1)


def k_means(points: Floats, weights: Floats, most: int, random: np.random.Generator) -> Floats:
    """(centres, features). There are fewer than `most` if there are fewer distinct points."""
    tries = [_refine(points, weights, spread_seeds(points, weights, most, random)) for _ in range(_STARTS)]
    return min(tries, key=lambda centres: weights @ squared_distances(points, centres).min(axis=1))


def spread_seeds(points: Floats, weights: Floats, most: int, random: np.random.Generator) -> Floats:
    """Each is drawn with a chance that grows with its squared distance from those before it."""
    seeds, distance = [], np.ones(len(points))
    while len(seeds) < most and (chances := weights * distance).sum() > 0:
        seeds.append(points[random.choice(len(points), p=chances / chances.sum())])
        to_newest = ((points - seeds[-1]) ** 2).sum(axis=1)
        distance = to_newest if len(seeds) == 1 else np.minimum(distance, to_newest)
    return np.array(seeds)


def _refine(points: Floats, weights: Floats, centres: Floats) -> Floats:
    for _ in range(_ROUNDS):
        members = np.eye(len(centres))[nearest(points, centres)] * weights[:, None]
        mass = members.sum(axis=0)[:, None]
        centres = np.divide(members.T @ points, mass, out=centres.copy(), where=mass > 0)
    return centres
