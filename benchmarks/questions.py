"""How far 50 answers cut the error on later days: to chosen questions, and to as many random ones.

An answer is the basic category that truly held for most of the time asked about. Random questions come at the same
times, and are drawn from the same answerable spans. The error is the share of resident-minutes in a wrong category.

The rule that chooses was set on the error of the last days. So each recording is also begun on two later days, with
its first days moved to the end, which scores other days. Only those runs count toward the floor.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from kettleon.home.activities import Label, Question
from kettleon.home.beliefs import Hindsight
from kettleon.recognition.questions import PER_REVIEW, answerable, question_about

from .figure import Figure
from .labelled_home import LabelledHome, labelled_homes

QUESTIONS = 50
ASKING_DAYS = 14
LEARNING_DAYS = (3, 8, ASKING_DAYS)  # answers are handed in after so many days; a fit each night would take far longer
FIRST_DAYS = (0, 7, 14)
STARTS = 3  # each one review later, since much depends on the first answers
RUNS = {"chosen": STARTS, "random": 2 * STARTS}  # random questions differ from draw to draw as well


class Family:
    """Answers truly, from the start that `run` picks. With `at_random`, its questions are not the chosen ones."""

    def __init__(self, case: LabelledHome, run: int, at_random: bool) -> None:
        self._case, self._left, self._after = case, QUESTIONS, case.time(run % STARTS / 2)
        self._random = np.random.default_rng(run) if at_random else None
        self._answers: list[Label] = []

    def __call__(self, hindsight: Hindsight) -> list[Label]:
        questions = self._questions(hindsight)[: self._left] if hindsight.end > self._after else []
        self._left -= len(questions)
        self._answers += map(self._answer, questions)
        if hindsight.end not in map(self._case.time, LEARNING_DAYS):
            return []
        answers, self._answers = self._answers, []
        return answers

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
    held_out = []
    for recorded in labelled_homes(data):
        for first in FIRST_DAYS:
            case, what = recorded.rotated(first), f"{recorded.name} from day {first + 1}"
            errors = [_error(case, None)]
            yield Figure(f"{what}: wrong with no labels", errors[0], "%")
            for how, count in RUNS.items():
                runs = [_error(case, Family(case, run, how == "random")) for run in range(count)]
                errors.append(float(np.mean(runs)))
                spread = f"{count} runs from {min(runs):.1f} to {max(runs):.1f}"
                yield Figure(f"{what}: wrong after {how} questions ({spread})", errors[-1], "%")
            if first:
                held_out.append(errors)
    unasked, chosen, random = np.mean(held_out, axis=0).tolist()
    yield Figure("error after chosen questions, over random ones'", chosen / random, "", 1, 0.8)
    yield Figure("error after chosen questions, over no labels'", chosen / unasked, "", 1, 0.5)


def _error(case: LabelledHome, family: Family | None) -> float:
    rows = case.on_days(ASKING_DAYS, case.days)
    said = (case.backtest_taught(family, corrects=True) if family else case.backtest(0, case.days)).category
    return 100 * float((said[rows] != case.true_categories[rows]).mean())
