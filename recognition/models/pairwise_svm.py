"""The default for segments: a support vector machine for each pair of activities, with features weighted for that pair.

What tells two residents' breakfasts apart is not what tells breakfast from sleep, so each machine weighs every feature
by how well it correlates with that one choice. An activity scores its worst margin against any other, and a
temperature fitted on held-out segments turns the scores into probabilities (Guo and others 2017).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from sklearn.svm import SVC

from ..features import segments
from ..features.rows import Rows
from ..hmm.transitions import Array
from .classifiers import Classifier
from .folds import dealt
from .recogniser import Labelled

MACHINE: dict[str, Any] = {"C": 10, "gamma": 0.5}  # where the mean squared distance between two examples is one
LEAST_SPREAD = 0.003  # so that a feature which hardly varies cannot seem telling
LEAST_VARIANCE = 0.05  # nor a group of them, such as durations that are all alike, be blown up into noise
DIFFUSION_STEPS = 3
HOUR_STEP = 1.5
CALIBRATION_FOLDS = 3
SHARPNESSES = np.geomspace(0.5, 16, 21)


class PairwiseSvm(Classifier):
    most_rows = 10_000

    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows = Labelled.join(sequences).rows
        self._diffusion = _diffusion(rows)
        self._scales = [
            np.sqrt(weight / max(view.var(axis=0).sum(), LEAST_VARIANCE)) for weight, view in self._views(rows)
        ]
        super().learn(sequences)

    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        return OneVsOne(self.seed)

    def features(self, rows: Rows) -> NDArray:
        views = (scale * view for scale, (_, view) in zip(self._scales, self._views(rows), strict=True))
        return np.concatenate(list(views), axis=1, dtype=np.float32)

    def _views(self, rows: Rows) -> Iterator[tuple[float, NDArray]]:
        """Groups of features, (rows, any), each with its share of the distance between two segments."""
        events = rows.counts.sum(axis=2) * rows.trusted
        total = events.sum(axis=1, keepdims=True)
        measures = rows.measures * rows.trusted[:, :, None]
        ends = (measures[:, :, segments.OPENING] + measures[:, :, segments.CLOSING]) / 2
        angles = rows.context[:, [segments.START_HOUR, segments.END_HOUR]] * (np.pi / 12)
        hours_off = (rows.context[:, [segments.START_HOUR]] - np.arange(0, 24, HOUR_STEP) + 12) % 24 - 12
        yield 2, (events > 0).astype(float)
        yield 1, np.log1p(events)
        yield 1, np.sqrt(events / np.maximum(total, 1))
        yield 0.5, np.sqrt(measures[:, :, segments.DWELL])
        yield 1, np.sqrt(ends)
        yield 1, np.sqrt(ends @ self._diffusion)
        yield 1, np.c_[np.sin(angles), np.cos(angles)]
        yield 1.5, np.exp(-0.5 * (hours_off / HOUR_STEP) ** 2)
        yield 0.5, np.log1p(rows.context[:, [segments.DURATION]])
        yield 0.3, np.log1p(total)


class OneVsOne:
    """A classifier in the manner of scikit-learn's."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def fit(self, features: Array, labels: NDArray[np.intp]) -> OneVsOne:
        self.classes_, labels = np.unique(labels, return_inverse=True)
        self._machines = _fit_pairs(features, labels)
        scores, fold = np.zeros((len(labels), len(self.classes_))), dealt(labels, CALIBRATION_FOLDS, self._seed)
        for held_out in (fold == number for number in np.unique(fold)):
            machines = _fit_pairs(features[~held_out], labels[~held_out])
            scores[held_out] = self._scores(machines, features[held_out])
        fits = [log_softmax(scores * sharp, axis=1)[np.arange(len(labels)), labels].sum() for sharp in SHARPNESSES]
        self._sharpness = SHARPNESSES[np.argmax(fits)]
        return self

    def predict_proba(self, features: Array) -> Array:
        return softmax(self._scores(self._machines, features) * self._sharpness, axis=1)

    def _scores(self, machines: dict[tuple[int, int], tuple[Array, SVC]], features: Array) -> Array:
        """(examples, classes). A class that is in no pair has lost by a clear margin."""
        worst = np.full((len(features), len(self.classes_)), np.inf)
        for pair, (weights, machine) in machines.items():
            margin = machine.decision_function(features * weights)
            worst[:, pair] = np.minimum(worst[:, pair], np.c_[-margin, margin])
        return np.where(np.isinf(worst), -1, worst)


def _fit_pairs(features: Array, labels: NDArray[np.intp]) -> dict[tuple[int, int], tuple[Array, SVC]]:
    machines = {}
    for first, second in combinations(np.unique(labels).tolist(), 2):
        both = (labels == first) | (labels == second)
        own, is_second = features[both], labels[both] == second
        spread = own.std(axis=0)
        covariance = (is_second - is_second.mean()) @ own / len(own)
        weights = np.sqrt(np.abs(covariance) / (spread + LEAST_SPREAD))
        weights /= np.sqrt(2 * ((spread * weights) ** 2).sum()) or 1
        machines[first, second] = weights, SVC(**MACHINE).fit(own * weights, is_second)
    return machines


def _diffusion(rows: Rows) -> Array:
    """(sensors, sensors): spreads a sensor's weight over its neighbours, which are those that speak along with it."""
    ends = np.concatenate([rows.measures[:, :, segments.VERY_FIRST], rows.measures[:, :, segments.VERY_LAST]])
    together = ends.T.astype(float) @ ends
    np.fill_diagonal(together, np.finfo(float).tiny)  # a sensor with no neighbour keeps its weight
    step = (np.eye(len(together)) + together / together.sum(axis=1, keepdims=True)) / 2
    return np.linalg.matrix_power(step, DIFFUSION_STEPS)
