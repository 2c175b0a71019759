"""What the three HMMs share: counting labelled rows, and turning joint states back into each resident's activity."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ..features.rows import Rows, Unit
from ..hmm import emissions, inference
from ..hmm.transitions import Array, Transitions
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser

TICK_WEIGHT = 0.3  # a tick mostly repeats the one before, so at full weight the same evidence counts many times
PIECE_CELLS, MOST_CELLS = 4_000_000, 50_000_000  # rows times states: filtered at once, and held for hindsight


class TupleCounts(NamedTuple):
    """Counts for each tuple of labels that was seen. A tuple may hold UNLABELLED for some residents, but not all."""

    unit: Unit
    tuples: NDArray[np.intp]  # (tuples, residents)
    rows: Array  # (tuples,)
    moves: Array  # (tuples, tuples)
    shown: Array  # (tuples, items): rows in which the sensor state was reported
    trials: Array  # (tuples, items): rows in which its sensor was trusted


class MarkovRecogniser(Recogniser):
    """The state between calls is the belief about the next row."""

    _labels: NDArray[np.intp]  # (states, residents)
    _prior: Array  # (states,)
    _transitions: Transitions
    _chances: Array  # (states, items)

    @abstractmethod
    def _build(self, tally: TupleCounts) -> None:
        """Sets the four attributes above."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows, labels = Labelled.join(sequences)
        taught = (labels != UNLABELLED).any(axis=1)
        tuples, seen = np.unique(labels[taught], axis=0, return_inverse=True)
        state = np.full(len(labels), -1)
        state[taught] = seen.ravel()
        follows = np.concatenate([np.arange(len(sequence.rows)) > 0 for sequence in sequences])
        follows &= rows.unit != "segment"  # segments have no order, and a neighbour's label must not help
        steps = np.flatnonzero(follows & taught & np.roll(taught, 1))
        moves = np.zeros((len(tuples), len(tuples)))
        np.add.at(moves, (state[steps - 1], state[steps]), 1)
        shown, weights = self._observe(rows[taught])
        shown, trials = _sum_by(state[taught], shown & (weights > 0)), _sum_by(state[taught], weights > 0)
        self._build(TupleCounts(rows.unit, tuples, np.bincount(state[taught]).astype(float), moves, shown, trials))

    def filter(self, rows: Rows, state: Array | None = None) -> tuple[Probabilities, Array]:
        state, parts, step = self._start(state), [], max(PIECE_CELLS // len(self._prior), 1)
        for first in range(0, max(len(rows), 1), step):
            beliefs, state = inference.forward(self._transitions, state, self._likelihoods(rows[first : first + step]))
            parts.append(self._by_resident(beliefs))
        return np.concatenate(parts), state

    def smooth(self, rows: Rows, state: Array | None = None) -> Probabilities:
        return self._by_resident(inference.smooth(self._transitions, self._start(state), self._likelihoods(rows)))

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        return self._activities(inference.viterbi(self._transitions, self._start(state), self._likelihoods(rows)))

    def _observe(self, rows: Rows) -> tuple[NDArray[np.bool_], Array]:
        """(rows, items): which sensor states were reported, and the weight of each as evidence."""
        weight = TICK_WEIGHT if rows.unit == "tick" else 1.0
        return rows.frequencies > 0, np.where(np.repeat(rows.trusted, 2, axis=1), weight, 0.0)

    def _start(self, state: Array | None) -> Array:
        return self._prior if state is None else state

    def _likelihoods(self, rows: Rows) -> Array:
        if len(rows) * len(self._prior) > MOST_CELLS:
            raise InputError(
                f"with {len(self._prior):,} combinations of activities this HMM can look back over "
                f"{MOST_CELLS // len(self._prior):,} rows, not {len(rows):,}; pass fewer at a time, or use `filter`"
            )
        return inference.rescaled(emissions.log_likelihoods(self._chances, *self._observe(rows)))

    def _by_resident(self, beliefs: Array) -> Probabilities:
        return self.by_resident(beliefs, self._labels)

    def _activities(self, path: NDArray[np.intp]) -> NDArray[np.intp]:
        usual = self._by_resident(self._prior[None])[0].argmax(axis=1)
        return np.where(self._labels == UNLABELLED, usual, self._labels)[path]


def leaning_on(counts: Array, fallback: Array) -> Array:
    """Each row of counts as chances, with one more observation that is spread as `fallback` is."""
    return (counts + fallback) / (counts.sum(axis=-1, keepdims=True) + 1)


def _sum_by(state: NDArray[np.intp], items: NDArray[np.bool_]) -> Array:
    totals = np.zeros((state.max() + 1, items.shape[1]))
    np.add.at(totals, state, items.astype(float))
    return totals
