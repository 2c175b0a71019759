"""Measures each day when it ends."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Measure
from ...home.beliefs import Hindsight
from ...home.clock import DAY, TICK, local
from ...home.config import Home
from ..detector import Detector, Finding, Observation


class Habits(Detector):
    def __init__(self, home: Home) -> None:
        self._zone = home.zone
        self._moving = self._seen = 0

    def watch(self, observation: Observation) -> list[Finding]:
        frame = observation.frame
        self._moving += int((frame.rises * frame.trusted).any(axis=1).sum())
        self._seen += int((~frame.blind).sum())
        return []

    def review(self, hindsight: Hindsight) -> Iterator[Finding]:
        if local(hindsight.end, self._zone).hour != 12:
            day = local(hindsight.end - TICK, self._zone).date()
            yield Measure(day, None, "movement", self._moving, min(self._seen * TICK / DAY, 1))
            self._moving = self._seen = 0
