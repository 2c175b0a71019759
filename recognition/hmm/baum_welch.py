"""Baum-Welch (Rabiner 1989) for the children of a hierarchical HMM, where labels give the parent of each step."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import emissions
from .forward_backward import Trellis
from .hierarchical import Hierarchical
from .inference import rescaled
from .transitions import Array

ROUNDS = 3
SHRINKAGE = 10  # steps: a child with fewer keeps mostly the chances that were guessed for it


class Parameters(NamedTuple):
    transitions: Hierarchical
    chances: Array  # (parents, children, items)


class LabelledSteps(NamedTuple):
    parent: NDArray[np.intp]  # (steps,)
    follows: NDArray[np.bool_]  # (steps,): whether it came straight after the step before
    allowed: NDArray[np.bool_]  # (steps, children): those that its labels leave possible
    shown: NDArray[np.bool_]  # (steps, items)
    weights: Array  # (steps, items)

    @property
    def starts(self) -> NDArray[np.bool_]:
        """Where a run of one parent begins."""
        return (self.parent != np.roll(self.parent, 1)) | ~self.follows

    @property
    def exits(self) -> NDArray[np.bool_]:
        """Where one is seen to end, and is not just cut off by the end of a recording."""
        return np.roll(self.starts & self.follows, -1)


def baum_welch(guess: Parameters, steps: LabelledSteps, beliefs: Array, rounds: int = ROUNDS) -> Parameters:
    """Starts from (steps, children) `beliefs`. The `guess` is the prior: what it makes impossible stays so."""
    members = [np.flatnonzero(steps.parent == parent) for parent in range(len(guess.chances))]
    onward = beliefs * ~steps.starts[:, None]
    fitted = _maximise(guess, steps, members, beliefs, np.stack([beliefs[own - 1].T @ onward[own] for own in members]))
    for _ in range(rounds):
        fitted = _maximise(guess, steps, members, *_expect(fitted, steps, members))
    return fitted


def _expect(model: Parameters, steps: LabelledSteps, members: list[NDArray[np.intp]]) -> tuple[Array, Array]:
    """(steps, children) beliefs with hindsight, and the expected (parents, children, children) moves."""
    transitions, scores, starts = model.transitions, np.empty(steps.allowed.shape), steps.starts
    for own, chances in zip(members, model.chances, strict=True):
        scores[own] = emissions.log_likelihoods(chances, steps.shown[own], steps.weights[own])
    likelihoods = rescaled(np.where(steps.allowed, scores, -np.inf))
    likelihoods[starts] *= transitions.entries[steps.parent[starts]]
    likelihoods[steps.exits] *= transitions.exits[steps.parent[steps.exits]]

    trellis = _Runs(transitions.within, steps, likelihoods)
    filtered = trellis.forward(np.ones(transitions.exits.shape[1]))
    beliefs = filtered.copy()
    trellis.backward(beliefs)
    beliefs /= beliefs.sum(axis=1, keepdims=True)

    moves = []
    for own, matrix in zip(members, transitions.within, strict=True):
        before, after = filtered[own[~starts[own]] - 1], beliefs[own[~starts[own]]]
        moves.append(matrix * (before.T @ (after / np.maximum(before @ matrix, np.finfo(float).tiny))))
    return beliefs, np.stack(moves)


def _maximise(
    guess: Parameters, steps: LabelledSteps, members: list[NDArray[np.intp]], beliefs: Array, moves: Array
) -> Parameters:
    def counted(marks: NDArray[np.bool_]) -> Array:
        return np.stack([beliefs[own].T @ marks[own] for own in members])

    within, exits = moves + guess.transitions.within, counted(steps.exits) + guess.transitions.exits
    entries, total = counted(steps.starts) + guess.transitions.entries, within.sum(axis=2) + exits
    transitions = Hierarchical(
        within / total[:, :, None], exits / total, guess.transitions.between, entries / entries.sum(1, keepdims=True)
    )
    trials = steps.weights > 0
    chances = (counted(steps.shown & trials) + SHRINKAGE * guess.chances) / (counted(trials) + SHRINKAGE)
    return Parameters(transitions, chances)


class _Runs(Trellis):
    """A run owes nothing to the one before. Its entry and its exit are in the likelihoods."""

    def __init__(self, within: Array, steps: LabelledSteps, likelihoods: Array) -> None:
        table = [*within, np.ones(within.shape[1:])]
        self._matrices = [table[own] for own in np.where(steps.starts, -1, steps.parent).tolist()]
        self.steps, self._likelihoods, self._ones = len(likelihoods), list(likelihoods), np.ones(within.shape[1])

    def push(self, step: int, belief: Array) -> Array:
        return belief.dot(self._matrices[step])

    def pull(self, step: int, future: Array) -> Array:
        return self._matrices[step].dot(future)

    def likelihood(self, step: int) -> Array:
        return self._likelihoods[step]

    def normalise(self, values: Array) -> None:
        values *= 1 / self._ones.dot(values)
