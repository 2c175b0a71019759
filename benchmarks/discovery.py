"""How well discovered routines stand for true activities, when a family names each routine once.

Discovery sees every day and no label. Each routine then takes the name of the activity that it overlaps best in the
first half of the days, and those names are scored on the second half, in steps of five minutes.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kettleon.adapters.casas import read_logs
from kettleon.adapters.config_file import load_config
from kettleon.adapters.labels_file import read_labels
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, tick_after
from kettleon.home.config import Home
from kettleon.home.events import Events
from kettleon.home.frame import Frame
from kettleon.recognition.routines.discovery import METHODS, Method, discover
from kettleon.recognition.routines.room_windows import LENGTH, DistinctWindows
from kettleon.sensors.sampler import Sampler

from .figure import Figure

SEEDS = 5


class DiscoveryCase(NamedTuple):
    name: str
    home: Home
    frame: Frame
    truth: NDArray[np.bool_]  # (activities, steps): whether anyone was doing it


def run(data: Path | None) -> Iterator[Figure]:
    for case in cases(data):
        for name, method in {**METHODS, "one a room": _by_room}.items():
            started = time.process_time()
            scores = np.mean([score(case, method, seed) for seed in range(SEEDS)], axis=0)
            seconds = (time.process_time() - started) / SEEDS
            for what, value, unit in zip(
                ("routines", "named time right", "macro F1"), scores, ("", "%", "%"), strict=True
            ):
                yield Figure(f"{case.name}, {name}: {what}", float(value), unit)
            yield Figure(f"{case.name}, {name}: CPU time", seconds, "s")


def cases(data: Path | None) -> Iterator[DiscoveryCase]:
    simulation = simulate(Scenario(days=28))
    yield _case("simulated", simulation.home, simulation.events, simulation.labels)
    for folder in sorted(data.glob("homes/aras-*")) if data else ():
        home = load_config(folder / "home.yaml").home
        events = read_logs([folder / "events.txt"], home.zone).events
        yield _case(folder.name, home, events, read_labels(folder / "labels.csv", home))


def score(case: DiscoveryCase, method: Method, seed: int) -> tuple[int, float, float]:
    """The number of routines, the percentage of named time that is right, and the F1 averaged over activities."""
    routines = discover(case.home, case.frame, method, seed).routines
    found = np.array([_steps(case.frame, routine.occurrences) for routine in routines])
    half = found.shape[1] // 2
    names = _f1(found[:, None, :half], case.truth[None, :, :half]).argmax(axis=1)
    truth = case.truth[:, half:]
    named = np.array([found[names == activity, half:].any(axis=0) for activity in range(len(truth))])
    return len(routines), 100 * (named & truth).sum() / named.sum(), 100 * _f1(named, truth)[truth.any(axis=1)].mean()


def _by_room(patterns: DistinctWindows, random: np.random.Generator) -> NDArray[np.intp]:
    """The baseline: one group, which `discover` then splits by room."""
    return np.zeros(len(patterns.hour), np.intp)


def _case(name: str, home: Home, events: Events, labels: Sequence[Label]) -> DiscoveryCase:
    frame = Sampler(home).sample(events, (), int(events.time[0] // DAY * DAY), tick_after(events.time[-1]))
    truth = [
        _steps(frame, [(label.start, label.end) for label in labels if label.activity == activity])
        for activity in sorted({label.activity for label in labels})
    ]
    return DiscoveryCase(name, home, frame, np.array(truth))


def _steps(frame: Frame, spans: Iterable[tuple[float, float]]) -> NDArray[np.bool_]:
    """Whether each five minutes of the frame touch one of the spans."""
    touched = np.zeros((frame.end - frame.start) // LENGTH, bool)
    for start, end in spans:
        touched[max(int((start - frame.start) // LENGTH), 0) : -int((frame.start - end) // LENGTH)] = True
    return touched


def _f1(found: NDArray[np.bool_], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    return 2 * (found & truth).sum(axis=-1) / np.maximum(found.sum(axis=-1) + truth.sum(axis=-1), 1)
