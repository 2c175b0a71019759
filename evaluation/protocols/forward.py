"""Train on the past and test on the future, minute by minute, in the daemon's own pipeline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from ...daemon.history import choose_labels
from ...home.activities import Category, Label
from ...home.clock import TICK, at_local, local, tick_after, tick_floor
from ...home.config import Home
from ...home.errors import InputError
from ...home.events import Events
from ...home.frame import Frame
from ...recognition import learning
from ...recognition.models.recogniser import UNLABELLED
from ...recognition.supervised.model import Model
from ..backtest import Predictions, backtest
from ..datasets import NO_LABELS, frames_of, labels_at
from ..metrics import Score
from .trial import Plan, Trial

TRAINING_SHARE = 0.7

Answers = tuple[NDArray[np.intp], NDArray[np.intp]]  # (minutes, residents) with hindsight, and live


@dataclass(frozen=True)
class _Split:
    home: Home
    events: Events
    past: Sequence[Frame]
    taught: Sequence[Label]
    end: int
    activities: tuple[str, ...]


def forward(
    home: Home, events: Events, labels: Sequence[Label], trial: Trial, train_days: int | None = None
) -> list[Score]:
    """Labels that end within the first `train_days` labelled days teach; every labelled minute after them is scored.

    By default those are 70% of the days. The daemon seeds its own training, so `trial.seed` plays no part.
    """
    return trial.run([plan_forward(home, events, labels, train_days)])


def plan_forward(home: Home, events: Events, labels: Sequence[Label], train_days: int | None) -> Plan:
    labels = labels_within(events, labels)
    if not labels:
        raise InputError(NO_LABELS + ", and check that their times fall within the log's")
    start, end = labelled_span(events, labels)
    split = midnight_after(home, start, end, train_days or None)
    taught = choose_labels([label for label in labels if label.end <= split])
    activities = tuple(map(str, sorted({*Category, *(label.activity for label in labels)})))
    truth = labels_at(np.arange(split, end, TICK), labels, tuple(home.residents), activities)
    if not taught or (truth == UNLABELLED).all():
        missing = "resident has a label after" if taught else "label ends before"
        raise InputError(
            f"no {missing} {local(split, home.zone):%Y-%m-%d %H:%M}, where training ends and testing starts; "
            "forward needs labels on at least two days, and --train-days moves the cut"
        )
    data = _Split(home, events, frames_of(home, events, split), taught, end, activities)
    return Plan(
        _fit_and_answer, data, [None], lambda name, said: [score_minutes(name, home, split, activities, truth, *said)]
    )


def score_minutes(
    name: str, home: Home, first: int, activities: tuple[str, ...], truth: NDArray[np.intp], said: Answers
) -> Score:
    """Of the minutes from the tick `first`. Each local day is a fold."""
    (final, live), times, zone = said, first + TICK * np.arange(len(truth)), home.zone
    days = np.array([local(time, zone).date().isoformat() for time in times.tolist()])
    return Score(name, activities, truth, final, tuple(home.residents), live, times=times, fold=days)


def labels_within(events: Events, labels: Sequence[Label]) -> list[Label]:
    return [label for label in labels if label.end > events.time[0] and label.start <= events.time[-1]]


def labelled_span(events: Events, labels: Sequence[Label]) -> tuple[float, int]:
    """The first moment that has both events and labels, and the tick after the last."""
    start = max(min(label.start for label in labels), events.time[0])
    return start, tick_after(min(max(label.end for label in labels), events.time[-1]))


def midnight_after(home: Home, start: float, end: float, count: int | None) -> int:
    """The end of the first `count` local days from `start` to `end`, by default of their `TRAINING_SHARE`."""
    first, last = (local(moment, home.zone).date() for moment in (start, end - 1))
    days = (last - first).days + 1
    count = round(TRAINING_SHARE * days) if count is None else min(count, days)
    return at_local(first + timedelta(count), 0, home.zone)


def fit_as(name: str, home: Home, frames: Sequence[Frame], labels: Sequence[Label]) -> Model | None:
    """The daemon's training, with the model called `name` whichever the config chooses."""
    home = home.model_copy(update={"recognition": home.recognition.model_copy(update={"model": name})})
    return learning.fit(home, [Frame.join(frames)], labels, None)


def answers(
    home: Home, events: Events, model: Model | None, since: int, first: int, end: int, activities: tuple[str, ...]
) -> Answers:
    """For each minute from the tick `first` up to `end`, with `model` in use from the tick `since`."""
    said = Predictions.of(home, backtest(home, events, tick_floor(events.time[0]), end, model, since), first, end)
    position = np.vectorize(activities.index, [np.intp])
    return position(said.activity), position(said.live)


def _fit_and_answer(name: str, seed: int, data: _Split, part: None) -> Answers:
    model, split = fit_as(name, data.home, data.past, data.taught), data.past[-1].end
    return answers(data.home, data.events, model, split, split, data.end, data.activities)
