"""The part of the pipeline that drift depends on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...home.alerts import Answer
from ...home.beliefs import NOBODY, Hindsight
from ...home.clock import next_review
from ...home.config import Home
from ...home.events import Events
from ...recognition.stage import Recognition
from ...rules.detector import Finding
from ...rules.habits import Habits
from .recordings import Observer


class HabitWatcher:
    """A deep copy carries on from the same moment. Without recognition it is far faster, but sees no guests."""

    def __init__(self, home: Home, start: int, budgets: Sequence[float] = (), recognise: bool = True) -> None:
        """One detector for each budget of false alerts, or else one with the home's own."""
        self._observer, self._zone = Observer(home, start), home.zone
        self._recognition = Recognition(home) if recognise else None
        settings = [home.alerts.model_copy(update={"drift_alerts_per_month": budget}) for budget in budgets]
        self.detectors = [Habits(home.model_copy(update={"alerts": each})) for each in settings or [home.alerts]]

    def advance(self, events: Events, until: int, answers: Sequence[Answer] = ()) -> list[list[Finding]]:
        """What each detector found."""
        found: list[list[Finding]] = [[] for _ in self.detectors]
        for observation in self._observer.advance(events, until):
            frame = observation.frame
            observation = replace(observation, answers=[a for a in answers if frame.start <= a.time < frame.end])
            if self._recognition:
                self._recognition.advance(frame, None)
            for findings, detector in zip(found, self.detectors, strict=True):
                findings += detector.watch(observation)
            if next_review(frame.start, self._zone) == frame.end:
                nameless = Hindsight(frame.start, frame.end, (), frame.edges, np.full(len(frame.edges), NOBODY))
                hindsight = self._recognition.review(None) if self._recognition else nameless
                for findings, detector in zip(found, self.detectors, strict=True):
                    findings += detector.review(hindsight)
        return found
