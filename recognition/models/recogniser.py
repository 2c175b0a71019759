"""The one interface of every model that learns from labels."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ..features.rows import Rows

UNLABELLED = -1
NOT_INVOLVED = 0  # where rows are events, the activity of a resident who had no part in one

Probabilities = NDArray[np.float64]  # (rows, residents, activities), summing to one over the activities


class Labelled(NamedTuple):
    """Rows that follow one another in time, and what each resident was doing in each."""

    rows: Rows
    labels: NDArray[np.intp]  # (rows, residents): the activity's number, or UNLABELLED

    @classmethod
    def join(cls, parts: Sequence[Labelled]) -> Labelled:
        return cls(Rows.join([part.rows for part in parts]), np.concatenate([part.labels for part in parts]))


def fired_in(rows: Rows) -> NDArray[np.float64]:
    """(rows, sensors), where rows are events: one for the event's sensor, if it is trusted."""
    return (rows.counts.any(axis=2) & rows.trusted).astype(float)


class Recogniser(ABC):
    """A model implements `learn` and `filter`. One that gains from hindsight also overrides `smooth` or `decode`.

    Once fitted it never changes: whatever it must remember between calls is in the state that `filter` hands back.
    """

    residents: int
    activities: int

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, sequences: Sequence[Labelled], activities: int) -> Self:
        """Learns activities numbered from 0 up to `activities`; some may have no example, and some residents none."""
        if not any((sequence.labels != UNLABELLED).any() for sequence in sequences):
            raise InputError("there is nothing to learn from: no label covers any of the events")
        self.residents, self.activities = sequences[0].labels.shape[1], activities
        self.learn(sequences)
        return self

    @abstractmethod
    def learn(self, sequences: Sequence[Labelled]) -> None:
        """Called by `fit`, once `residents` and `activities` are set."""

    @abstractmethod
    def filter(self, rows: Rows, state: Any = None) -> tuple[Probabilities, Any]:
        """What to believe at each row, given only the rows up to it, and the state to pass with the rows that follow.

        `state` is None at the start of a sequence, and is never changed in place.
        """

    def smooth(self, rows: Rows, state: Any = None) -> Probabilities:
        """What to believe at each row, given them all."""
        return self.filter(rows, state)[0]

    def decode(self, rows: Rows, state: Any = None) -> NDArray[np.intp]:
        """(rows, residents): the best account of the whole sequence."""
        return self.smooth(rows, state).argmax(axis=2)

    def by_resident(self, beliefs: NDArray[np.float64], tuples: NDArray[np.intp]) -> Probabilities:
        """From (rows, tuples) beliefs in (tuples, residents) labels. Someone unlabelled may be doing anything."""
        labels = tuples[:, :, None]
        meanings = np.where(labels == UNLABELLED, 1 / self.activities, labels == np.arange(self.activities))
        return np.tensordot(beliefs, meanings, axes=1)

    def likeliest(self, beliefs: NDArray[np.float64], tuples: NDArray[np.intp]) -> NDArray[np.intp]:
        """(rows, residents): the likeliest labels for everyone together, which need not be each one's likeliest."""
        best = tuples[beliefs.argmax(axis=1)]
        return np.where(best == UNLABELLED, self.by_resident(beliefs, tuples).argmax(axis=2), best)
