"""What every detector is given, and what it may say."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..home.alerts import Alert, Answer, FaultChange, Measure, PatternDay, Resolution
from ..home.beliefs import Hindsight
from ..occupancy.state import Occupancy

Finding = Alert | Resolution | Measure | PatternDay


@dataclass(frozen=True)
class Observation:
    """One or more ticks. They never straddle a review."""

    occupancy: Occupancy
    faults: Sequence[FaultChange] = ()
    answers: Sequence[Answer] = ()  # those given in this time; each is known from the tick after it
    standing: Sequence[Alert] = ()  # urgent alerts that caregivers have been given, whoever raised them
    live_since: float = math.inf  # until then, a check-in is taken as played


class Detector:
    """Finds the same things however time is cut into observations, and stamps each with the tick that showed it.

    An alert on a topic that is already open, or the resolution of one that is not, is dropped by the pipeline.
    """

    def watch(self, observation: Observation) -> Iterable[Finding]:
        return ()

    def review(self, hindsight: Hindsight) -> Iterable[Finding]:
        """Called at each local noon and midnight, which is `hindsight.end`, after `watch` has seen up to it.

        Only a review may give measures, and the days of patterns.
        """
        return ()
