"""A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001).

CRFsuite (Okazaki 2007) fits the weights. It has no filter that can be carried on from call to call, so they are then
run on our engine, and a fitted model does not need the library.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from pycrfsuite import Tagger, Trainer  # pyright: ignore[reportAttributeAccessIssue]

from ..features.rows import Rows
from ..hmm.transitions import Array, Dense
from .chain import ChainRecogniser
from .crf_features import ITERATIONS, PENALTY, crf_features, feature_count
from .label_tuples import LabelTuples
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser

MOST_TUPLES = 64  # training costs their square

Beliefs = list[Array | None]  # each chain's state


class Crf(Recogniser):
    """One chain over everyone's activities together or, where they make too many tuples, one for each resident."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        labels = np.concatenate([sequence.labels for sequence in sequences])
        labelled = np.flatnonzero((labels != UNLABELLED).any(axis=0))
        groups = [labelled] if len(np.unique(labels, axis=0)) <= MOST_TUPLES else labelled[:, None]
        self._chains = [
            (group, LinearChain().fit([Labelled(rows, own[:, group]) for rows, own in sequences], self.activities))
            for group in groups
        ]

    def filter(self, rows: Rows, state: Beliefs | None = None) -> tuple[Probabilities, Beliefs]:
        answers = [chain.filter(rows, belief) for chain, belief in self._each(state)]
        return self._together([own for own, _ in answers]), [belief for _, belief in answers]

    def smooth(self, rows: Rows, state: Beliefs | None = None) -> Probabilities:
        return self._together([chain.smooth(rows, belief) for chain, belief in self._each(state)])

    def decode(self, rows: Rows, state: Beliefs | None = None) -> NDArray[np.intp]:
        paths = [np.eye(self.activities)[chain.decode(rows, belief)] for chain, belief in self._each(state)]
        return self._together(paths).argmax(axis=2)

    def _each(self, state: Beliefs | None) -> list[tuple[LinearChain, Array | None]]:
        return [(chain, state[number] if state else None) for number, (_, chain) in enumerate(self._chains)]

    def _together(self, answers: Sequence[Probabilities]) -> Probabilities:
        probabilities = np.full((len(answers[0]), self.residents, self.activities), 1 / self.activities)
        for (group, _), own in zip(self._chains, answers, strict=True):
            probabilities[:, group] = own
        return probabilities


class LinearChain(ChainRecogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        with TemporaryDirectory() as folder:  # CRFsuite hands a model over only as a file
            path = str(Path(folder, "model"))
            trainer(taught).train(path)
            with Tagger().open(path) as tagger:
                fitted = tagger.info()
        states = len(taught.tuples)
        self._weights = _table(fitted.state_features, (feature_count(taught.rows), states))
        self._transitions = Dense(np.exp(_table(fitted.transitions, (states, states))))
        self._labels, self._prior = taught.tuples, np.full(states, 1 / states)

    def _log_likelihoods(self, rows: Rows) -> Array:
        return crf_features(rows) @ self._weights


def trainer(taught: LabelTuples) -> Trainer:
    """Features and labels go by their numbers."""
    settings = {"c2": PENALTY[taught.rows.unit], "max_iterations": ITERATIONS}
    if taught.follows.any():
        settings["feature.possible_transitions"] = True  # so that one which was never seen can be made unlikely
    crfsuite = Trainer("lbfgs", settings, verbose=False)
    features = crf_features(taught.rows)
    names, values = features.indices.astype(str).tolist(), features.data.tolist()
    items = [dict(zip(names[first:end], values[first:end], strict=True)) for first, end in pairwise(features.indptr)]
    for first, end in pairwise([*np.flatnonzero(~taught.follows), len(items)]):
        crfsuite.append(items[first:end], taught.classes[first:end].astype(str).tolist())
    return crfsuite


def _table(weights: dict[tuple[str, str], float], shape: tuple[int, int]) -> Array:
    table = np.zeros(shape)
    for (row, column), weight in weights.items():
        table[int(row), int(column)] = weight
    return table
