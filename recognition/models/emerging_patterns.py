"""Emerging patterns for each resident and activity (Gu and others 2009), as a recogniser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from .caep import Caep, choose_growth, items_of
from .classifiers import Classifier
from .folds import dealt, in_blocks
from .recogniser import Labelled

FOLDS = 3


class Signature(NamedTuple):
    resident: int
    activity: int
    facts: tuple[str, ...]
    support: float  # the share of the activity's rows that hold all the facts
    background: float  # the same share of the resident's other rows


class EmergingPatterns(Classifier):
    most_rows = 20_000

    def learn(self, sequences: Sequence[Labelled]) -> None:
        self._unit = sequences[0].rows.unit
        self._items = items_of(sequences[0].rows[:0])
        super().learn(sequences)

    def features(self, rows: Rows) -> NDArray[np.bool_]:
        return items_of(rows).table()

    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        fold = dealt(labels, FOLDS, self.seed) if self._unit == "segment" else in_blocks(len(labels), FOLDS)
        return Caep(choose_growth(features, labels, fold))

    def signatures(self, sensors: Sequence[str], most: int) -> Iterator[Signature]:
        """Each activity's strongest patterns, in words made from the names of the `sensors`."""
        phrases = self._items.phrases(sensors)
        for resident, model in self.estimators.items():
            if isinstance(model, Caep):  # a resident with only one activity has nothing to tell apart
                for activity, patterns in zip(model.classes_.tolist(), model.patterns, strict=True):
                    for items, support, background in zip(*patterns.strongest(most), strict=True):
                        facts = tuple(phrases[item] for item in np.unique(items))
                        yield Signature(resident, activity, facts, float(support), float(background))
