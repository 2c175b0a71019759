"""The protocols of the literature: ten folds of given segments, and leaving one recording out."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ...recognition.models import registry
from ...recognition.models.folds import dealt
from ...recognition.models.recogniser import UNLABELLED, Labelled
from ..datasets import Dataset
from ..metrics import Score
from .trial import Plan, Trial

FOLDS = 10


def segments(dataset: Dataset, trial: Trial) -> list[Score]:
    """Stratified ten-fold cross-validation of `by_segment(...)`, as in Phua, Sim and Biswas 2011."""
    return trial.run([plan_segments(dataset, trial.seed)])


def leave_one_out(dataset: Dataset, trial: Trial) -> list[Score]:
    """Each sequence in turn is named by a model that learned from all the others."""
    return trial.run([plan_leave_one_out(dataset)])


def plan_segments(dataset: Dataset, seed: int) -> Plan:
    if not dataset.owners:
        raise InputError("segments takes a dataset from by_segment; score others with leave_one_out")
    ((_, labels),) = dataset.sequences
    fold = dealt(labels[:, 0], FOLDS, seed)
    # Each segment is scored under the resident whose it is.
    residents = tuple(dict.fromkeys(dataset.owners))
    truth = np.where(np.array(dataset.owners)[labels] == residents, labels, UNLABELLED)

    def score(name: str, answers: list[NDArray[np.intp]]) -> list[Score]:
        guesses = np.empty_like(truth)
        guesses[np.argsort(fold, kind="stable")] = np.concatenate(answers)
        return [Score(name, dataset.activities, truth, guesses, residents, times=dataset.times, fold=fold + 1)]

    return Plan(_name_segments, dataset, [fold == number for number in np.unique(fold)], score)


def plan_leave_one_out(dataset: Dataset) -> Plan:
    sequences = dataset.sequences
    if len(sequences) < 2:
        raise InputError("leave-one-out tests on each log in turn, so it needs at least two; for one, use forward")
    truth = np.concatenate([sequence.labels for sequence in sequences])
    names = np.array(dataset.sources or range(1, len(sequences) + 1), object)
    fold = names.repeat([len(sequence.labels) for sequence in sequences])

    def score(name: str, answers: list[NDArray[np.intp]]) -> list[Score]:
        final, live = np.concatenate(answers, axis=1)
        return [Score(name, dataset.activities, truth, final, dataset.residents, live, times=dataset.times, fold=fold)]

    return Plan(_name_sequence, dataset, range(len(sequences)), score)


def _name_segments(name: str, seed: int, dataset: Dataset, test: NDArray[np.bool_]) -> NDArray[np.intp]:
    ((rows, labels),) = dataset.sequences
    model = registry.create(name, seed).fit([Labelled(rows[~test], labels[~test])], len(dataset.activities))
    return model.decode(rows[test])


def _name_sequence(name: str, seed: int, dataset: Dataset, number: int) -> NDArray[np.intp]:
    """(2, rows, residents): with hindsight, and live."""
    train = list(dataset.sequences)
    test = train.pop(number).rows
    model = registry.create(name, seed).fit(train, len(dataset.activities))
    return np.stack([model.decode(test), model.filter(test)[0].argmax(axis=2)])
