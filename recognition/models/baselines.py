"""Answers that ignore the sensors. A model is worth only what it gains over these."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser


class TimeOfDay(Recogniser):
    """What each resident most often does at this hour."""

    slots = 24

    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows, labels = Labelled.join(sequences)
        row, resident = np.nonzero(labels != UNLABELLED)
        counts = np.zeros((self.slots, self.residents, self.activities))
        np.add.at(counts, (self._slot(rows)[row], resident, labels[row, resident]), 1)
        overall = counts.sum(axis=0) + 1
        counts += overall / overall.sum(axis=1, keepdims=True)  # decides the hours that had no label
        self._shares = counts / counts.sum(axis=2, keepdims=True)

    def filter(self, rows: Rows, state: None = None) -> tuple[Probabilities, None]:
        return self._shares[self._slot(rows)], None

    def _slot(self, rows: Rows) -> NDArray[np.intp]:
        return rows.context[:, 0].astype(np.intp) % self.slots


class Majority(TimeOfDay):
    """What each resident most often does."""

    slots = 1
