"""Interleaved and concurrent activities: in simulated homes, and among the interrupted tasks of adlmr."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...adapters.casas import read_logs
from ...home.activities import CATEGORIES, Category, Label, Span
from ...home.beliefs import Hindsight
from ...home.clock import DAY, TICK
from ...home.frame import Frame
from ...recognition import learning
from ...recognition.concurrent import broken_off
from ...recognition.models.recogniser import NOT_INVOLVED
from ...recognition.models.registry import create
from ...recognition.stage import Recognition
from ..protocols.datasets import by_event
from ..protocols.forward import frames_of
from ..simulator import Scenario, Simulation, simulate
from .figure import Figure

SEEDS, DAYS, LABELLED_DAYS = (0, 1, 2), 24, 10
FOLDS = 4
LEAST_EVENTS = 5  # a shorter run of one task is taken for a slip, in the labels and the answers alike


def run(data: Path | None) -> Iterator[Figure]:
    homes = [simulate(Scenario(days=DAYS, seed=seed)) for seed in SEEDS]
    for taught, how in ((False, "no labels"), (True, f"{LABELLED_DAYS} labelled days")):
        grids = (_second_activities(home, taught) for home in homes)
        true_main, true_second, main, second = np.concatenate(list(grids), axis=1)
        both_true, both = true_main | true_second, main | second
        tangled = both_true & true_second.any(axis=2, keepdims=True)
        what = f"simulated, {how}:"
        yield Figure(f"{what} activities of tangled minutes found", 100 * both[tangled].mean(), "%")
        yield Figure(f"{what} the same by the main activity alone", 100 * main[tangled].mean(), "%")
        yield Figure(f"{what} second activities that were really going on", 100 * both_true[second].mean(), "%")
    if data:
        yield from _interrupted_tasks(sorted((data / "casas/adlmr").glob("P*.txt")))


def _second_activities(home: Simulation, taught: bool) -> NDArray[np.bool_]:
    """(4, minutes, residents, CATEGORIES) after the labelled days: true main and second activities, then ours."""
    frames, split = frames_of(home.home, home.events, int(home.end)), home.start + LABELLED_DAYS * DAY
    past = Frame.join([frame for frame in frames if frame.end <= split])
    labels = [label for label in home.labels if label.end <= split]
    model = learning.fit(home.home, [past], labels, None) if taught else None
    stage = Recognition(home.home)
    accounts: list[Hindsight] = []
    for frame in frames:
        stage.advance(frame, model if frame.start >= split else None)
        accounts.append(stage.review(model if frame.start >= split else None))

    minutes, residents = np.arange(split, home.end, TICK), list(home.home.residents)
    grids = np.zeros((4, len(minutes), len(residents), len(CATEGORIES)), bool)

    def paint(grid: NDArray[np.bool_], spans: Iterable[Label | Span]) -> None:
        for span in spans:
            rows = slice(*np.searchsorted(minutes, [span.start, span.end]))
            grid[rows, residents.index(span.resident or ""), CATEGORIES.index(Category(span.activity))] = True

    paint(grids[0], home.labels)
    paint(grids[1], home.concurrent)
    for account in accounts:
        grids[2:, minutes >= account.start] = False
        paint(grids[2], account.spans)
        paint(grids[3], account.concurrent)
    return grids


def _interrupted_tasks(paths: Sequence[Path]) -> Iterator[Figure]:
    """A task is interrupted if its resident comes back to it after another. No model sees the pair that it names."""
    logs = [read_logs([path], UTC) for path in paths]
    dataset = by_event(logs)
    true, from_labels, from_answers = set(), set(), set()
    for fold in range(FOLDS):
        train = [sequence for number, sequence in enumerate(dataset.sequences) if number % FOLDS != fold]
        model = create("default").fit(train, len(dataset.activities))
        for number in range(fold, len(logs), FOLDS):
            (rows, labels), time = dataset.sequences[number], logs[number].events.time
            for resident, (own, guessed) in enumerate(zip(labels.T, model.decode(rows).T, strict=True)):
                tasks = [span.activity for span in _spans(time, own)]
                true |= {(number, resident, task) for task in tasks if tasks.count(task) > 1}
                from_labels |= {(number, resident, span.activity) for span in broken_off(_spans(time, own))}
                from_answers |= {(number, resident, span.activity) for span in broken_off(_spans(time, guessed))}
    yield Figure("adlmr: interrupted tasks", len(true), "tasks")
    yield Figure("adlmr: found, given the true main tasks", 100 * len(from_labels & true) / len(true), "%")
    yield Figure("adlmr: found, given the recognised ones", 100 * len(from_answers & true) / len(true), "%")
    yield Figure("adlmr: of those reported, right", 100 * len(from_answers & true) / max(len(from_answers), 1), "%")


def _spans(time: NDArray[np.float64], tasks: NDArray[np.intp]) -> list[Span]:
    """One resident's tasks in order, each from its first event to its last."""
    runs = [list(rows) for _, rows in groupby(np.flatnonzero(tasks != NOT_INVOLVED), tasks.__getitem__)]
    steady = [row for rows in runs if len(rows) >= LEAST_EVENTS for row in rows]
    return [
        Span("", str(task), Category.OTHER, own[0], own[-1], 1.0)
        for task, rows in groupby(steady, tasks.__getitem__)
        for own in [time[list(rows)]]
    ]
