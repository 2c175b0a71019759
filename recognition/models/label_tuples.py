"""Everyone's labels taken together as one class, for the models that name all the residents at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from .recogniser import UNLABELLED, Labelled


class LabelTuples(NamedTuple):
    """The rows in which someone is labelled. A tuple may hold UNLABELLED for the others."""

    rows: Rows
    tuples: NDArray[np.intp]  # (tuples, residents): those that were seen
    classes: NDArray[np.intp]  # (rows,): each one's tuple
    follows: NDArray[np.bool_]  # (rows,): whether it came straight after the row before

    @classmethod
    def of(cls, sequences: Sequence[Labelled]) -> LabelTuples:
        rows, labels = Labelled.join(sequences)
        taught = (labels != UNLABELLED).any(axis=1)
        tuples, classes = np.unique(labels[taught], axis=0, return_inverse=True)
        follows = np.concatenate([np.arange(len(sequence.rows)) > 0 for sequence in sequences]) & np.roll(taught, 1)
        follows &= rows.unit != "segment"  # segments have no order, and a neighbour's label must not help
        return cls(rows[taught], tuples, classes.ravel(), follows[taught])

    @property
    def shares(self) -> NDArray[np.float64]:
        """(tuples,): each one's share of the rows."""
        return np.bincount(self.classes) / len(self.classes)

    @property
    def moves(self) -> NDArray[np.float64]:
        """(tuples, tuples): how often each was followed by each."""
        moves, steps = np.zeros((len(self.tuples), len(self.tuples))), np.flatnonzero(self.follows)
        np.add.at(moves, (self.classes[steps - 1], self.classes[steps]), 1)
        return moves

    def total(self, values: NDArray) -> NDArray[np.float64]:
        """(tuples, ...): the sums of (rows, ...) values."""
        totals = np.zeros((len(self.tuples), *values.shape[1:]))
        np.add.at(totals, self.classes, values.astype(float))
        return totals
