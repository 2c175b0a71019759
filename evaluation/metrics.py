"""How far a model's answers agree with the labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support

from ..recognition.models.recogniser import UNLABELLED
from .published import published
from .uncertainty import accuracy_interval


class ActivityScore(NamedTuple):
    examples: int
    precision: float
    recall: float
    f1: float


class FoldScore(NamedTuple):
    fold: int | str  # its number, log or local date
    rows: int
    accuracy: float
    macro_f1: float


@dataclass(frozen=True)
class Score:
    """All figures are fractions. They score the answers given with hindsight, except `live_accuracy`."""

    model: str
    activities: tuple[str, ...]
    truth: NDArray[np.intp]  # (rows, residents): index into `activities`, or UNLABELLED
    guesses: NDArray[np.intp]  # (rows, residents)
    residents: tuple[str, ...]
    live_guesses: NDArray[np.intp] | None = None  # (rows, residents): from the past alone, where rows have an order
    sensors: int | None = None  # how many the home was thinned to
    times: NDArray[np.float64] | NDArray[np.int64] | None = None  # (rows,): seconds since 1970
    fold: NDArray[Any] | None = None  # (rows,): the fold in which each was tested
    home: str | None = None  # its folder, where homes were given as folders
    at_least: int | None = None  # beside the paper: the segments that an activity needed to be in this set

    @property
    def accuracy(self) -> float:
        """The share of labelled rows in which every labelled resident is named rightly."""
        return float(self._all_right(self.guesses).mean())

    @property
    def live_accuracy(self) -> float | None:
        return None if self.live_guesses is None else float(self._all_right(self.live_guesses).mean())

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the activities that the labels hold, however rare."""
        return float(np.mean([score.f1 for score in self.per_activity.values()]))

    @cached_property
    def folds(self) -> list[FoldScore]:
        """For those that have a labelled row."""
        if self.fold is None:
            return []
        scores, labelled = [], (self.truth != UNLABELLED).any(axis=1)
        for name in sorted(set(self.fold[labelled].tolist())):
            rows = labelled & (self.fold == name)
            own = replace(self, truth=self.truth[rows], guesses=self.guesses[rows])
            scores.append(FoldScore(name, len(own.truth), own.accuracy, own.macro_f1))
        return scores

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of `accuracy`, where there are at least two folds."""
        rows = np.array([fold.rows for fold in self.folds], np.intp)
        return accuracy_interval(np.rint(rows * [fold.accuracy for fold in self.folds]).astype(np.intp), rows)

    @property
    def published(self) -> float | None:
        """The accuracy that Phua, Sim and Biswas give for this model, if these are their segments."""
        return published(self.model, len(self.activities), len(self.truth))

    @property
    def per_resident(self) -> dict[str, float]:
        """Accuracy, for those with labels."""
        columns = zip(self.residents, self.truth.T, self.guesses.T, (self.truth != UNLABELLED).T, strict=True)
        return {
            name: float(accuracy_score(truth[known], guess[known]))
            for name, truth, guess, known in columns
            if known.any()
        }

    @cached_property
    def per_activity(self) -> dict[str, ActivityScore]:
        """For those that the labels hold, with the residents pooled."""
        truth, guesses = self._labelled
        held = np.unique(truth)
        precision, recall, f1, examples = np.array(
            precision_recall_fscore_support(truth, guesses, labels=held, average=None, zero_division=0)  # pyright: ignore[reportArgumentType]
        ).tolist()
        scores = map(ActivityScore, map(int, examples), precision, recall, f1)
        return {self.activities[activity]: score for activity, score in zip(held, scores, strict=True)}

    @property
    def confusion(self) -> NDArray[np.intp]:
        """(true activities, guessed activities), summed over the residents."""
        return confusion_matrix(*self._labelled, labels=np.arange(len(self.activities)))

    def as_json(self) -> dict[str, Any]:
        optional = {"live_accuracy": self.live_accuracy, "sensors": self.sensors, "home": self.home}
        return {
            "model": self.model,
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            **{key: value for key, value in optional.items() if value is not None},
            **({"at_least": self.at_least, "published": self.published} if self.at_least else {}),
            "interval": self.interval,
            "folds": [fold._asdict() for fold in self.folds],
            "per_resident": self.per_resident,
            "per_activity": {name: score._asdict() for name, score in self.per_activity.items()},
            "confusion": {"activities": self.activities, "counts": self.confusion.tolist()},
        }

    @property
    def _labelled(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The true and the guessed activity, wherever a resident has a label."""
        known = self.truth != UNLABELLED
        return self.truth[known], self.guesses[known]

    def _all_right(self, guesses: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each labelled row. Scikit-learn has no subset accuracy for several outputs with many classes each."""
        known = self.truth != UNLABELLED
        return ((guesses == self.truth) | ~known).all(axis=1)[known.any(axis=1)]
