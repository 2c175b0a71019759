"""scikit-learn's classifiers, one for each resident, each judging a row on its own.

On segments they see only the sensor-state counts, as in Phua, Sim and Biswas 2011; on ticks and events, the streaming
features. The first three stand in for the WEKA classifiers of that paper.
"""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, export_text

from ..features.rows import BLANK, Rows
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser

TREES, FOREST_BYTES = 80, 24_000_000


class Classifier(Recogniser):
    """To add any scikit-learn classifier, subclass this and return it from `estimator`."""

    # Shared among the residents. Past either, a seeded sample bounds the model's size and the time to fit it.
    most_rows = 40_000
    most_values = 20_000_000

    @abstractmethod
    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        """An unfitted classifier that suits these examples, of at least two activities."""

    def features(self, rows: Rows) -> NDArray:
        """(rows, features)"""
        if rows.unit == "segment":
            return rows.frequencies.astype(np.float32)
        return np.log1p(rows.values - BLANK)  # ages and counts span five orders of magnitude

    def learn(self, sequences: Sequence[Labelled]) -> None:
        rows, labels = Labelled.join(sequences)
        most = min(self.most_rows, self.most_values // self.features(rows[:1]).size) // self.residents
        random = np.random.default_rng(self.seed)
        self.estimators: dict[int, Any] = {}
        for resident, own in enumerate(labels.T):
            taught = np.sort(random.permutation(np.flatnonzero(own != UNLABELLED))[:most])
            if len(taught):
                examples = self.features(rows[taught]), own[taught]
                estimator = self.estimator(*examples) if np.ptp(own[taught]) else DummyClassifier()
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # rounds are capped
                    self.estimators[resident] = estimator.fit(*examples)

    def filter(self, rows: Rows, state: None = None) -> tuple[Probabilities, None]:
        probabilities = np.full((len(rows), self.residents, self.activities), 1 / self.activities)
        if len(rows):
            features = self.features(rows)
            for resident, estimator in self.estimators.items():
                probabilities[:, resident] = 0
                probabilities[:, resident, estimator.classes_] = _probabilities(estimator, features)
        return probabilities, None


class NaiveBayes(Classifier):
    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        return MultinomialNB()

    def features(self, rows: Rows) -> NDArray:
        return rows.frequencies.astype(np.float32)


class DecisionTree(Classifier):
    """Splits by information gain, with at least two examples a leaf, as C4.5 does."""

    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=self.seed)

    def features(self, rows: Rows) -> NDArray:
        return super().features(rows) if rows.unit == "segment" else rows.values  # so that rules are in true units

    def rules(self, features: Sequence[str], activities: Sequence[str], resident: int = 0) -> str:
        """The tree as nested conditions."""
        tree = self.estimators[resident]
        names = [activities[activity] for activity in tree.classes_]
        if isinstance(tree, DummyClassifier):
            return f"class: {names[0]}\n"
        return export_text(tree, feature_names=features, class_names=names, max_depth=tree.get_depth())


class SupportVectorMachine(Classifier):
    """Linear, one against one, on features scaled to the unit range: the defaults of WEKA's SMO."""

    most_rows, most_values = 10_000, 2_500_000  # it keeps its examples

    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        return make_pipeline(MinMaxScaler(), SVC(kernel="linear"))


class NearestNeighbours(Classifier):
    most_rows, most_values = 10_000, 2_500_000  # it keeps its examples

    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        return _scaled(KNeighborsClassifier(min(5, len(labels)), weights="distance"))


class NeuralNetwork(Classifier):
    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        epochs = int(np.clip(300_000 // len(labels), 20, 300))
        return _scaled(
            MLPClassifier((64,), alpha=0.01, learning_rate_init=0.003, max_iter=epochs, random_state=self.seed)
        )


class Forest(Classifier):
    def estimator(self, features: NDArray, labels: NDArray[np.intp]) -> Any:
        leaf_bytes = 2 * (64 + 8 * len(np.unique(labels)))  # two nodes, each with a share for every class
        leaves = FOREST_BYTES // (self.residents * TREES * leaf_bytes)
        return RandomForestClassifier(TREES, max_leaf_nodes=leaves, random_state=self.seed)


class _Roots(TransformerMixin, BaseEstimator):
    """Square roots even out the noise in counts. A class, since a stored model may hold no functions."""

    def fit(self, features: NDArray, labels: NDArray | None = None) -> _Roots:
        return self

    def transform(self, features: NDArray) -> NDArray:
        return np.sqrt(features)


def _scaled(estimator: Any) -> Any:
    return make_pipeline(_Roots(), MinMaxScaler(), estimator)


def _probabilities(estimator: Any, features: NDArray[np.float32]) -> NDArray[np.float64]:
    """(rows, the estimator's classes). Margins become shares that rank as they do, and are not calibrated."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(features)
    margins = estimator.decision_function(features)
    return softmax(np.stack([-margins, margins], axis=1) if margins.ndim == 1 else margins, axis=1)
