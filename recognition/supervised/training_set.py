"""Labels laid over the sensors, beside what the label-free model made of the same time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category, Label
from ...home.activity_names import category_of
from ...home.clock import MINUTE, TICK
from ...home.config import Home
from ...sensors.wiring import Findings
from ..models.recogniser import UNLABELLED
from ..occupancy_evidence import Leeway, OccupancyEvidence
from .training_days import TrainingDay
from .vocabulary import Vocabulary

MOSTLY = 0.4
ROUNDED = 5 * MINUTE  # a label whose ends are both multiples of this, as a routine's are, is no more exact than that
HELD_OUT_EVERY, MOST_HELD_OUT = 4, 7  # labelled days
WELL_LABELLED = 0.5  # of a day; scattered corrections are no fair sample of it
FEWEST_LABELS_TO_HOLD_OUT = 150
JOINING_IN = 0.7  # a household's label goes to all whose fit to it is this share of the best


@dataclass(frozen=True)
class TrainingSet:
    """The arrays run through all the days, one row an instant."""

    vocabulary: Vocabulary
    findings: Findings  # with which the sensors were read
    days: Sequence[TrainingDay]
    times: NDArray[np.int64]  # (instants,)
    beliefs: NDArray[np.float64]  # (instants, residents, CATEGORIES): label-free, with hindsight
    activity: NDArray[np.intp]  # (instants, residents): position in the vocabulary, or UNLABELLED
    label: NDArray[np.intp]  # (instants, residents): which label says so, or UNLABELLED

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return self.activity != UNLABELLED

    @cached_property
    def taught_until(self) -> int:
        """The newest labelled instant."""
        return int(self.times[self.labelled.any(axis=1)][-1])

    @cached_property
    def well_labelled(self) -> list[TrainingDay]:
        return [day for day in self.days if self.labelled[day.rows].mean() >= WELL_LABELLED]

    @cached_property
    def held_out(self) -> list[TrainingDay]:
        """Days to keep from a trial fit, the newest first. There are none while labels are few or scattered."""
        if count_labels(self.label) < FEWEST_LABELS_TO_HOLD_OUT:
            return []
        return self.well_labelled[:0:-HELD_OUT_EVERY][:MOST_HELD_OUT]

    @property
    def completed(self) -> NDArray[np.intp]:
        """(instants, residents): the label's activity, or where there is none the label-free model's."""
        return np.where(self.labelled, self.activity, self.beliefs.argmax(axis=2))

    @cached_property
    def leeway(self) -> Leeway:
        evidence = OccupancyEvidence.join([day.live.occupancy.at(day.live.ticks) for day in self.days])
        return Leeway.learn(evidence, self.activity, self.vocabulary.membership)

    @cached_property
    def confusion(self) -> NDArray[np.float64]:
        """(CATEGORIES, CATEGORIES): the labels, by the category that the label-free model mostly saw and by their own.

        A label during which it saw a bit of everything is a verdict on none.
        """
        _, first, label = np.unique(self.label[self.labelled], return_index=True, return_inverse=True)
        seen = np.zeros((len(first), len(CATEGORIES)))
        np.add.at(seen, label, self.beliefs[self.labelled])
        mostly = seen > MOSTLY * seen.sum(axis=1, keepdims=True)
        return mostly.T @ self.vocabulary.membership[self.activity[self.labelled][first]]


class _Placed(NamedTuple):
    label: Label
    rows: NDArray[np.intp]
    beliefs: NDArray[np.float64]  # (rows, CATEGORIES): label-free, about whoever it concerns

    def without_slack(self, category: np.intp) -> _Placed:
        """Cuts up to one rounding from each end of a rounded label, as far as `category` was not seen there."""
        seen, slack = np.flatnonzero(self.beliefs[:, category] > MOSTLY), ROUNDED // TICK - 1
        if self.label.start % ROUNDED or self.label.end % ROUNDED or not len(seen):
            return self
        kept = slice(min(seen[0], slack), max(seen[-1] + 1, len(self.rows) - slack))
        return _Placed(self.label, self.rows[kept], self.beliefs[kept])


def prepare(home: Home, findings: Findings, days: Sequence[TrainingDay], labels: Sequence[Label]) -> TrainingSet | None:
    """None if no label covers any time that the sensors saw. Where labels overlap, the one that began last holds."""
    if not days or not home.residents:
        return None
    bounds = np.cumsum([0, *(len(day.live.beliefs) for day in days)]).tolist()
    days = [day._replace(rows=slice(*rows)) for day, rows in zip(days, pairwise(bounds), strict=True)]
    times = np.concatenate([day.live.frame.start + day.live.instants * TICK for day in days])
    blind = np.concatenate([day.live.frame.blind[day.live.ticks] for day in days])
    beliefs = np.concatenate([day.later.beliefs for day in days])
    residents = list(home.residents)

    usable = (label for label in labels if label.resident in (None, *residents) and label.activity != Category.UNKNOWN)
    placed: list[_Placed] = []
    for label in sorted(usable, key=lambda label: label.start):
        rows = np.arange(*np.searchsorted(times, [label.start, label.end]))
        rows = rows[~blind[rows]]
        if len(rows):
            own = beliefs[rows, residents.index(label.resident)] if label.resident else _anyone(beliefs[rows])
            placed.append(_Placed(label, rows, own))
    if not placed:
        return None
    roughly = _seen_during(placed)
    placed = [one.without_slack(roughly[one.label.activity].argmax()) for one in placed]
    vocabulary = Vocabulary.of({name: category_of(name, seen) for name, seen in _seen_during(placed).items()})

    activity, source = np.full((2, len(times), len(residents)), UNLABELLED)
    for number, (label, rows, _) in enumerate(placed):
        name = vocabulary.names.index(label.activity)
        named = [residents.index(label.resident)] if label.resident else None
        cells = rows[:, None], named or _doers(beliefs[rows], vocabulary.categories[name])
        activity[cells], source[cells] = name, number
    return TrainingSet(vocabulary, findings, days, times, beliefs, activity, source)


def count_labels(label: NDArray[np.intp]) -> int:
    """In a part of `TrainingSet.label`."""
    return len(np.unique(label[label != UNLABELLED]))


def _seen_during(placed: Sequence[_Placed]) -> dict[str, NDArray[np.float64]]:
    """For each name, in order, the label-free model's mean (CATEGORIES,) belief during its labels."""
    totals: dict[str, NDArray[np.float64]] = {}
    for label, _, beliefs in placed:
        totals[label.activity] = totals.get(label.activity, 0) + beliefs.sum(axis=0)
    return {name: totals[name] / totals[name].sum() for name in sorted(totals)}


def _anyone(beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(instants, CATEGORIES): the residents' beliefs, led by those who are up and at home."""
    idle = beliefs[:, :, [CATEGORIES.index(Category.SLEEPING), CATEGORIES.index(Category.AWAY)]].sum(axis=2)
    return np.average(beliefs, axis=1, weights=np.broadcast_to(1.01 - idle[:, :, None], beliefs.shape))


def _doers(beliefs: NDArray[np.float64], category: Category) -> list[int]:
    """Whom a household's label is about: those who seemed to be doing it, or failing that, those up and at home."""
    usual = dict(zip(CATEGORIES, beliefs.mean(axis=0).T, strict=True))
    fit = usual[category] + 0.1 * (1.01 - usual[Category.SLEEPING] - usual[Category.AWAY])
    return np.flatnonzero(fit >= JOINING_IN * fit.max()).tolist()
