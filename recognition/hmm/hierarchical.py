"""Two levels of states (Fine, Singer and Tishby 1998): each parent has a small HMM of children, which runs until it
exits, and only then does the parent move. A joint state is `parent * children + child`.
"""

from __future__ import annotations

import numpy as np

from .transitions import Array, log


class Hierarchical:
    """`Transitions` that cost the square of the parents, not of the joint states.

    `within` is (parents, children, children), and each of its rows sums to one with the (parents, children) `exits`.
    `between` is (parents, parents), and `entries` is (parents, children): where a parent starts.
    """

    def __init__(self, within: Array, exits: Array, between: Array, entries: Array) -> None:
        self.within, self.exits, self.between, self.entries = within, exits, between, entries

    def push(self, belief: Array) -> Array:
        belief = belief.reshape(self.exits.shape)
        arriving = np.vecdot(belief, self.exits) @ self.between
        return ((belief[:, None] @ self.within)[:, 0] + arriving[:, None] * self.entries).ravel()

    def pull(self, future: Array) -> Array:
        future = future.reshape(self.exits.shape)
        onward = self.between @ np.vecdot(future, self.entries)
        return (np.vecdot(self.within, future[:, None]) + onward[:, None] * self.exits).ravel()

    def best(self, scores: Array) -> Array:
        scores = scores.reshape(self.exits.shape)
        leaving = scores + log(self.exits)
        arriving = (leaving.max(axis=1)[:, None] + log(self._to_others)).max(axis=0)
        staying = (scores[:, :, None] + log(self._to_itself)).max(axis=1)
        return np.maximum(staying, arriving[:, None] + log(self.entries)).ravel()

    def log_into(self, state: int) -> Array:
        parent, child = divmod(state, self.exits.shape[1])
        chances = self.exits * self.between[:, [parent]] * self.entries[parent, child]
        chances[parent] += self.within[parent, :, child]
        return log(chances.ravel())

    @property
    def _to_others(self) -> Array:
        return self.between - np.diag(self.between.diagonal())

    @property
    def _to_itself(self) -> Array:
        """`within`, and by way of an exit too."""
        return self.within + self.between.diagonal()[:, None, None] * self.exits[:, :, None] * self.entries[:, None]
