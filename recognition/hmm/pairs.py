"""Filtering and smoothing of two chains whose transitions change from step to step.

The transition of the pair is never built: each chain's own matrix is applied to its side of the belief (Ghahramani and
Jordan 1997), so a step costs two small products.

This is the recursion of `inference.py`, kept apart because it runs for every minute of every replay. That one takes
any number of chains under one fixed `Transitions`, and normalises each step. This one is given tables of matrices
and fits, and rescales rarely, which needs a bound on how badly a step can fit.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESCALE_STEPS = 8  # so no step may shrink the belief by more than about 1e-35


class Moves(NamedTuple):
    table: NDArray[np.floating]  # (distinct moves, chains, state before, state after)
    order: NDArray[np.intp]  # the move that leads into each step


class Fits(NamedTuple):
    table: NDArray[np.float64]  # (distinct fits, states, states): the chance of what was seen, up to a factor
    order: NDArray[np.intp]  # the fit of each step


def sweep(state: NDArray[np.float64], fits: Fits, moves: Moves, number: int = 0) -> NDArray[np.float64]:
    """(steps, states, states): the unnormalised belief after each step, from the `state` before them.

    `number` counts the steps before these, so that rescaling falls on the same steps however they are batched.
    """
    firsts, seconds = _sides(moves)
    firsts, table = [first.T for first in firsts], list(fits.table)
    beliefs: NDArray[np.float64] = np.empty((len(fits.order), *state.shape))
    half, moved, ones = np.empty(state.shape), np.empty(state.shape), np.ones(state.size)
    steps = zip(beliefs, fits.order.tolist(), moves.order.tolist(), strict=True)
    for step, (belief, fit, move) in enumerate(steps, number):
        firsts[move].dot(state, half).dot(seconds[move], moved)
        state = np.multiply(table[fit], moved, belief)
        if not step % RESCALE_STEPS:
            belief *= 1 / ones.dot(belief.ravel())
    return beliefs


def sweep_back(beliefs: NDArray[np.float64], fits: Fits, moves: Moves) -> None:
    """Turns what `sweep` gave, in place, into the unnormalised beliefs given all the steps."""
    firsts, seconds = _sides(moves)
    seconds, table = [second.T for second in seconds], list(fits.table)
    later, half, ones = np.ones_like(beliefs[0]), np.empty_like(beliefs[0]), np.ones(beliefs[0].size)
    steps = zip(beliefs[-2::-1], fits.order[:0:-1].tolist(), moves.order[:0:-1].tolist(), strict=True)
    for step, (belief, fit, move) in enumerate(steps):
        later *= table[fit]
        firsts[move].dot(later, half).dot(seconds[move], later)
        if not step % RESCALE_STEPS:
            later *= 1 / ones.dot(later.ravel())
        belief *= later


def _sides(moves: Moves) -> tuple[list[NDArray[np.float64]], list[NDArray[np.float64]]]:
    """Each chain's matrices. A single chain is paired with one that has one state."""
    table = moves.table.astype(np.float64, copy=False)
    return list(table[:, 0]), list(table[:, 1]) if table.shape[1] == 2 else [np.ones((1, 1))] * len(table)


def marginals(pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(steps, chains, states): each chain's belief, from the unnormalised (steps, states, states)."""
    steps, size, other_size = pairs.shape
    first = (pairs.reshape(-1, other_size) @ np.ones(other_size)).reshape(steps, size)
    sums = first[:, None] if other_size == 1 else np.stack([first, np.ones(size) @ pairs], axis=1)
    return sums / sums[:, :1].sum(axis=2, keepdims=True)
