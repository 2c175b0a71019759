"""Exact tracking of two people, over every pair of their spots and over which of them last used a bathroom.

That last is what carries names across a spell on one sofa: whoever has just been is seldom the next to go. Beliefs are
(first's spots, who went last, second's spots), so that each person's moves are one plain product, as in `ChainPair`.
"""

from __future__ import annotations

import numpy as np

from ..hmm.factorial import ChainPair, StepLikelihoods, chain_sums, marginals
from ..hmm.transitions import Array
from .evidence import Evidence, Posterior


def track_pair(evidence: Evidence, again: dict[int, float]) -> Posterior:
    """`again` has the steps at which a visit to a bathroom begins, each with the odds on the last visitor."""
    start, _, sighting, caused, uncaused, _ = evidence
    expected = caused[:, 0, :, None] + caused[:, 1, None, :] + uncaused[:, None, None]
    trellis = _PairTrellis(evidence, expected, again)
    side_by_side = trellis.forward(np.tile(np.outer(*start), 2))
    beliefs = side_by_side.reshape(len(sighting), *trellis.shape)
    filtered = marginals(beliefs)
    trellis.backward(side_by_side)
    smoothed = chain_sums(beliefs)
    totals = smoothed[:, :1].sum(axis=2, keepdims=True)
    repeats = {step: float((beliefs[step] * share).sum() / beliefs[step].sum()) for step, share in trellis.kept.items()}

    # In each pair of spots, a sighting is shared out in proportion to the rates.
    inverse = (1 / expected)[:, :, None].repeat(2, axis=2)
    for belief, kind in zip(beliefs, sighting.tolist(), strict=True):
        belief *= inverse[kind]
    causing = chain_sums(beliefs) * caused[sighting] / totals
    return Posterior(filtered, smoothed / totals, causing, causing.sum(axis=2), repeats)


def _turn(caused: Array, expected: Array, odds: float) -> Array:
    """(who went last, who goes now, spots, spots). A sighting that is nobody's leaves the turn where it was."""
    shares = np.stack([caused[0, :, None] / expected, caused[1, None, :] / expected])
    same = np.eye(2)[:, :, None, None]
    return 2 * np.where(same, odds, 1) / (1 + odds) * shares + same * (1 - shares.sum(axis=0))


class _PairTrellis(ChainPair):
    def __init__(self, evidence: Evidence, expected: Array, again: dict[int, float]) -> None:
        _, moves, sighting, caused, _, leanings = evidence
        self.shape = expected.shape[1], 2, expected.shape[1]
        self._leanings = None if leanings is None else (leanings[:, 0, :, None], np.tile(leanings[:, 1], 2))
        fit = -np.expm1(-expected)
        fit /= fit.max(axis=(1, 2), keepdims=True)
        super().__init__(moves, StepLikelihoods(np.tile(fit, 2), sighting))
        self._turns = {
            step: _turn(caused[sighting[step]], expected[sighting[step]], odds) for step, odds in again.items()
        }
        self.kept: dict[int, Array] = {}  # at each turn, the share of the belief in which the same one went again

    def push(self, step: int, belief: Array) -> Array:
        moved = ChainPair.push(self, step, belief)
        if step in self._turns:
            belief = moved.reshape(self.shape)
            again = belief * np.einsum("jjab->ajb", self._turns[step])
            belief[:] = np.einsum("ajb,jkab->akb", belief, self._turns[step])
            self.kept[step] = np.divide(again, belief, out=again, where=belief > 0)
        return moved

    def pull(self, step: int, future: Array) -> Array:
        if step in self._turns:
            future = np.einsum("akb,jkab->ajb", future.reshape(self.shape), self._turns[step]).reshape(future.shape)
        return ChainPair.pull(self, step, future)

    def likelihood(self, step: int) -> Array:
        plain, leanings = self._likelihoods[step], self._leanings
        return plain if leanings is None else plain * leanings[0][step] * leanings[1][step]
