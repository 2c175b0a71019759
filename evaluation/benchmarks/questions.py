"""How far 50 answers cut the error on later days: to chosen questions, and to as many random ones.

An answer is the basic category that truly held for most of the time asked about. Random questions come at the same
times, and are drawn from the same answerable spans. The error is the share of resident-minutes in a wrong category.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...home.activities import Label, Question
from ...home.beliefs import Hindsight
from ...recognition.questions import PER_REVIEW, answerable, question_about
from ..taught import LabelledHome, labelled_homes, live_through
from .figure import Figure

QUESTIONS = 50
ASKING_DAYS = 14
RANDOM_RUNS = 3


class Family:
    """Answers the first questions truly. With a `seed`, it is asked random questions in place of the chosen ones."""

    def __init__(self, case: LabelledHome, seed: int | None = None) -> None:
        self._case, self._left = case, QUESTIONS
        self._random = None if seed is None else np.random.default_rng(seed)

    def __call__(self, hindsight: Hindsight) -> list[Label]:
        questions = self._questions(hindsight)[: self._left] if hindsight.end <= self._case.time(ASKING_DAYS) else []
        self._left -= len(questions)
        return [self._answer(question) for question in questions]

    def _questions(self, hindsight: Hindsight) -> Sequence[Question]:
        if self._random is None:
            return hindsight.questions
        spans = answerable(hindsight.spans, hindsight.end)
        return [question_about(spans[number]) for number in self._random.permutation(len(spans))[:PER_REVIEW]]

    def _answer(self, question: Question) -> Label:
        case, (resident, _, start, end) = self._case, question
        truth = case.true_categories[case.rows(start, end), list(case.home.residents).index(resident)]
        return Label(resident, str(Counter(truth).most_common(1)[0][0]), start, end)


def run(data: Path | None) -> Iterator[Figure]:
    errors = []
    for case in labelled_homes(data):
        unasked, chosen = _error(case, None), _error(case, Family(case))
        random = [_error(case, Family(case, seed)) for seed in range(RANDOM_RUNS)]
        yield Figure(f"{case.name}: wrong with no labels", unasked, "%")
        yield Figure(f"{case.name}: wrong after chosen questions", chosen, "%")
        runs = f"{RANDOM_RUNS} runs from {min(random):.1f} to {max(random):.1f}"
        yield Figure(f"{case.name}: wrong after random questions ({runs})", float(np.mean(random)), "%")
        errors.append((unasked, chosen, np.mean(random)))
    unasked, chosen, random = np.mean(errors, axis=0).tolist()
    yield Figure("error after chosen questions, over random ones'", chosen / random, "", 1, 0.8)
    yield Figure("error after chosen questions, over no labels'", chosen / unasked, "", 1, 0.5)


def _error(case: LabelledHome, family: Family | None) -> float:
    rows = case.on_days(ASKING_DAYS, case.days)
    said = live_through(case, 0, case.days, teacher=family).category
    return 100 * float((said[rows] != case.true_categories[rows]).mean())
