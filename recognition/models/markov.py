"""What the HMMs share: what they observe of a row, and counting it for each tuple of labels."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ..features.rows import AGE, Rows, Unit
from ..hmm import emissions
from ..hmm.transitions import Array
from .chain import ChainRecogniser
from .label_tuples import LabelTuples
from .recogniser import Labelled

TICK_WEIGHT = 0.3  # a tick mostly repeats the one before, so at full weight the same evidence counts many times
LATELY_WEIGHT = 0.1  # some ten events in a row share the same last minute

Observations = tuple[NDArray[np.bool_], Array]  # (rows, items): which were reported, and the weight of each as evidence


class TupleCounts(NamedTuple):
    """Counts for each tuple of labels that was seen. A tuple may hold UNLABELLED for some residents, but not all."""

    unit: Unit
    tuples: NDArray[np.intp]  # (tuples, residents)
    rows: Array  # (tuples,)
    moves: Array  # (tuples, tuples)
    shown: Array  # (tuples, items): rows in which the sensor state was reported
    trials: Array  # (tuples, items): rows in which its sensor was trusted


class MarkovRecogniser(ChainRecogniser):
    """An HMM that is fitted by counting, since its states are the labels."""

    _chances: Array  # (states, items)

    @abstractmethod
    def _build(self, tally: TupleCounts) -> None:
        """Sets `_chances`, and the attributes of the chain."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        shown, weights = self._observe(taught.rows)
        shown, trials = taught.total(shown & (weights > 0)), taught.total(weights > 0)
        rows = np.bincount(taught.classes).astype(float)
        self._build(TupleCounts(taught.rows.unit, taught.tuples, rows, taught.moves, shown, trials))

    def _observe(self, rows: Rows) -> Observations:
        return sensor_states(rows)

    def _log_likelihoods(self, rows: Rows) -> Array:
        return emissions.log_likelihoods(self._chances, *self._observe(rows))


def sensor_states(rows: Rows) -> Observations:
    weight = TICK_WEIGHT if rows.unit == "tick" else 1.0
    return rows.frequencies > 0, np.where(np.repeat(rows.trusted, 2, axis=1), weight, 0.0)


def recent_sensor_states(rows: Rows) -> Observations:
    """One event says little of two people, so the sensors of the last minute count a little too."""
    shown, weights = sensor_states(rows)
    if rows.unit != "event":
        return shown, weights
    return np.c_[shown, rows.measures[:, :, AGE] < MINUTE], np.c_[weights, rows.trusted * LATELY_WEIGHT]


def leaning_on(counts: Array, fallback: Array) -> Array:
    """Each row of counts as chances, with one more observation that is spread as `fallback` is."""
    return (counts + fallback) / (counts.sum(axis=-1, keepdims=True) + 1)


def chances_by_tuple(taught: LabelTuples, shown: NDArray[np.bool_], weights: Array) -> Array:
    """(tuples, items)"""
    return emissions.estimate(taught.total(shown & (weights > 0)), taught.total(weights > 0))
