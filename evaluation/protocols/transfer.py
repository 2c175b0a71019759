"""Train in one home and test in another, minute by minute, beside what that home makes of itself with no labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...daemon.history import choose_labels
from ...home.activities import Category, Label
from ...home.clock import TICK, tick_floor
from ...home.config import Home
from ...home.errors import InputError
from ...home.events import Events
from ...recognition.models.recogniser import UNLABELLED
from ...recognition.supervised.model import Model
from ...recognition.supervised.transfer import UNMATCHED, carry
from ..datasets import frames_of, labels_at
from ..metrics import Score
from .forward import Answers, answers, fit_as, labelled_span, labels_within, midnight_after, score_minutes
from .trial import Plan, Trial

CARRIED, LABEL_FREE = "default", "label-free"


class LabelledLog(NamedTuple):
    """A home, with its events and labels."""

    home: Home
    events: Events
    labels: Sequence[Label]


@dataclass(frozen=True)
class _Pair:
    source: LabelledLog
    target: LabelledLog
    first: int
    end: int
    activities: tuple[str, ...]


def transfer(source: LabelledLog, target: LabelledLog, trial: Trial, skip_days: int = 0) -> list[Score]:
    """The scores in `target` of a model that only `source` taught, and then of the label-free model.

    The latter is given the source's commonest name for each category, as it could otherwise match few labels. Both
    live through the first `skip_days` labelled days unscored, which leaves the minutes that `forward` would score.
    """
    check_carried(trial)
    return trial.run([plan_transfer(source, target, skip_days)])


def check_carried(trial: Trial) -> None:
    if set(trial.models) - {CARRIED}:
        raise InputError(f"only the model {CARRIED!r} can be carried to another home; leave out --models")


def plan_transfer(source: LabelledLog, target: LabelledLog, skip_days: int) -> Plan:
    source, target = _checked(source, "the source home", "--source-"), _checked(target, "the home to score", "--")
    home, events, labels = target
    if len(source.home.residents) != len(home.residents):
        raise InputError(
            f"the source home has {len(source.home.residents)} resident(s) and the home to score has "
            f"{len(home.residents)}; residents correspond in their order, so choose homes with equally many"
        )
    start, end = labelled_span(events, labels)
    first = max(midnight_after(home, start, end, skip_days), tick_floor(start))
    activities = tuple(map(str, sorted({*Category, *(label.activity for label in (*source.labels, *labels))})))
    truth = labels_at(np.arange(first, end, TICK), labels, tuple(home.residents), activities)
    if (truth == UNLABELLED).all():
        raise InputError("no resident has a labelled minute to score; name residents in --labels, or lower --skip-days")

    def score(model: str, parts: list[tuple[Answers, dict[str, str]]]) -> list[Score]:
        (carried, commonest), ((final, live), _) = parts
        renamed = np.array([activities.index(commonest.get(name, name)) for name in activities])
        return [
            score_minutes(name, home, first, activities, truth, said)
            for name, said in ((CARRIED, carried), (LABEL_FREE, (renamed[final], renamed[live])))
        ]

    return Plan(_answer, _Pair(source, target, first, end, activities), [CARRIED, LABEL_FREE], score)


def commonest_names(model: Model, labels: Sequence[Label]) -> dict[str, str]:
    """For each category with labels, the name that covers most time."""
    seconds: Counter[str] = Counter()
    for label in labels:
        seconds[label.activity] += round(label.end - label.start)
    category_of = dict(zip(*model.vocabulary, strict=True))
    return {category_of[name]: name for name, _ in reversed(seconds.most_common()) if name in category_of}


def _checked(log: LabelledLog, called: str, prefix: str) -> LabelledLog:
    """With only the labels of its own time."""
    labels = labels_within(log.events, log.labels)
    if not labels:
        raise InputError(f"there are no labels within the times of the log of {called}; give a CSV with {prefix}labels")
    if not any(sensor.room for sensor in log.home.sensors.values()):
        raise InputError(
            f"no sensor of {called} has a room, and sensors are matched by room and object; "
            f"describe them in the file given with {prefix}config"
        )
    return log._replace(labels=labels)


def _answer(name: str, seed: int, pair: _Pair, part: str) -> tuple[Answers, dict[str, str]]:
    """With the carried model's `commonest_names`."""
    home, events, _ = pair.target
    model = _carried(pair.source, home) if part == CARRIED else None
    commonest = commonest_names(model, pair.source.labels) if model else {}
    return answers(home, events, model, 0, pair.first, pair.end, pair.activities), commonest


def _carried(source: LabelledLog, target: Home) -> Model:
    home, events, labels = source
    model = fit_as(CARRIED, home, frames_of(home, events, labelled_span(events, labels)[1]), choose_labels(labels))
    if model is None:
        raise InputError("the source home's labels name no activity in any minute of its log; check --source-labels")
    carried = carry(model, home, target)
    if (carried.stand_ins == UNMATCHED).all():
        raise InputError("no sensor is like one of the source home's; give them objects and rooms in both configs")
    return carried
