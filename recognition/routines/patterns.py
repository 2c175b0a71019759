"""The distinct glimpses, and the ways of sorting them into groups."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .glimpses import Glimpses
from .kmeans import Floats
from .mixture import HOURS, HourlyMixture
from .som import SelfOrganisingMap

GROUPS = 30


@dataclass(frozen=True)
class Patterns:
    """Weeks of glimpses repeat a few thousand pairs of sensor set and hour, so only those are clustered."""

    used: Floats  # (patterns, sensors) of 0 and 1
    hour: NDArray[np.int64]  # (patterns,)
    weight: Floats  # (patterns,)
    of_glimpse: NDArray[np.intp]  # (glimpses,)

    @classmethod
    def of(cls, glimpses: Glimpses) -> Patterns:
        _, kind, count = np.unique(np.packbits(glimpses.used, axis=1), return_inverse=True, return_counts=True, axis=0)
        kind = kind.ravel()
        _, first, of_glimpse = np.unique(kind * HOURS + glimpses.hour, return_index=True, return_inverse=True)
        # A set weighs the square root of its count. Otherwise the long nights would leave no room for short routines.
        weight = np.bincount(of_glimpse, 1 / np.sqrt(count[kind])).astype(np.float64)
        return cls(glimpses.used[first].astype(np.float64), glimpses.hour[first], weight, of_glimpse)

    @property
    def directions(self) -> Floats:
        """`used` at unit length, so that a busy kitchen lies no further from the bed than a quiet one does."""
        return self.used / np.linalg.norm(self.used, axis=1, keepdims=True)


Method = Callable[[Patterns, np.random.Generator], NDArray[np.intp]]  # gives each pattern's group


def by_map(patterns: Patterns, random: np.random.Generator) -> NDArray[np.intp]:
    points = patterns.directions
    som = SelfOrganisingMap.fit(points, patterns.weight, random)
    return som.cluster_units(points, patterns.weight, GROUPS, random)[som.best_units(points)]


def by_mixture(patterns: Patterns, random: np.random.Generator) -> NDArray[np.intp]:
    mixture = HourlyMixture.fit(patterns.used, patterns.hour, patterns.weight, GROUPS, random)
    return mixture.responsibilities(patterns.used, patterns.hour).argmax(axis=1)


METHODS: dict[str, Method] = {"map": by_map, "mixture": by_mixture}
