"""When to learn from labels, and whether what was learned should replace the model in use."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..home.activities import Label
from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..home.frame import Frame
from ..sensors.recording import as_learned
from ..sensors.wiring import Findings
from .supervised.adapted import misread
from .supervised.model import Model, fit_personal_model
from .supervised.registry_model import RegistryModel
from .supervised.training_days import TrainingDay, replay_days
from .supervised.training_set import TrainingSet, count_labels, prepare

GROWTH = 1.75  # while labels pour in, refitting only when they have grown so much keeps the total work near linear
PAUSE = 12 * HOUR
LONGEST_WAIT = 7 * DAY - HOUR  # a week, also when the clocks go forward
FEWEST_VALIDATION_LABELS = 20


def is_due(
    labelled_seconds: float, fitted_seconds: float, changed_at: float, fitted_at: float | None, now: float
) -> bool:
    """Asked at midnight, when labels have come in bulk since the last fit. A family's corrections never wait."""
    return (
        fitted_at is None
        or labelled_seconds >= GROWTH * fitted_seconds
        or now - changed_at >= PAUSE
        or now - fitted_at >= LONGEST_WAIT
    )


def is_outdated(home: Home, taught_with: Findings, findings: Findings, age: float) -> bool:
    """Whether to fit again only because sensors are now read in another way.

    In a home full of motion sensors one or another is found out on most days, and the model still has the use of it.
    """
    return bool(misread(home, taught_with, findings)) or (taught_with != findings and age >= 2 * LONGEST_WAIT)


def fit(
    home: Home,
    frames: Sequence[Frame],
    labels: Sequence[Label],
    previous: Model | None,
    findings: Findings | None = None,
) -> Model | None:
    """The model to use from now on: a new one, `previous` if that is better, or None if the labels teach nothing.

    `frames` are separate stretches in time order that cover the labels, with the sensors read as the config says.
    `findings` are the pipeline's; by default they are learned from `frames`. The same arguments give the same model.
    """
    past = as_learned(home, frames, findings)
    return fit_days(home, list(replay_days(past)), labels, previous, past.findings)


def fit_days(
    home: Home, days: Sequence[TrainingDay], labels: Sequence[Label], previous: Model | None, findings: Findings
) -> Model | None:
    """As `fit`, for a past that has been replayed already, with these `findings`."""
    training = prepare(home, findings, days, labels)
    if training is None:
        return None
    name = home.recognition.model
    serial = zlib.crc32(repr((name, days[-1].live.frame.end, list(labels), training.findings)).encode())
    # A model that was taught with the sensors read in another way is no rival.
    validation = _validation_days(training, previous) if previous and previous.findings == training.findings else []
    if name == "default":
        model, trial = fit_personal_model(training, serial)
    else:
        model = RegistryModel.learn(name, training, serial)
        before = replace(training, days=[day for day in training.days if all(day is not own for own in validation)])
        trial = RegistryModel.learn(name, before, serial) if validation else model
    return previous if previous and validation and _is_worse(trial, previous, training, validation) else model


def _validation_days(training: TrainingSet, previous: Model) -> list[TrainingDay]:
    """The held-out days that `previous` has not seen either, or none if they could not decide between the two.

    Scattered corrections cannot decide: they are chosen for being the old model's mistakes, so it would always lose.
    Nor can days that hold all the new labels, since the trial model would have learned nothing more.
    """
    days = [day for day in training.held_out if training.times[day.rows.start] >= previous.taught_until]
    validating = sum(count_labels(training.label[day.rows]) for day in days)
    learned = count_labels(training.label[training.times > previous.taught_until]) - validating
    withdrawn = set(previous.vocabulary.names) - set(training.vocabulary.names)
    return days if min(validating, learned) >= FEWEST_VALIDATION_LABELS and not withdrawn else []


def _is_worse(trial: Model, previous: Model, training: TrainingSet, validation: Sequence[TrainingDay]) -> bool:
    """By more than one standard error: two equally good fits differ by chance, and then the newer labels should win."""
    loss = _scores(previous, training, validation) - _scores(trial, training, validation)
    return bool(loss.mean() > loss.std() / len(loss) ** 0.5)


def _scores(model: Model, training: TrainingSet, days: Sequence[TrainingDay]) -> NDArray[np.float64]:
    """For each label of those days, the share of its time that the model names rightly."""
    rows = np.r_[tuple(day.rows for day in days)]
    said = np.concatenate([model.recognise(day.later)[0].argmax(axis=2) for day in days])
    right = np.array(model.vocabulary.names)[said] == np.array(training.vocabulary.names)[training.activity[rows]]
    scored = training.labelled[rows]
    _, label, ticks = np.unique(training.label[rows][scored], return_inverse=True, return_counts=True)
    return np.bincount(label, right[scored]) / ticks
