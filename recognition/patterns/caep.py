"""Classification by aggregating emerging patterns (Dong, Zhang, Wong and Li 1999).

A class scores the strengths of those of its patterns that a row holds, over the median of that sum in its own rows.
Phua and others object that nobody can choose the least growth rate, so cross-validation chooses it here.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.pattern_mining import Patterns, mine

GROWTH_RATES = (2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
LEAST_SUPPORT = 0.2
MOST_PATTERNS = 500  # for each class
SHARPNESS = 3  # shares of the scores raised to this power stand in for probabilities
PRIOR_WEIGHT = 1e-3  # only decides rows that hold no pattern at all


class Caep:
    """Rows are (rows, items) tables. It is fitted and asked in the manner of scikit-learn's classifiers."""

    def __init__(self, least_growth: float) -> None:
        self.least_growth = least_growth

    def fit(self, rows: NDArray[np.bool_], labels: NDArray[np.intp]) -> Caep:
        self.classes_, counts = np.unique(labels, return_counts=True)
        self._prior = counts / len(labels)
        self.patterns: list[Patterns] = []
        self.usual: list[float] = []  # the score of a typical row of each class
        for label in self.classes_:
            own, others = rows[labels == label], rows[labels != label]
            # One row alone would make a pattern of every chance combination in it.
            patterns = mine(own, others, max(LEAST_SUPPORT, 2 / len(own)), self.least_growth).strongest(MOST_PATTERNS)
            scores = patterns.strength @ patterns.held_by(own)
            self.patterns.append(patterns)
            self.usual.append(float(np.median(scores) or scores.max() or 1))
        return self

    def predict_proba(self, rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        scores = np.column_stack([patterns.strength @ patterns.held_by(rows) for patterns in self.patterns])
        shares = (scores / self.usual + PRIOR_WEIGHT * self._prior) ** SHARPNESS
        return shares / shares.sum(axis=1, keepdims=True)


def choose_growth(rows: NDArray[np.bool_], labels: NDArray[np.intp], fold: NDArray[np.intp]) -> float:
    """The least growth rate that names most rows rightly when their `fold` is held out."""
    right = np.zeros(len(GROWTH_RATES))
    for held_out in (fold == number for number in np.unique(fold)):
        for choice, growth in enumerate(GROWTH_RATES):
            model = Caep(growth).fit(rows[~held_out], labels[~held_out])
            guesses = model.classes_[model.predict_proba(rows[held_out]).argmax(axis=1)]
            right[choice] += np.count_nonzero(guesses == labels[held_out])
    return GROWTH_RATES[right.argmax()]
