"""A factorial conditional random field (Sutton, McCallum and Rohanimanesh 2007; for activities, Wu and others 2007).

Each resident has a chain, with its own weights for features and for moves, and each two are linked within a row. So
it can name a combination of activities that it never saw.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..features.rows import Rows
from ..hmm.random_field import FieldExamples, RandomField
from ..hmm.transitions import Array, Parallel
from .chain import ChainRecogniser, check_combinations, combinations
from .crf_features import ITERATIONS, PENALTY, crf_features, feature_count
from .label_tuples import LabelTuples
from .recogniser import Labelled

MOST_STATES = 4_096


class FactorialCrf(ChainRecogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        activities, own = zip(*(np.unique(labels, return_inverse=True) for labels in taught.tuples.T), strict=True)
        sizes = [len(known) for known in activities]
        check_combinations(sizes, MOST_STATES)
        states = np.take(np.ravel_multi_index(own, sizes), taught.classes)
        examples = FieldExamples(crf_features(taught.rows), states, taught.follows)
        self._field = RandomField(sizes, feature_count(taught.rows))
        self._field.fit(examples, PENALTY[taught.rows.unit], ITERATIONS, self.seed)
        self._labels = combinations(activities)
        self._prior = np.full(len(self._labels), 1 / len(self._labels))
        self._transitions = Parallel(self._field.chains)

    def _log_likelihoods(self, rows: Rows) -> Array:
        return self._field.scores(crf_features(rows))
