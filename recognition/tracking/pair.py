"""Exact tracking of two people, over every pair of their spots and over which of them last used a bathroom.

That last is what carries names across a spell on one sofa: whoever has just been is seldom the next to go. Beliefs are
(first's spots, who went last, second's spots), so that each person's moves are one plain product, as in `hmm/pairs.py`.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..hmm.pairs import RESCALE_STEPS
from .evidence import Evidence, Posterior

Array = NDArray[np.float64]
Fit = Callable[[int], Array]  # of each belief to a step


def track_pair(evidence: Evidence, again: dict[int, float]) -> Posterior:
    """`again` has the steps at which a visit to a bathroom begins, each with the odds on the last visitor."""
    start, (table, order), sighting, caused, uncaused, leanings = evidence
    expected = caused[:, 0, :, None] + caused[:, 1, None, :] + uncaused[:, None, None]
    fit = -np.expm1(-expected)
    fit /= fit.max(axis=(1, 2), keepdims=True)
    of_kinds, kinds = [*fit[:, :, None].repeat(2, axis=2)], sighting.tolist()

    def fit_at(step: int) -> Array:
        plain = of_kinds[kinds[step]]
        return plain if leanings is None else plain * leanings[step, 0, :, None, None] * leanings[step, 1]

    turns = {step: _turn(caused[sighting[step]], expected[sighting[step]], odds) for step, odds in again.items()}
    sides = [tuple(both) for both in table.astype(np.float64)]
    moves = [sides[move] for move in order.tolist()]

    beliefs, kept = _sweep(np.outer(*start)[:, None].repeat(2, axis=1), fit_at, moves, turns)
    filtered = _margins(beliefs)
    filtered /= filtered[:, :1].sum(axis=2, keepdims=True)
    _sweep_back(beliefs, fit_at, moves, turns)
    repeats = {step: float((beliefs[step] * share).sum() / beliefs[step].sum()) for step, share in kept.items()}
    smoothed = _margins(beliefs)
    total = smoothed[:, :1].sum(axis=2, keepdims=True)

    # In each pair of spots, a sighting is shared out in proportion to the rates.
    inverse = (1 / expected)[:, :, None].repeat(2, axis=2)
    for belief, kind in zip(beliefs, kinds, strict=True):
        belief *= inverse[kind]
    causing = _margins(beliefs) * caused[sighting] / total
    return Posterior(filtered, smoothed / total, causing, causing.sum(axis=2), repeats)


def _margins(beliefs: Array) -> Array:
    """(steps, people, spots), with no copy of the beliefs, which are large."""
    steps, spots = beliefs.shape[:2]
    ones = np.ones(2 * spots)
    return np.stack([beliefs.reshape(steps, spots, -1) @ ones, ones @ beliefs.reshape(steps, -1, spots)], axis=1)


def _turn(caused: Array, expected: Array, odds: float) -> Array:
    """(who went last, who goes now, spots, spots). A sighting that is nobody's leaves the turn where it was."""
    shares = np.stack([caused[0, :, None] / expected, caused[1, None, :] / expected])
    same = np.eye(2)[:, :, None, None]
    return 2 * np.where(same, odds, 1) / (1 + odds) * shares + same * (1 - shares.sum(axis=0))


def _sweep(
    state: Array, fit_at: Fit, moves: list[tuple[Array, ...]], turns: dict[int, Array]
) -> tuple[Array, dict[int, Array]]:
    """The unnormalised belief after each step; and at each turn, the share of it in which the same one went again."""
    spots, kept = len(state), {}
    beliefs: Array = np.empty((len(moves), *state.shape))
    half, moved = np.empty_like(state), np.empty_like(state)
    half_wide, half_tall, moved_tall = half.reshape(spots, -1), half.reshape(-1, spots), moved.reshape(-1, spots)
    for step, (belief, (first, second)) in enumerate(zip(beliefs, moves, strict=True)):
        first.T.dot(state.reshape(spots, -1), half_wide)
        half_tall.dot(second, moved_tall)
        state = np.multiply(fit_at(step), moved, belief)
        if step in turns:
            again = belief * np.einsum("jjab->ajb", turns[step])
            belief[:] = np.einsum("ajb,jkab->akb", belief, turns[step])
            kept[step] = np.divide(again, belief, out=again, where=belief > 0)
        if not step % RESCALE_STEPS:
            belief *= 1 / belief.sum()
    return beliefs, kept


def _sweep_back(beliefs: Array, fit_at: Fit, moves: list[tuple[Array, ...]], turns: dict[int, Array]) -> None:
    """Turns what `_sweep` gave, in place, into the unnormalised beliefs given all the steps."""
    spots, later, half = beliefs.shape[1], np.ones_like(beliefs[0]), np.empty_like(beliefs[0])
    wide, tall = (spots, -1), (-1, spots)
    later_wide, later_tall, half_wide, half_tall = (one.reshape(to) for one in (later, half) for to in (wide, tall))
    for step in range(len(beliefs) - 1, 0, -1):
        if step in turns:
            later[:] = np.einsum("akb,jkab->ajb", later, turns[step])
        later *= fit_at(step)
        first, second = moves[step]
        first.dot(later_wide, half_wide)
        half_tall.dot(second.T, later_tall)
        if not step % RESCALE_STEPS:
            later *= 1 / later.sum()
        beliefs[step - 1] *= later
