"""The protocols of the literature: ten folds of given segments, and leaving one recording out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ...recognition.features.rows import Rows
from ...recognition.models import registry
from ...recognition.models.folds import dealt
from ...recognition.models.recogniser import UNLABELLED, Labelled
from ..datasets import Dataset
from ..metrics import Score
from .trial import Trial

FOLDS = 10


def segments(dataset: Dataset, trial: Trial) -> list[Score]:
    """Stratified ten-fold cross-validation of `by_segment(...)`, as in Phua, Sim and Biswas 2011."""
    ((rows, labels),) = dataset.sequences
    fold = dealt(labels[:, 0], FOLDS, trial.seed)
    tests = [fold == number for number in np.unique(fold)]
    parts = [
        ([Labelled(rows[~test], labels[~test])], rows[test], len(dataset.activities), trial.seed) for test in tests
    ]
    labels = np.concatenate([labels[test] for test in tests])
    # Each segment is scored under the resident whose it is.
    residents = tuple(dict.fromkeys(dataset.owners))
    truth = np.where(np.array(dataset.owners)[labels] == residents, labels, UNLABELLED)
    return [
        Score(name, dataset.activities, truth, np.concatenate(answers).repeat(len(residents), axis=1), residents)
        for name, answers in trial.run(_name_segments, parts).items()
    ]


def leave_one_out(dataset: Dataset, trial: Trial) -> list[Score]:
    """Each sequence in turn is named by a model that learned from all the others."""
    sequences = dataset.sequences
    if len(sequences) < 2:
        raise InputError("leave-one-out tests on each log in turn, so it needs at least two; for one, use forward")
    parts = [
        ([*sequences[:number], *sequences[number + 1 :]], test.rows, len(dataset.activities), trial.seed)
        for number, test in enumerate(sequences)
    ]
    truth = np.concatenate([sequence.labels for sequence in sequences])
    scores = []
    for name, answers in trial.run(_name_sequence, parts).items():
        final, live = np.concatenate(answers, axis=1)
        scores.append(Score(name, dataset.activities, truth, final, dataset.residents, live))
    return scores


def _name_segments(name: str, train: Sequence[Labelled], test: Rows, activities: int, seed: int) -> NDArray[np.intp]:
    return registry.create(name, seed).fit(train, activities).decode(test)


def _name_sequence(name: str, train: Sequence[Labelled], test: Rows, activities: int, seed: int) -> NDArray[np.intp]:
    """(2, rows, residents): with hindsight, and live."""
    model = registry.create(name, seed).fit(train, activities)
    return np.stack([model.decode(test), model.filter(test)[0].argmax(axis=2)])
