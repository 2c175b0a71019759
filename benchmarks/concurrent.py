"""Interleaved and concurrent activities, by the rules and by epSICAR: in simulated homes and in adlmr."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.adapters.casas import read_logs
from kettleon.evaluation.backtest import backtest
from kettleon.evaluation.datasets import by_event, by_tick, frames_of
from kettleon.evaluation.simulator import Scenario, Simulation, simulate
from kettleon.home.activities import CATEGORIES, Category, Label, Span
from kettleon.home.clock import DAY, TICK
from kettleon.home.frame import Frame
from kettleon.recognition import learning
from kettleon.recognition.concurrent import RESUMABLE, broken_off
from kettleon.recognition.models.epsicar.model import EpSicar
from kettleon.recognition.models.recogniser import NOT_INVOLVED, UNLABELLED, Labelled
from kettleon.recognition.models.registry import create

from .figure import Figure

SEEDS, DAYS, LABELLED_DAYS = (0, 1, 2), 24, 10
FOLDS = 4
LEAST_EVENTS = 5  # a shorter run of one task is taken for a slip, in the labels and the answers alike
SECONDARY = {*RESUMABLE, Category.MEDICATION} - {Category.OTHER}  # what the rules can report, and so epSICAR may


def run(data: Path | None) -> Iterator[Figure]:
    homes = [simulate(Scenario(days=DAYS, seed=seed)) for seed in SEEDS]
    trials = [_SimulatedTrial(home) for home in homes]
    true_main, true_second = np.concatenate([trial.truth() for trial in trials], axis=1)
    both_true = true_main | true_second
    tangled = both_true & true_second.any(axis=2, keepdims=True)
    for how, grids in (
        ("rules, no labels", (trial.by_rules(taught=False) for trial in trials)),
        (f"rules, {LABELLED_DAYS} labelled days", (trial.by_rules(taught=True) for trial in trials)),
        (f"epsicar, {LABELLED_DAYS} labelled days", (trial.by_epsicar() for trial in trials)),
    ):
        main, second = np.concatenate(list(grids), axis=1)
        what = f"simulated, {how}:"
        yield Figure(f"{what} activities of tangled minutes found", 100 * (main | second)[tangled].mean(), "%")
        yield Figure(f"{what} the same by the main activity alone", 100 * main[tangled].mean(), "%")
        yield Figure(f"{what} second activities that were really going on", 100 * both_true[second].mean(), "%")
    if data:
        yield from _interrupted_tasks(sorted((data / "casas/adlmr").glob("P*.txt")))


class _SimulatedTrial:
    """Each hindsight is (2, minutes, residents, CATEGORIES) after the labelled days: main and second activities."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._home = simulation, simulation.home
        self._frames = frames_of(self._home, simulation.events, int(simulation.end))
        self._split = simulation.start + LABELLED_DAYS * DAY
        self._labels = [label for label in simulation.labels if label.end <= self._split]
        self._minutes = np.arange(self._split, simulation.end, TICK)

    def truth(self) -> NDArray[np.bool_]:
        return self._painted(self._simulation.labels, self._simulation.concurrent)

    def by_rules(self, taught: bool) -> NDArray[np.bool_]:
        past = Frame.join([frame for frame in self._frames if frame.end <= self._split])
        model = learning.fit(self._home, [past], self._labels, None) if taught else None
        grids, start, end = self._painted((), ()), self._frames[0].start, self._frames[-1].end
        for outcome in backtest(self._home, self._simulation.events, start, end, model, int(self._split) + TICK):
            (hindsight,) = outcome.hindsights
            revised = self._minutes >= hindsight.start
            grids[:, revised] = self._painted(hindsight.spans, hindsight.concurrent)[:, revised]
        return grids

    def by_epsicar(self) -> NDArray[np.bool_]:
        frame = Frame.join(self._frames)
        dataset = by_tick(self._home, [frame], self._labels)
        ((rows, labels),) = dataset.sequences
        past, scored = frame.ends < self._split, np.isin(frame.ends, self._minutes)
        model = EpSicar().fit([Labelled(rows[past], labels[past])], len(dataset.activities))
        answers = np.stack([model.decode(rows[scored]), model.second_activities(rows[scored])])
        grids = np.array(dataset.activities)[answers][..., None] == np.array(CATEGORIES)
        grids[1] &= (answers[1] != UNLABELLED)[..., None] & np.isin(CATEGORIES, list(SECONDARY))
        return grids

    def _painted(self, main: Iterable[Label | Span], second: Iterable[Label | Span]) -> NDArray[np.bool_]:
        residents = list(self._home.residents)
        grids = np.zeros((2, len(self._minutes), len(residents), len(CATEGORIES)), bool)
        for grid, spans in zip(grids, (main, second), strict=True):
            for span in spans:
                rows = slice(*np.searchsorted(self._minutes, [span.start, span.end]))
                grid[rows, residents.index(span.resident or ""), CATEGORIES.index(Category(span.activity))] = True
        return grids


def _interrupted_tasks(paths: Sequence[Path]) -> Iterator[Figure]:
    """A task is interrupted if its resident comes back to it after another. No model sees the pair that it names."""
    logs = [read_logs([path], UTC) for path in paths]
    dataset = by_event(logs)
    true, reported = set(), defaultdict(set)
    for fold in range(FOLDS):
        train = [sequence for number, sequence in enumerate(dataset.sequences) if number % FOLDS != fold]
        default = create("default").fit(train, len(dataset.activities))
        epsicar = EpSicar().fit(train, len(dataset.activities))
        for number in range(fold, len(logs), FOLDS):
            (rows, labels), time = dataset.sequences[number], logs[number].events.time
            mains = {"the true": labels, "default's": default.decode(rows), "epsicar's": epsicar.decode(rows)}
            for resident, second in enumerate(epsicar.second_activities(rows).T):
                tasks = [span.activity for span in _spans(time, labels[:, resident])]
                true |= {(number, resident, task) for task in tasks if tasks.count(task) > 1}
                for whose, main in mains.items():
                    left = broken_off(_spans(time, main[:, resident]))
                    reported[f"rules on {whose} tasks"] |= {(number, resident, span.activity) for span in left}
                reported["epsicar"] |= {(number, resident, str(task)) for task in second[second != UNLABELLED]}
    yield Figure("adlmr: interrupted tasks", len(true), "tasks")
    for how, found in reported.items():
        yield Figure(f"adlmr, {how}: found", len(found & true), "tasks")
        yield Figure(f"adlmr, {how}: reported wrongly", len(found - true), "tasks")


def _spans(time: NDArray[np.float64], tasks: NDArray[np.intp]) -> list[Span]:
    """One resident's tasks in order, each from its first event to its last."""
    runs = [list(rows) for _, rows in groupby(np.flatnonzero(tasks != NOT_INVOLVED), tasks.__getitem__)]
    steady = [row for rows in runs if len(rows) >= LEAST_EVENTS for row in rows]
    return [
        Span("", str(task), Category.OTHER, own[0], own[-1], 1.0)
        for task, rows in groupby(steady, tasks.__getitem__)
        for own in [time[list(rows)]]
    ]
