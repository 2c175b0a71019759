"""Fits a conditional random field of several linked chains, for which there is no library.

SciPy's L-BFGS maximises the conditional likelihood. Its gradient is what the labels show less what the field expects,
and forward-backward over the joint states gives that exactly. The sequences are cut into pieces that run side by side.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from .forward_backward import Trellis
from .transitions import Array

PIECE = 64  # rows
BATCH_CELLS, MOST_CELLS = 500_000, 10_000_000  # rows times joint states: at once, and in a seeded sample of the pieces


class FieldExamples(NamedTuple):
    features: csr_array  # (rows, features)
    states: NDArray[np.intp]  # each row's joint state
    follows: NDArray[np.bool_]  # whether it came straight after the row before


class Batch(NamedTuple):
    features: csr_array  # (steps * pieces, features)
    states: NDArray[np.intp]  # (steps, 1, pieces)
    follows: NDArray[np.bool_]  # the same shape
    real: NDArray[np.bool_]  # the same shape: false where a row only fills up the last piece


class RandomField:
    """`weights` has a column for each state of each chain, and rows for the features, the links and the moves."""

    def __init__(self, sizes: Sequence[int], features: int) -> None:
        self._sizes, self._cuts = list(sizes), [features, features + sum(sizes)]
        self._blocks = [slice(*ends) for ends in pairwise([0, *accumulate(sizes)])]
        own = np.indices(sizes).reshape(len(sizes), -1)
        self._members = np.hstack([np.eye(size)[states] for size, states in zip(sizes, own, strict=True)])
        self.weights = np.zeros((features + 2 * sum(sizes), sum(sizes)))

    @property
    def chains(self) -> list[Array]:
        """Each one's potentials for moving from state to state."""
        moves = np.split(self.weights, self._cuts)[2]
        return [np.exp(moves[block, block]) for block in self._blocks]

    def scores(self, features: csr_array) -> Array:
        """(rows, joint states): the log potentials within each row."""
        of_features, links, _ = np.split(self.weights, self._cuts)
        of_links = np.vecdot(self._members @ np.triu(links, 1), self._members)
        return (features @ of_features) @ self._members.T + of_links

    def fit(self, examples: FieldExamples, penalty: float, iterations: int, seed: int) -> None:
        batches = self.batches(examples, seed)

        def objective(weights: Array) -> tuple[float, Array]:
            self.weights = weights.reshape(self.weights.shape)
            losses, gradients = zip(*map(self.loss, batches), strict=True)
            loss = float(sum(losses) + penalty * (weights @ weights))
            return loss, np.sum(gradients, 0).ravel() + 2 * penalty * weights

        best = minimize(objective, self.weights.ravel(), method="L-BFGS-B", jac=True, options={"maxiter": iterations})
        self.weights = best.x.reshape(self.weights.shape)

    def batches(self, examples: FieldExamples, seed: int) -> list[Batch]:
        rows, cells = len(examples.states), PIECE * len(self._members)
        starts = np.random.default_rng(seed).permutation(np.arange(0, rows, PIECE))[: MOST_CELLS // cells]
        batches = []
        for firsts in np.array_split(starts, min(math.ceil(len(starts) * cells / BATCH_CELLS), len(starts))):
            wanted = firsts + np.arange(PIECE)[:, None, None]
            row, real = wanted % rows, wanted < rows
            follows = examples.follows[row] & real & (wanted > firsts)
            batches.append(Batch(examples.features[row.ravel()], examples.states[row], follows, real))
        return batches

    def loss(self, batch: Batch) -> tuple[float, Array]:
        """Minus the log chance of the batch's labels, and its gradient. Arrays are (steps, joint states, pieces)."""
        steps, _, pieces = batch.states.shape
        scores = self.scores(batch.features).reshape(steps, pieces, -1).swapaxes(1, 2).copy()
        scores -= scores.max(axis=1, keepdims=True)
        trellis = _SideBySide(self.chains, np.exp(scores), batch.follows)
        beliefs = trellis.forward(np.ones(scores.shape[1:]))
        before = np.roll(beliefs, 1, axis=0)
        predicted = np.where(batch.follows, _moved(before, self.chains), 1)
        totals = (predicted * trellis.potentials).sum(axis=1, keepdims=True)
        loss = (np.log(totals) - np.take_along_axis(scores, batch.states, axis=1))[batch.real].sum()
        trellis.backward(beliefs)
        beliefs *= batch.real / beliefs.sum(axis=1, keepdims=True)

        gradient = np.zeros_like(self.weights)
        of_features, links, moves = np.split(gradient, self._cuts)
        after, labelled = beliefs / predicted * batch.follows, self._members[batch.states[:, 0]] * batch.real.mT
        moved = np.tensordot(np.roll(labelled, 1, axis=0), labelled * batch.follows.mT, axes=([0, 1], [0, 1]))
        for number, (block, chain) in enumerate(zip(self._blocks, self.chains, strict=True)):
            left, right = (_along(side, self._sizes, number) for side in (_moved(before, self.chains, number), after))
            moves[block, block] = chain * (left @ right.mT).sum(axis=0) - moved[block, block]
            loss -= (moved[block, block] * np.log(chain)).sum()
        of_features += batch.features.T @ (beliefs.mT @ self._members - labelled).reshape(steps * pieces, -1)
        excess = beliefs.sum(axis=(0, 2)) - np.bincount(batch.states[batch.real], minlength=len(self._members))
        links += np.triu(self._members.T * excess @ self._members, 1)
        return float(loss), gradient


class _SideBySide(Trellis):
    """A belief is (joint states, pieces)."""

    def __init__(self, chains: list[Array], potentials: Array, follows: NDArray[np.bool_]) -> None:
        self.steps, self.potentials, self._follows = len(potentials), potentials, follows
        self._chains, self._reversed = chains, [chain.T for chain in chains]

    def push(self, step: int, belief: Array) -> Array:
        return np.where(self._follows[step], _moved(belief, self._chains), 1)

    def pull(self, step: int, future: Array) -> Array:
        return np.where(self._follows[step], _moved(future, self._reversed), 1)

    def likelihood(self, step: int) -> Array:
        return self.potentials[step]

    def normalise(self, values: Array) -> None:
        values *= 1 / values.sum(axis=0)


def _moved(beliefs: Array, chains: list[Array], but: int | None = None) -> Array:
    """(..., joint states, pieces) beliefs after a step of every chain but one."""
    for number, chain in enumerate(chains):
        if number != but:
            beliefs = (chain.T @ _along(beliefs, [len(own) for own in chains], number)).reshape(beliefs.shape)
    return beliefs


def _along(beliefs: Array, sizes: list[int], chain: int) -> Array:
    """The same (..., joint states, pieces) values, with one chain's states on the middle of three axes."""
    return beliefs.reshape(-1, sizes[chain], math.prod(sizes[chain + 1 :]) * beliefs.shape[-1])
