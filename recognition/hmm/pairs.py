"""Filtering and smoothing of two chains whose transitions change from step to step.

The transition of the pair is never built: each chain's own matrix is applied to its side of the belief (Ghahramani and
Jordan 1997), so a step costs two small products.

This is the recursion of `inference.py`, kept apart because it runs for every minute of every replay. That one takes
any number of chains under one fixed `Transitions`, and normalises each step. This one is given a table of matrices,
works in place and rescales rarely, which needs a bound on how badly a step can fit.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESCALE_STEPS = 8  # so no step may shrink the belief by more than about 1e-35


class Moves(NamedTuple):
    table: NDArray[np.floating]  # (distinct moves, chains, state before, state after)
    order: NDArray[np.intp]  # the move that leads into each step


def sweep(state: NDArray[np.float64], fits: NDArray[np.float64], moves: Moves, number: int = 0) -> None:
    """Turns each row of `fits` (steps, states, states), in place, into the unnormalised belief after that step.

    A single chain is paired with one that has one state. `number` counts the steps before these, so that rescaling
    falls on the same steps however they are batched.
    """
    table = moves.table.astype(np.float64, copy=False)
    firsts = list(table[:, 0].swapaxes(1, 2))
    seconds = list(table[:, 1]) if table.shape[1] == 2 else [np.ones((1, 1))] * len(table)
    half, moved, ones = np.empty_like(state), np.empty_like(state), np.ones(state.size)
    for step, (row, move) in enumerate(zip(fits, moves.order.tolist(), strict=True), number):
        firsts[move].dot(state, half).dot(seconds[move], moved)
        state = np.multiply(row, moved, row)
        if not step % RESCALE_STEPS:
            row *= 1 / ones.dot(row.ravel())


def sweep_both_ways(state: NDArray[np.float64], fits: NDArray[np.float64], moves: Moves) -> tuple[NDArray, NDArray]:
    """Unnormalised beliefs at each step: given the steps so far, and given all. No fit may be zero."""
    table = moves.table.astype(np.float64, copy=False)
    forward, backward = fits.copy(), fits.copy()
    sweep(state, forward, Moves(table, moves.order))
    sweep(backward[-1], backward[-2::-1], Moves(table.swapaxes(2, 3), moves.order[:0:-1]))
    backward /= fits  # both sweeps have counted it
    backward *= forward
    return forward, backward


def marginals(pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(steps, chains, states): each chain's belief, from the unnormalised (steps, states, states)."""
    sums = margins(pairs)
    return sums / sums[:, :1].sum(axis=2, keepdims=True)


def margins(pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same, unnormalised."""
    steps, size, other_size = pairs.shape
    first = (pairs.reshape(-1, other_size) @ np.ones(other_size)).reshape(steps, size)
    return first[:, None] if other_size == 1 else np.stack([first, np.ones(size) @ pairs], axis=1)
