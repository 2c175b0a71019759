"""Classification by aggregating emerging patterns (Dong, Zhang, Wong and Li 1999).

A class scores the strengths of those of its patterns that a row holds, over the median of that sum in its own rows.
Phua and others object that nobody can choose the least growth rate, so cross-validation chooses it here.

Patterns are made of items: yes-or-no facts about a row, each of which can be said in plain words.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ...home.pattern_mining import Patterns, mine
from ..features import segments
from ..features.rows import AGE, LONG_AGO, Rows

BUSY_SHARE = 0.05  # of a segment's events
END_SHARE = 0.15  # of the weight of its opening or closing
RECENT = {"tick": 5 * MINUTE, "event": 20}
QUIET = 15 * MINUTE
HOURS = ((22, 6), (6, 10), (10, 15), (15, 22))
MINUTES = (5, 20, 120)

GROWTH_RATES = (2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
LEAST_SUPPORT = 0.2
MOST_PATTERNS = 500  # for each class
SHARPNESS = 3  # shares of the scores raised to this power stand in for probabilities
PRIOR_WEIGHT = 1e-3  # only decides rows that hold no pattern at all


class Items(NamedTuple):
    of_sensors: dict[str, NDArray[np.bool_]]  # (rows, sensors), by a phrase with a place for the sensor's name
    of_rows: dict[str, NDArray[np.bool_]]  # (rows,), by phrase

    def table(self) -> NDArray[np.bool_]:
        """(rows, items)"""
        return np.column_stack([*self.of_sensors.values(), *self.of_rows.values()])

    def phrases(self, sensors: Sequence[str]) -> list[str]:
        return [phrase.format(sensor) for phrase in self.of_sensors for sensor in sensors] + list(self.of_rows)


def items_of(rows: Rows) -> Items:
    of_sensors, of_rows = _of_segments(rows) if rows.unit == "segment" else _of_stream(rows)
    hour = rows.context[:, 0]
    of_rows |= {f"it is {low:02}:00 to {high:02}:00": (hour - low) % 24 < (high - low) % 24 for low, high in HOURS}
    return Items({phrase: holds & rows.trusted for phrase, holds in of_sensors.items()}, of_rows)


def _of_segments(rows: Rows) -> Items:
    events = rows.counts.sum(axis=2) * rows.trusted
    ends = np.maximum(rows.measures[:, :, segments.OPENING], rows.measures[:, :, segments.CLOSING])
    minutes = rows.context[:, segments.DURATION] / MINUTE
    return Items(
        {
            "{} reports": events > 0,
            "{} reports often": events > BUSY_SHARE * events.sum(axis=1, keepdims=True),
            "it starts or ends at {}": ends > END_SHARE,
        },
        {f"it lasts under {limit} minutes": minutes < limit for limit in MINUTES}
        | {f"it lasts {limit} minutes or more": minutes >= limit for limit in MINUTES},
    )


def _of_stream(rows: Rows) -> Items:
    ages = np.where(rows.trusted, rows.measures[:, :, AGE], LONG_AGO)
    youngest = ages.min(axis=1, initial=LONG_AGO)
    last = (ages == youngest[:, None]) & (ages < LONG_AGO)
    # The daemon's ages stop at a few hours, so after a long quiet they all tie, and none is the last.
    last[(youngest >= QUIET) & (last.sum(axis=1) > 1) & (last == rows.trusted).all(axis=1)] = False
    return Items(
        {
            "{} is active": rows.counts[:, :, 1] > 0,
            "{} changed lately": ages < RECENT[rows.unit],
            "{} was the last to change": last,
        },
        {f"nothing has changed for {QUIET // MINUTE} minutes": youngest >= QUIET},
    )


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
