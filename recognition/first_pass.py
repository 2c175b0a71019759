"""Imputes lost edges and runs the label-free model. A taught model is a second pass over this, in use and training."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, TICK, next_review
from ..home.config import Home
from ..home.frame import Frame
from ..occupancy.state import Occupancy
from ..sensors.imputation import Imputer
from ..sensors.roles import Roles
from .activity import LabelFree, SmoothedBeliefs
from .occupancy_evidence import OccupancyEvidence
from .supervised.context_features import REACH, Scene

REVISED = 15 * HOUR  # the half day since the last review, and the end of that review's time, which had no future yet


def revised_from(now: int, zone: tzinfo) -> int:
    """Where the account given at the tick `now` starts. It stays put up to and including the next review."""
    return next_review(now - TICK, zone) - REVISED


class FirstPass:
    def __init__(self, home: Home) -> None:
        self._zone, self._roles = home.zone, Roles(home)
        self._imputer = Imputer(home)
        self._label_free = LabelFree(home)
        self._recent: list[Frame] = []  # the time still open to revision, and `REACH` before it, as one frame
        self._evidence: list[OccupancyEvidence] = []  # of the same ticks

    def advance(self, occupancy: Occupancy) -> Scene:
        """The end of each tick, live. Frames follow one another, and none runs past a review."""
        frame, evidence = occupancy.frame, OccupancyEvidence.of(occupancy, self._roles)
        since = revised_from(frame.end, self._zone) - REACH
        recent = Frame.join([part.between(since, frame.end) for part in (*self._recent, frame)])
        kept = OccupancyEvidence.join([*self._evidence, evidence]).at(slice(-len(recent), None))
        self._recent, self._evidence = [recent], [kept]
        self._imputer.note(frame)
        around = self._imputer.mend(recent, hindsight=False).between(frame.start - REACH, frame.end)
        beliefs = self._label_free.advance(evidence.telling(around.between(frame.start, frame.end)), evidence)
        return Scene(around, kept.at(slice(-len(around), None)), len(around) - len(frame) + 1, beliefs, hindsight=False)

    def rooms(self, categories: NDArray[np.intp]) -> tuple[str | None, ...]:
        """As `LabelFree.rooms`."""
        return self._label_free.rooms(categories)

    def recall(self) -> tuple[Scene, SmoothedBeliefs]:
        """The start of each tick that is still open to revision, with hindsight. Changes nothing."""
        return self._look_back(self._label_free.recall)

    def review(self) -> tuple[Scene, SmoothedBeliefs]:
        """Recalls, and adapts to the home. Call at each local noon and midnight."""
        self._imputer.learn(self._recent[0].end)
        return self._look_back(self._label_free.review)

    def _look_back(self, recall: Callable[[int, Frame | None], SmoothedBeliefs]) -> tuple[Scene, SmoothedBeliefs]:
        recent = self._imputer.mend(self._recent[0], hindsight=True)
        start = max(revised_from(recent.end, self._zone), recent.start)
        past = recall(start, self._evidence[0].telling(recent) if self._imputer.is_needed else None)
        first = (start - recent.start) // TICK
        return Scene(recent, self._evidence[0], first, past.categories, hindsight=True), past
