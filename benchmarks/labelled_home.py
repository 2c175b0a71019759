"""A home with true labels, for backtests that are scored each minute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.adapters.labels_file import read_labels
from kettleon.daemon.pipeline import Fit, Inputs, Pipeline
from kettleon.evaluation.backtest import Predictions, advance, backtest
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import CATEGORIES, Category, Label, Span
from kettleon.home.activity_names import category_of
from kettleon.home.beliefs import Hindsight
from kettleon.home.clock import DAY, TICK
from kettleon.home.config import Home
from kettleon.home.events import Events
from kettleon.home.frame import Frame
from kettleon.recognition.learning import fit, is_due
from kettleon.recognition.supervised.model import Model
from kettleon.rules.detector import Detector, Finding
from kettleon.sensors.recording import judged_frames
from kettleon.sensors.wiring import Findings

from .recorded_home import RecordedHome

Teacher = Callable[[Hindsight], Sequence[Label]]  # the labels that become known after a review


@dataclass(frozen=True)
class LabelledHome:
    """Its clocks show UTC. Days count from 0, and row `i` of a grid is the instant `i` minutes after day 0 began."""

    name: str
    home: Home
    events: Events
    labels: Sequence[Label]

    @classmethod
    def read(cls, folder: Path) -> LabelledHome:
        """From a folder with `home.yaml`, `events.txt` and `labels.csv`."""
        name, home, events = RecordedHome.read(folder)
        return cls(name, home, events, read_labels(folder / "labels.csv", home))

    @classmethod
    def simulated(cls, scenario: Scenario) -> LabelledHome:
        simulation = simulate(scenario)
        return cls(f"simulated home {scenario.seed}", simulation.home, simulation.events, simulation.labels)

    @cached_property
    def frame(self) -> Frame:
        first, last = (int(time // DAY * DAY) for time in self.events.time[[0, -1]])
        return Frame.join(list(judged_frames(self.home, self.events, (), first, last + DAY)))

    @property
    def days(self) -> int:
        return len(self.frame) * TICK // DAY

    @cached_property
    def truth(self) -> NDArray[np.object_]:
        """(minutes, residents): the labels' names."""
        return self.grid(self.labels, [label.activity for label in self.labels], Category.UNKNOWN.value)

    @cached_property
    def true_categories(self) -> NDArray[np.object_]:
        """From the words of the labels' names alone."""
        unseen = np.zeros(len(CATEGORIES))
        return self.grid(self.labels, [category_of(label.activity, unseen) for label in self.labels], Category.UNKNOWN)

    def time(self, day: float) -> int:
        return int(self.frame.start + day * DAY)

    def rows(self, start: float, end: float) -> slice:
        return slice(*(max(-int((self.frame.start - moment) // TICK), 0) for moment in (start, end)))

    def on_days(self, first: int, last: int) -> slice:
        return self.rows(self.time(first), self.time(last))

    def grid(self, spans: Sequence[Label | Span], values: Sequence[object], blank: object) -> NDArray[np.object_]:
        """(minutes, residents): each span's value, later ones over earlier ones."""
        grid = np.full((len(self.frame), len(self.home.residents)), blank, object)
        for span, value in zip(spans, values, strict=True):
            if span.resident:
                grid[self.rows(span.start, span.end), list(self.home.residents).index(span.resident)] = value
        return grid

    def rotated(self, day: int) -> LabelledHome:
        """As if it had begun on `day`, and the days before that had come after its last."""
        cut, length = self.time(day), self.days * DAY
        events = (event._replace(time=event.time + length * (event.time < cut)) for event in self.events.rows())
        kept = (label._replace(start=max(label.start, cut)) for label in self.labels if label.end > cut)
        moved = (
            label._replace(start=label.start + length, end=min(label.end, cut) + length)
            for label in self.labels
            if label.start < cut
        )
        return replace(self, events=Events.of(sorted(events, key=lambda event: event.time)), labels=[*kept, *moved])

    def fit(self, first: float, last: float) -> Model | None:
        """From the labels of the days from `first` up to `last`."""
        return fit(self.home, [self.frame.between(self.time(first), self.time(last))], self.labels, None)

    def backtest(self, first: int, last: int, model: Model | None = None, since: int = 0) -> Predictions:
        """Runs the days from `first` up to `last`, with no model before the day `since`."""
        outcomes = backtest(self.home, self.events, self.time(first), self.time(last), model, self.time(since))
        return Predictions.of(self.home, outcomes, self.frame.start, self.frame.end)

    def backtest_taught(self, teacher: Teacher, corrects: bool = False) -> Predictions:
        """Runs all days. What `teacher` says is learned as labels in bulk are or, if it `corrects`, that night."""
        trainer, start, end = _TaughtModels(self, teacher, corrects), self.frame.start, self.frame.end
        outcome = advance(Pipeline(self.home, start, watchers=lambda _: [trainer]), Inputs(self.events), end, trainer)
        return Predictions.of(self.home, [outcome], start, end)


class _TaughtModels(Detector):
    """The pipeline's `Models`, from the labels that a teacher gives at each review."""

    def __init__(self, case: LabelledHome, teacher: Teacher, corrects: bool) -> None:
        self._case, self._teacher, self._corrects = case, teacher, corrects
        self._labels: list[Label] = []
        self._changed_at = 0
        self._models: dict[Fit | None, Model | None] = {None: None}

    def review(self, hindsight: Hindsight) -> Sequence[Finding]:
        if told := self._teacher(hindsight):
            self._labels, self._changed_at = [*self._labels, *told], hindsight.end
        return ()

    def plan(self, cutoff: int, last: Fit | None, findings: Findings) -> Fit | None:
        fitted_at, fitted_seconds = (last.cutoff, last.labelled_seconds) if last else (None, 0.0)
        seconds = sum(label.end - label.start for label in self._labels)
        due = self._corrects or is_due(seconds, fitted_seconds, self._changed_at, fitted_at, cutoff)
        model = self._models[last]
        if (seconds <= fitted_seconds or not due) and not (model and model.findings != findings):
            return None
        planned, past = Fit(cutoff, seconds, findings), self._case.frame.between(self._case.frame.start, cutoff)
        self._models[planned] = fit(self._case.home, [past], self._labels, model, findings)
        return planned

    def prepare(self, fit: Fit) -> None:
        pass

    def get(self, fit: Fit) -> Model | None:
        return self._models[fit]


def labelled_homes(data: Path | None) -> Iterator[LabelledHome]:
    """The ARAS homes, or without `data` two simulated ones."""
    if data is None:
        yield from (LabelledHome.simulated(Scenario(days=20, seed=seed)) for seed in range(2))
        return
    for folder in sorted(data.glob("homes/aras-*")):
        yield LabelledHome.read(folder)


def percent_wrong(said: NDArray[np.object_], truth: NDArray[np.object_]) -> float:
    """Of the minutes, those in which any resident's activity is wrong."""
    return 100 * float((said != truth).any(axis=1).mean())
