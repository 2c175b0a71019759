"""Transitions: the usual habits, bent to this home's own.

Three sets of factors on the usual chances are learned: for what follows what, for what begins at each hour, and for
what ends at each hour. That takes days where a full table for each hour would take years.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.adaptive_rate import AdaptiveRate
from .gates import HOURS
from .habits import usual_changes
from .layout import Layout

PRIOR_CHANGES = 4
MEMORY_CHANGES = 200
REACH = 4
PERSONAL = 0.3  # how far a resident's habit is learned from them alone, where no sensor says who it was
MOST_CHANGE = 0.9  # in one tick

_APART = (np.arange(HOURS)[:, None] - np.arange(HOURS) + HOURS / 2) % HOURS - HOURS / 2
_NEARBY_HOURS = (1 - abs(_APART) / 3).clip(0)


class Routine:
    def __init__(self, layout: Layout) -> None:
        everyone = zip(layout.home.residents, layout.situations, strict=True)
        self._usual = np.stack([usual_changes(*own) for own in everyone], axis=1, dtype=np.float32)
        self._follows, self._begins, self._ends = (
            AdaptiveRate(np.ones(shape), PRIOR_CHANGES, MEMORY_CHANGES, REACH)
            for shape in (self._usual.shape[1:], self._usual.shape[:3], self._usual.shape[:3])
        )
        named = [situation.asleep or situation.out or situation.owner for situation in layout.situations[0]]
        self._personal = np.where(np.array(named, bool), 1, PERSONAL)

    def changes(self) -> NDArray[np.float64]:
        """(HOURS, residents, before, after): the chance in a tick of each change, and of none."""
        changes = self._usual * self._follows.rate * self._begins.rate[:, :, None] * self._ends.rate[..., None]
        changes /= np.maximum(changes.sum(axis=3, keepdims=True) / MOST_CHANGE, 1)
        return changes + np.eye(changes.shape[3]) * (1 - changes.sum(axis=3, keepdims=True))

    def learn(self, hours: NDArray[np.intp], flows: NDArray[np.float64], spent: NDArray[np.float64]) -> None:
        """From the changes (steps, residents, before, after) made, and ticks (steps, residents, situations) spent."""
        in_hour = np.eye(HOURS)[hours].T
        made = np.tensordot(in_hour, flows, 1) * (self._usual > 0)
        usual = np.tensordot(in_hour, spent, 1)[..., None] * self._usual
        self._follows.add(*(self._pooled(counts.sum(axis=0, keepdims=True))[0] for counts in (made, usual)))
        usual *= self._follows.rate
        for tally, axis in ((self._begins, 2), (self._ends, 3)):
            tally.add(*(self._pooled(np.tensordot(_NEARBY_HOURS, counts.sum(axis), 1)) for counts in (made, usual)))

    def _pooled(self, counts: NDArray[np.float64]) -> NDArray[np.float64]:
        """Residents are on the second axis, and situations on the last."""
        return self._personal * counts + (1 - self._personal) * counts.mean(axis=1, keepdims=True)


def expected_changes(moves: NDArray, before: NDArray[np.float64], after: NDArray[np.float64]) -> NDArray[np.float64]:
    """(steps, residents, before, after), from the filtered belief before each step and the smoothed one in it."""
    joint = np.einsum("sri,srj->srij", before, after / (before[:, :, None] @ moves)[:, :, 0])
    joint *= moves
    return joint
