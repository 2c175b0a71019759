"""Runs the daemon's pipeline over recorded events, with no database, and writes down what it says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..daemon.pipeline import Fit, Inputs, Models, Outcome, Pipeline
from ..home.activities import Category
from ..home.alerts import Alert
from ..home.clock import TICK, cut_at_reviews
from ..home.config import Home
from ..home.events import Events
from ..recognition.supervised.model import Model
from ..sensors.wiring import Findings


class Predictions(NamedTuple):
    """Each is (minutes, residents). All but `live` are with hindsight."""

    live: NDArray[np.object_]
    activity: NDArray[np.object_]
    category: NDArray[np.object_]
    confidence: NDArray[np.float64]

    @classmethod
    def of(cls, home: Home, outcomes: Iterable[Outcome], start: int, end: int) -> Predictions:
        """A row for each tick from `start` up to `end`, which is `unknown` where no outcome covers it."""
        minutes, residents = np.arange(start, end, TICK), list(home.residents)
        live, activity, category = np.full((3, len(minutes), len(residents)), Category.UNKNOWN.value, object)
        confidence = np.zeros(live.shape)
        for outcome in outcomes:
            for ticks, beliefs in outcome.beliefs:
                wanted = (ticks >= start) & (ticks < end)
                live[(ticks[wanted] - start) // TICK] = np.array(beliefs.names, object)[beliefs.activity[wanted]]
            for span in (span for hindsight in outcome.hindsights for span in hindsight.spans):
                cells = slice(*np.searchsorted(minutes, [span.start, span.end])), residents.index(span.resident)
                activity[cells], category[cells], confidence[cells] = span.activity, span.category, span.confidence
        return cls(live, activity, category, confidence)


class _FixedModel(NamedTuple):
    """The pipeline's `Models`, where one model was fitted beforehand."""

    model: Model | None

    def plan(self, cutoff: int, last: Fit | None, findings: Findings) -> None:
        return None

    def prepare(self, fit: Fit) -> None:
        pass

    def get(self, fit: Fit) -> Model | None:
        return self.model


def backtest(
    home: Home, events: Events, start: int, end: int, model: Model | None = None, since: int = 0
) -> Iterator[Outcome]:
    """Recognition from the tick `start` to the tick `end`: an outcome for each review, and one for any time left over.

    `model` answers from the tick `since`, so it is taken into use at the review before that.
    """
    pipeline, models = Pipeline(home, start, watchers=lambda _: ()), _FixedModel(model)
    for _, until in cut_at_reviews(start, end, home.zone):
        if until >= since:
            pipeline.use(Fit(since, 0))
        outcome = pipeline.advance(Inputs(events), until, models)
        pipeline.look_back(outcome, models)
        yield _checked(outcome)


def advance(pipeline: Pipeline, inputs: Inputs, until: int, models: Models | None = None) -> Outcome:
    """As `Pipeline.advance`, but a part that fails raises its error."""
    return _checked(pipeline.advance(inputs, until, models))


def alerts_raised(pipeline: Pipeline, events: Events, until: int) -> list[Alert]:
    """Moves the pipeline on. A deep copy of it carries on from the same moment, with other events if you wish."""
    return [change for change in advance(pipeline, Inputs(events), until).alerts if isinstance(change, Alert)]


def _checked(outcome: Outcome) -> Outcome:
    """The daemon carries on without a part that failed, but a score must not."""
    for error in outcome.failures.values():
        raise error
    return outcome
