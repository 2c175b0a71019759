"""Three ways in which residents' chains move, each applied without building more than it must.

A joint state is one state of each chain, numbered as `numpy.ravel_multi_index` does. With `a` the joint state and
`a'` the one before: dense is P(a | a'), parallel is the product of P(a_m | a'_m) (Ghahramani and Jordan 1997), and
coupled is the product of P(a_m | a') (Brand, Oliver and Pentland 1997).
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Transitions(Protocol):
    """Every vector is (joint states,)."""

    def push(self, belief: Array) -> Array:
        """The belief one step later: `belief @ matrix`."""
        ...

    def pull(self, future: Array) -> Array:
        """The chance of the future from one step earlier: `matrix @ future`."""
        ...

    def best(self, scores: Array) -> Array:
        """For each state, the highest of `scores` plus the log chance of moving to it."""
        ...

    def log_into(self, state: int) -> Array:
        """The log chance of moving from each state to this one."""
        ...


class Dense:
    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self._log = log(matrix)

    def push(self, belief: Array) -> Array:
        return belief.dot(self.matrix)

    def pull(self, future: Array) -> Array:
        return self.matrix.dot(future)

    def best(self, scores: Array) -> Array:
        return (scores[:, None] + self._log).max(axis=0)

    def log_into(self, state: int) -> Array:
        return self._log[:, state]


class Parallel:
    """`chains[m]` is (states of m, states of m). A step costs the joint states times the sum of the chains' sizes.

    Each pass moves the leading chain and leaves it last, so after all of them the order is as it was.
    """

    def __init__(self, chains: Sequence[Array]) -> None:
        self._chains = list(chains)
        self._logs = [log(chain) for chain in chains]

    def push(self, belief: Array) -> Array:
        for chain in self._chains:
            belief = belief.reshape(len(chain), -1).T.dot(chain)
        return belief.ravel()

    def pull(self, future: Array) -> Array:
        for chain in self._chains:
            future = future.reshape(len(chain), -1).T.dot(chain.T)
        return future.ravel()

    def best(self, scores: Array) -> Array:
        for chain in self._logs:
            scores = (scores.reshape(len(chain), -1, 1) + chain[:, None, :]).max(axis=0)
        return scores.ravel()

    def log_into(self, state: int) -> Array:
        own = np.unravel_index(state, [len(chain) for chain in self._logs])
        return reduce(np.add.outer, [chain[:, to] for chain, to in zip(self._logs, own, strict=True)]).ravel()


class Coupled:
    """`chains[m]` is (joint states, states of m). The last chain stays apart, so no square matrix is ever stored."""

    def __init__(self, chains: Sequence[Array]) -> None:
        *others, self._last = chains
        self._others = np.ones((len(self._last), 1))
        for chain in others:
            self._others = (self._others[:, :, None] * chain[:, None, :]).reshape(len(chain), -1)
        self._log_others, self._log_last = log(self._others), log(self._last)

    def push(self, belief: Array) -> Array:
        return self._others.T.dot(belief[:, None] * self._last).ravel()

    def pull(self, future: Array) -> Array:
        return (self._others.dot(future.reshape(-1, self._last.shape[1])) * self._last).sum(axis=1)

    def best(self, scores: Array) -> Array:
        ends = scores + self._log_last.T
        return np.stack([(end[:, None] + self._log_others).max(axis=0) for end in ends], axis=1).ravel()

    def log_into(self, state: int) -> Array:
        others, last = divmod(state, self._last.shape[1])
        return self._log_others[:, others] + self._log_last[:, last]


def log(chances: Array) -> Array:
    """The impossible becomes minus infinity, with no warning."""
    with np.errstate(divide="ignore"):
        return np.log(chances)
