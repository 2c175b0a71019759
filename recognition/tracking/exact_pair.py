"""Exact tracking of two people, over every pair of their states and over which of them last used a bathroom.

That last is what carries names across time spent on one sofa: whoever has just been is seldom the next to go. Beliefs
are (first's states, who went last, second's states), so that each person's moves are one plain product.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import ChainPair, StepLikelihoods, StepTransitions, chain_sums, marginals
from ..hmm.transitions import Array


class TrackingProblem(NamedTuple):
    """A step ends in one of a few kinds of detection, which happens if any person or the background sets it off."""

    start: NDArray[np.float64]  # (people, states): the belief before the first step
    moves: StepTransitions  # the chance of each move in each step, together with that of going unseen
    detection: NDArray[np.intp]  # (steps,)
    caused: NDArray[np.float64]  # (detections, people, states): how many times each is expected to set it off
    uncaused: NDArray[np.float64]  # (detections,): the same for the background
    soft_evidence: NDArray[np.float64] | None  # (steps, people, states): factors from elsewhere


class TrackPosterior(NamedTuple):
    filtered: NDArray[np.floating]  # (steps, people, states): as each step ends, given those so far
    smoothed: NDArray[np.floating]  # (steps, people, states): given all
    causing: NDArray[np.floating]  # (steps, people, states): the part of `smoothed` in which they caused the detection
    who: NDArray[np.float64]  # (steps, people): the chance that each caused the detection
    repeats: dict[int, float]  # by the step at which a bathroom visit begins: the chance of the same visitor again


def track_pair(problem: TrackingProblem, again: dict[int, float]) -> TrackPosterior:
    """`again` has the steps at which a visit to a bathroom begins, each with the odds on the last visitor."""
    start, _, detection, caused, uncaused, _ = problem
    expected = caused[:, 0, :, None] + caused[:, 1, None, :] + uncaused[:, None, None]
    trellis = _PairTrellis(problem, expected, again)
    side_by_side = trellis.forward(np.tile(np.outer(*start), 2))
    beliefs = side_by_side.reshape(len(detection), *trellis.shape)
    filtered = marginals(beliefs)
    trellis.backward(side_by_side)
    smoothed = chain_sums(beliefs)
    totals = smoothed[:, :1].sum(axis=2, keepdims=True)
    repeats = {
        step: float((beliefs[step] * share).sum() / beliefs[step].sum()) for step, share in trellis.repeated.items()
    }

    # In each pair of states, a detection is shared out in proportion to the rates.
    inverse = (1 / expected)[:, :, None].repeat(2, axis=2)
    for belief, kind in zip(beliefs, detection.tolist(), strict=True):
        belief *= inverse[kind]
    causing = chain_sums(beliefs) * caused[detection] / totals
    return TrackPosterior(filtered, smoothed / totals, causing, causing.sum(axis=2), repeats)


def _visit_transition(caused: Array, expected: Array, odds: float) -> Array:
    """(who went last, who goes now, states, states). A detection that is nobody's changes nothing."""
    shares = np.stack([caused[0, :, None] / expected, caused[1, None, :] / expected])
    same = np.eye(2)[:, :, None, None]
    return 2 * np.where(same, odds, 1) / (1 + odds) * shares + same * (1 - shares.sum(axis=0))


class _PairTrellis(ChainPair):
    def __init__(self, problem: TrackingProblem, expected: Array, again: dict[int, float]) -> None:
        _, moves, detection, caused, _, soft_evidence = problem
        self.shape = expected.shape[1], 2, expected.shape[1]
        self._soft_evidence = (
            None if soft_evidence is None else (soft_evidence[:, 0, :, None], np.tile(soft_evidence[:, 1], 2))
        )
        fit = -np.expm1(-expected)
        fit /= fit.max(axis=(1, 2), keepdims=True)
        super().__init__(moves, StepLikelihoods(np.tile(fit, 2), detection))
        self._visits = {
            step: _visit_transition(caused[detection[step]], expected[detection[step]], odds)
            for step, odds in again.items()
        }
        self.repeated: dict[int, Array] = {}  # at each visit, the share of the belief in which the same one went again

    def push(self, step: int, belief: Array) -> Array:
        moved = ChainPair.push(self, step, belief)
        if step in self._visits:
            belief = moved.reshape(self.shape)
            again = belief * np.einsum("jjab->ajb", self._visits[step])
            belief[:] = np.einsum("ajb,jkab->akb", belief, self._visits[step])
            self.repeated[step] = np.divide(again, belief, out=again, where=belief > 0)
        return moved

    def pull(self, step: int, future: Array) -> Array:
        if step in self._visits:
            by_visitor = future.reshape(self.shape)
            by_visitor[:] = np.einsum("akb,jkab->ajb", by_visitor, self._visits[step])
        return ChainPair.pull(self, step, future)

    def likelihood(self, step: int) -> Array:
        plain, soft_evidence = self._likelihoods[step], self._soft_evidence
        return plain if soft_evidence is None else plain * soft_evidence[0][step] * soft_evidence[1][step]
