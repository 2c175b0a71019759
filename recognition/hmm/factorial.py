"""A factorial HMM of two chains, whose transitions change from step to step (Ghahramani and Jordan 1997).

The transition of the pair is never built: each chain's own matrix is applied to its side of the belief, so a step costs
two small products. Steps that look alike share their matrices and likelihoods.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .forward_backward import Trellis
from .transitions import Array


class StepTransitions(NamedTuple):
    table: NDArray[np.floating]  # (distinct transitions, chains, state before, state after)
    order: NDArray[np.intp]  # the one that leads into each step


class StepLikelihoods(NamedTuple):
    table: Array  # (distinct likelihoods, *the shape of a belief)
    order: NDArray[np.intp]  # that of each step


class ChainPair(Trellis):
    """A belief is (first's states, second's states), and is not normalised.

    A single chain is paired with one that has one state. Several beliefs may lie side by side, one for each value of a
    variable that the chains leave alone.
    """

    normalise_every = 8  # so no step may shrink the belief by more than about 1e-35

    def __init__(self, transitions: StepTransitions, likelihoods: StepLikelihoods, elapsed: int = 0) -> None:
        self.steps, self.elapsed = len(likelihoods.order), elapsed
        matrices = transitions.table.astype(np.float64, copy=False)
        is_pair = matrices.shape[1] == 2
        seconds = matrices[:, 1] if is_pair else [None] * len(matrices)
        self._matrices = _each_step(list(zip(matrices[:, 0].swapaxes(1, 2), seconds, strict=True)), transitions.order)
        self._likelihoods = _each_step(list(likelihoods.table), likelihoods.order)

        shape, tall = likelihoods.table.shape[1:], (-1, matrices.shape[-1] if is_pair else 1)
        self._half, self._moved, self._ones = np.empty(shape), np.empty(shape), np.ones(shape).ravel()
        self._half_tall, self._moved_tall = self._half.reshape(tall), self._moved.reshape(tall)

    def push(self, step: int, belief: Array) -> Array:
        first_transposed, second = self._matrices[step]
        if second is None:
            return first_transposed.dot(belief, self._moved)
        first_transposed.dot(belief, self._half)
        self._half_tall.dot(second, self._moved_tall)
        return self._moved

    def pull(self, step: int, future: Array) -> Array:
        first_transposed, second = self._matrices[step]
        if second is None:
            return first_transposed.T.dot(future)
        first_transposed.T.dot(future, self._half)
        self._half_tall.dot(second.T, self._moved_tall)
        return self._moved

    def likelihood(self, step: int) -> Array:
        return self._likelihoods[step]

    def normalise(self, values: Array) -> None:
        values *= 1 / self._ones.dot(values.ravel())


def marginals(pairs: Array) -> Array:
    """(steps, chains, states): each chain's belief, from (steps, first's states, ..., second's states)."""
    sums = chain_sums(pairs)
    return sums / sums[:, :1].sum(axis=2, keepdims=True)


def chain_sums(pairs: Array) -> Array:
    """`marginals` before they are normalised. The pairs are large, and are not copied."""
    steps, size, other_size = len(pairs), pairs.shape[1], pairs.shape[-1]
    wide, tall = pairs.reshape(steps * size, -1), pairs.reshape(steps, -1, other_size)
    first = (wide @ np.ones(wide.shape[1])).reshape(steps, size)
    return first[:, None] if other_size == 1 else np.stack([first, np.ones(tall.shape[1]) @ tall], axis=1)


def distinct(rows: NDArray) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first comes, and which of those each row is. Far faster than `unique` along an axis."""
    is_new = differs(rows)  # most rows repeat the one before, and need no sorting
    (new,) = is_new.nonzero()
    as_text = np.ascontiguousarray(rows[new]).view(f"S{rows.shape[1] * rows.itemsize}").ravel()
    order = as_text.argsort(kind="stable")
    is_first, which = differs(as_text[order]), np.empty_like(order)
    which[order] = is_first.cumsum() - 1
    return new[order[is_first]], which[is_new.cumsum() - 1]


def differs(rows: NDArray) -> NDArray[np.bool_]:
    """Whether each row, or each value, is unlike the one before."""
    found, unlike = np.ones(len(rows), bool), rows[1:] != rows[:-1]
    found[1:] = unlike.any(axis=1) if rows.ndim > 1 else unlike
    return found


def _each_step(table: list, order: NDArray[np.intp]) -> list:
    return list(map(table.__getitem__, order.tolist()))
