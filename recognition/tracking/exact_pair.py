"""Exact tracking of two, over every pair of their states and over a third variable with very few values.

The third is the state of a couple's pets, or else which of the two last used a bathroom. The latter carries names
across time spent on one sofa: whoever has just been is seldom the next to go. Beliefs are (third, first's states,
second's states). They are single precision, which is twice as fast.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.forward_backward import Trellis
from .prior_rates import PET_STATES
from .problem import TrackingProblem, TrackPosterior

Floats = NDArray[np.float32]

# What a belief sums to when normalised, and the least of any joint state. They leave room for three steps that fit very
# badly, and for the product of two beliefs.
TOTAL, LEAST = np.float32(1e14), np.array(1e-4, np.float32)


def track_pair(problem: TrackingProblem, again: dict[int, float]) -> TrackPosterior:
    """A third track is the pets'. Else `again` has the odds on the last visitor, as each bathroom visit begins."""
    start, _, detection, caused, uncaused, _ = problem
    rates = caused.astype(np.float32)[detection]
    if len(start) > 2:
        third, by_third = start[2, :PET_STATES], rates[:, 2, :PET_STATES]
    else:
        third, by_third = np.ones(2 if again else 1), np.zeros((len(rates), 1), np.float32)
    by_neither = by_third + uncaused[detection, None].astype(np.float32)
    expected = (by_neither[:, :, None] + rates[:, None, 0])[..., None] + rates[:, None, 1, None, :]

    trellis = _PairTrellis(problem, expected, again)
    beliefs = trellis.forward(np.multiply.outer(third, np.outer(*start[:2])).astype(np.float32) * TOTAL + LEAST)
    filtered = _track_sums(beliefs, len(start))
    trellis.backward(beliefs)
    smoothed = _track_sums(beliefs, len(start))
    totals = smoothed[:, :1].sum(axis=2, keepdims=True)
    repeats = {
        step: float((beliefs[step] * share).sum() / beliefs[step].sum()) for step, share in trellis.repeated.items()
    }

    beliefs /= expected  # in each joint state, a detection is shared out in proportion to the rates
    causing = _track_sums(beliefs, len(start)) * rates / totals
    filtered /= filtered[:, :1].sum(axis=2, keepdims=True)
    return TrackPosterior(filtered, smoothed / totals, causing, causing.sum(axis=2), repeats)


def _track_sums(beliefs: Floats, tracks: int) -> Floats:
    """(steps, tracks, states): marginals, before they are normalised."""
    steps, thirds, states, _ = beliefs.shape
    sums, ones = np.zeros((steps, 3, states), np.float32), np.ones(thirds * states, np.float32)
    rows = (beliefs.reshape(-1, states) @ ones[:states]).reshape(steps, thirds, states)
    sums[:, 0], sums[:, 2, :thirds] = ones[:thirds] @ rows, rows @ ones[:states]
    sums[:, 1] = ones @ beliefs.reshape(steps, -1, states)
    return sums[:, :tracks]


def _visit_transition(caused: NDArray[np.float64], expected: Floats, odds: float) -> NDArray[np.float64]:
    """(who went last, who goes now, states, states). A detection that is nobody's changes nothing."""
    shares = np.stack([caused[0, :, None] / expected, caused[1, None, :] / expected])
    same = np.eye(2)[:, :, None, None]
    return 2 * np.where(same, odds, 1) / (1 + odds) * shares + same * np.maximum(1 - shares.sum(axis=0), 0)


class _PairTrellis(Trellis):
    normalise_every = 3

    def __init__(self, problem: TrackingProblem, expected: Floats, again: dict[int, float]) -> None:
        start, (table, order), detection, caused, _, soft_evidence = problem
        shape = thirds, states, _ = 2 if again else expected.shape[1], *expected.shape[2:]
        self.steps, self._order = len(order), order.tolist()
        stays = [np.eye(thirds, dtype=np.float32)] * len(table)
        third = table[:, 2, :thirds, :thirds].copy() if len(start) > 2 else stays
        self._moves = list(zip(table[:, 0], table[:, 1], third, strict=True))
        fits = np.negative(expected)
        np.negative(np.expm1(fits, out=fits), out=fits)
        if soft_evidence is not None:
            fits *= soft_evidence[:, None, 0, :, None] * soft_evidence[:, None, 1, None, :]
        self._fits = list(fits)

        self._moved, self._shares = np.empty(shape, np.float32), np.full(shape, 1 / TOTAL).ravel()
        once, twice = np.empty((2, states, thirds * states), np.float32)
        self._views = (
            once,
            once.reshape(-1, states).T,
            twice,
            twice.reshape(-1, thirds).T,
            self._moved.reshape(thirds, -1),
        )
        self._visits = {
            step: _visit_transition(caused[detection[step]], expected[step, 0], odds) for step, odds in again.items()
        }
        # At each visit, the share of the belief in which the same one went again.
        self.repeated: dict[int, NDArray] = {}

    def push(self, step: int, belief: Floats) -> Floats:
        first, second, third = self._moves[self._order[step]]
        moved = self._apply(first.T, second.T, third.T, belief)
        if step in self._visits:
            again = moved * np.einsum("jjab->jab", self._visits[step])
            moved[:] = np.einsum("jab,jkab->kab", moved, self._visits[step])
            self.repeated[step] = np.divide(again, moved, out=again, where=moved > 0)
        return moved

    def pull(self, step: int, future: Floats) -> Floats:
        if step in self._visits:
            future[:] = np.einsum("kab,jkab->jab", future, self._visits[step])
        first, second, third = self._moves[self._order[step]]
        return self._apply(first, second, third, future)

    def likelihood(self, step: int) -> Floats:
        return self._fits[step]

    def normalise(self, values: Floats) -> None:
        values /= self._shares.dot(values.ravel())
        values += LEAST

    def _apply(self, first: Floats, second: Floats, third: Floats, values: Floats) -> Floats:
        """Each matrix along its axis. Each product takes the last axis to the front, so three restore the order."""
        once, once_by_first, twice, twice_by_third, thrice = self._views
        second.dot(values.reshape(-1, len(second)).T, once)
        first.dot(once_by_first, twice)
        third.dot(twice_by_third, thrice)
        return self._moved
