"""Whether a family's first labels do harm: one named routine, or corrections alone, beside no labels at all.

The labels are true ones from the first 14 days. The error is the share of later resident-minutes in a wrong category.
"""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kettleon.daemon.replay import replay
from kettleon.daemon.routines import refresh
from kettleon.evaluation.backtest import Predictions
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, TICK
from kettleon.store.database import Store
from kettleon.store.labels import read_labels
from kettleon.store.routines import name_routine, read_discovery, unname_routine

from .figure import Figure
from .labelled_home import LabelledHome, labelled_homes

TAUGHT_DAYS = 14
ROUTINES = 8  # the longest, each named alone
CORRECTIONS = {"a few": (1, 1, 3, 3, 10, 10), "50": (50, 50, 50)}  # how many are made in each trial
SHORTEST_MINUTES = 10


def run(data: Path | None) -> Iterator[Figure]:
    for case in labelled_homes(data):
        unlabelled = case.backtest(0, case.days)
        before = _error(case, unlabelled)
        yield Figure(f"{case.name}: wrong with no labels", before, "%")
        wrong = mistakes(case, unlabelled, TAUGHT_DAYS, SHORTEST_MINUTES)
        corrections = {f"{many} corrections": _drawn(wrong, counts) for many, counts in CORRECTIONS.items()}
        for what, trials in {"a named routine": namings(case), **corrections}.items():
            models = (replace(case, labels=labels).fit(0, TAUGHT_DAYS) for labels in trials)
            after = [_error(case, case.backtest(0, case.days, model, since=TAUGHT_DAYS)) for model in models]
            yield Figure(f"{case.name}: wrong after {what}, mean of {len(after)} trials", float(np.mean(after)), "%")
            yield Figure(f"{case.name}: wrong after {what}, worst trial", max(after), "%")


def namings(case: LabelledHome) -> list[list[Label]]:
    """The labels that naming each routine makes. It is called after what it most often truly was."""
    trials, end = [], case.time(TAUGHT_DAYS)
    with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch, "home.db"), "create") as store:
        replay(store, case.home, case.events.between(0, end), (), (), end)
        refresh(store, end)
        with store.writing() as connection:
            for routine in read_discovery(connection).routines[:ROUTINES]:
                name_routine(connection, case.home, routine.key, "routine")
                labels = read_labels(connection, end + DAY)
                unname_routine(connection, routine.key)
                name = _commonest(case, labels)
                trials.append([label._replace(activity=name) for label in labels])
    return trials


def mistakes(case: LabelledHome, predicted: Predictions, days: int, shortest_minutes: int) -> list[Label]:
    """A correction for each stretch of the first `days` that was put in a wrong category."""
    wrong = (predicted.category != case.true_categories)[case.on_days(0, days)]
    corrections = []
    for resident, own in zip(case.home.residents, wrong.T, strict=True):
        for first, last in np.flatnonzero(np.diff(own, prepend=False, append=False)).reshape(-1, 2).tolist():
            if last - first >= shortest_minutes:
                stretch = Label(resident, "", case.time(0) + first * TICK, case.time(0) + last * TICK)
                corrections.append(stretch._replace(activity=_commonest(case, [stretch])))
    return corrections


def _drawn(labels: list[Label], counts: Sequence[int]) -> list[list[Label]]:
    random = np.random.default_rng(0)
    return [[labels[number] for number in random.permutation(len(labels))[:count]] for count in counts]


def _commonest(case: LabelledHome, labels: list[Label]) -> str:
    minutes = Counter(case.truth[case.grid(labels, [True] * len(labels), False).astype(bool)])
    return minutes.most_common(1)[0][0]


def _error(case: LabelledHome, predicted: Predictions) -> float:
    rows = case.on_days(TAUGHT_DAYS, case.days)
    return 100 * float((predicted.category[rows] != case.true_categories[rows]).mean())
