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
STARTS = 3  # each one review later, since much depends on the first answers
RUNS = {"chosen": STARTS, "random": 3 * STARTS}  # random questions differ from draw to draw as well


class Family:
    """Answers truly, from the start that `run` picks. With `at_random`, its questions are not the chosen ones."""

    def __init__(self, case: LabelledHome, run: int, at_random: bool) -> None:
        self._case, self._left, self._after = case, QUESTIONS, case.time(run % STARTS / 2)
        self._random = np.random.default_rng(run) if at_random else None

    def __call__(self, hindsight: Hindsight) -> list[Label]:
        asking = self._after < hindsight.end <= self._case.time(ASKING_DAYS)
        questions = self._questions(hindsight)[: self._left] if asking else []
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
        errors.append([_error(case, None)])
        yield Figure(f"{case.name}: wrong with no labels", errors[-1][0], "%")
        for how, count in RUNS.items():
            runs = [_error(case, Family(case, run, how == "random")) for run in range(count)]
            errors[-1].append(float(np.mean(runs)))
            spread = f"{count} runs from {min(runs):.1f} to {max(runs):.1f}"
            yield Figure(f"{case.name}: wrong after {how} questions ({spread})", errors[-1][-1], "%")
    unasked, chosen, random = np.mean(errors, axis=0).tolist()
    yield Figure("error after chosen questions, over random ones'", chosen / random, "", 1, 0.8)
    yield Figure("error after chosen questions, over no labels'", chosen / unasked, "", 1, 0.5)


def _error(case: LabelledHome, family: Family | None) -> float:
    rows = case.on_days(ASKING_DAYS, case.days)
    said = live_through(case, 0, case.days, teacher=family).category
    return 100 * float((said[rows] != case.true_categories[rows]).mean())
