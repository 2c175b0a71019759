"""Answers that ignore the sensors. A model is worth only what it gains over these."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser


class TimeOfDay(Recogniser):
    """What the residents, taken together, most often do at this hour."""

    slots = 24

    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows, labels = Labelled.join(sequences)
        taught = (labels != UNLABELLED).any(axis=1)
        self._tuples, seen = np.unique(labels[taught], axis=0, return_inverse=True)
        counts = np.zeros((self.slots, len(self._tuples)))
        np.add.at(counts, (self._slot(rows)[taught], seen.ravel()), 1)
        counts += counts.sum(axis=0) / counts.sum()  # decides the hours that had no label
        self._usual = counts.argmax(axis=1)

    def filter(self, rows: Rows, state: None = None) -> tuple[Probabilities, None]:
        return self.by_resident(np.eye(self.slots), self._tuples[self._usual])[self._slot(rows)], None

    def _slot(self, rows: Rows) -> NDArray[np.intp]:
        return rows.context[:, 0].astype(np.intp) % self.slots


class Majority(TimeOfDay):
    """What the residents, taken together, most often do."""

    slots = 1
