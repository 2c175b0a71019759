"""When to learn from labels, and whether what was learned should replace the model in use."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..home.activities import Label
from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..home.frame import Frame
from .personal.lessons import Lessons, prepare
from .personal.model import Model
from .personal.named import NamedModel
from .personal.teaching import teach

GROWTH = 1.75  # while labels pour in, refitting only when they have grown so much keeps the total work near linear
FEW_CORRECTIONS = 12 * HOUR  # of labelled time
PAUSE = 12 * HOUR
LONGEST_WAIT = 7 * DAY - HOUR  # a week, also when the clocks go forward
RECENT_LABELS, RECENT_DAYS = 100, 3  # a new model is tried on the newest labels, within the newest labelled days


def is_due(
    labelled_seconds: float, fitted_seconds: float, changed_at: float, fitted_at: float | None, now: float
) -> bool:
    """Asked at midnight, when labels have changed since the last fit."""
    return (
        fitted_at is None
        or labelled_seconds >= GROWTH * fitted_seconds
        or labelled_seconds - fitted_seconds <= FEW_CORRECTIONS
        or now - changed_at >= PAUSE
        or now - fitted_at >= LONGEST_WAIT
    )


def fit(home: Home, frames: Sequence[Frame], labels: Sequence[Label], previous: Model | None) -> Model | None:
    """The model to use from now on: a new one, `previous` if that is better, or None if the labels teach nothing.

    `frames` are separate stretches in time order that cover the labels. The same arguments give the same model.
    """
    lessons = prepare(home, frames, labels)
    if lessons is None:
        return None
    name = home.recognition.model
    serial = zlib.crc32(repr((name, frames[-1].end, list(labels))).encode())
    model = teach(home, lessons, serial) if name == "default" else NamedModel.learn(name, lessons, serial)
    return previous if previous and _is_worse(model, previous, lessons) else model


def _is_worse(model: Model, previous: Model, lessons: Lessons) -> bool:
    """By more than one standard error: two equally good fits differ by chance, and then the newer labels should win."""
    loss = _recent_scores(previous, lessons) - _recent_scores(model, lessons)
    return bool(loss.mean() > loss.std() / len(loss) ** 0.5)


def _recent_scores(model: Model, lessons: Lessons) -> NDArray[np.float64]:
    """For each of the newest labels, the share of its time that the model names rightly."""
    names, own_names = np.array(lessons.vocabulary.names), np.array(model.vocabulary.names)
    labels, right = [], []
    for day in [day for day in lessons.days if lessons.labelled[day.rows].any()][::-1][:RECENT_DAYS]:
        scored = lessons.labelled[day.rows]
        said = own_names[model.recognise(day.later)[0].argmax(axis=2)]
        labels.append(lessons.label[day.rows][scored])
        right.append((said == names[lessons.activity[day.rows]])[scored])
        if len(np.unique(np.concatenate(labels))) >= RECENT_LABELS:
            break
    _, label, ticks = np.unique(np.concatenate(labels), return_inverse=True, return_counts=True)
    return np.bincount(label, np.concatenate(right)) / ticks
