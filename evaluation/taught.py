"""Labelled homes, lived through by the recognition stage and scored each minute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..adapters.casas import read_logs
from ..adapters.config_file import load_config
from ..adapters.labels_file import read_labels
from ..health.recording import judged_frames
from ..home.activities import CATEGORIES, Category, Label, Span
from ..home.activity_names import category_of
from ..home.beliefs import Hindsight
from ..home.clock import DAY, TICK, cut_at_reviews
from ..home.config import Home
from ..home.events import Events
from ..home.frame import Frame
from ..recognition.learning import fit, is_due
from ..recognition.personal.model import Model
from .protocols.rehearsal import Account, Rehearsal
from .simulator import Scenario, simulate

Teacher = Callable[[Hindsight], Sequence[Label]]  # the labels that become known after a review


@dataclass(frozen=True)
class LabelledHome:
    """Its clocks show UTC. Days count from 0, and row `i` of a grid is the instant `i` minutes after day 0 began."""

    name: str
    home: Home
    events: Events
    labels: Sequence[Label]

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


def labelled_homes(data: Path | None) -> Iterator[LabelledHome]:
    """The ARAS homes, or without `data` two simulated ones."""
    if data is None:
        yield from (LabelledHome.simulated(Scenario(days=20, seed=seed)) for seed in range(2))
        return
    for folder in sorted(data.glob("homes/aras-*")):
        home = load_config(folder / "home.yaml").home
        events = read_logs([folder / "events.txt"], home.zone).events
        yield LabelledHome(folder.name, home, events, read_labels(folder / "labels.csv", home))


def live_through(
    case: LabelledHome,
    first: int,
    last: int,
    model: Model | None = None,
    teacher: Teacher | None = None,
    since: int = 0,
    corrects: bool = False,
) -> Account:
    """Runs the days from `first` up to `last`, with no model before the day `since`.

    What `teacher` says is learned on the daemon's schedule: as labels in bulk, or if it `corrects`, that night.
    """
    rehearsal, labels = Rehearsal(case.home, case.frame.start, case.frame.end), []
    changed_at, fitted_at, fitted_seconds = 0, None, 0.0
    for start, now in cut_at_reviews(case.time(first), case.time(last), case.home.zone):
        hindsight = rehearsal.advance(case.frame.between(start, now), model if now >= case.time(since) else None)
        if teacher and (told := teacher(hindsight)):
            labels, changed_at = [*labels, *told], now
        seconds = sum(label.end - label.start for label in labels)
        due = corrects or is_due(seconds, fitted_seconds, changed_at, fitted_at, now)
        if now % DAY == 0 and seconds > fitted_seconds and due:
            model = fit(case.home, [case.frame.between(case.time(first), now)], labels, model)
            fitted_at, fitted_seconds = now, seconds
    return rehearsal.account


def percent_wrong(said: NDArray[np.object_], truth: NDArray[np.object_]) -> float:
    """Of the minutes, those in which any resident's activity is wrong."""
    return 100 * float((said != truth).any(axis=1).mean())
