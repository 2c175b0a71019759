"""Imputes lost edges and runs the label-free model. A taught model is a second pass over this, in use and training."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo

from ..home.clock import HOUR, TICK, next_review
from ..home.config import Home
from ..home.frame import Frame
from ..sensors.imputation import Imputer
from .activity import LabelFree, Recollection
from .supervised.context_features import REACH, Scene

REVISED = 15 * HOUR  # the half day since the last review, and the end of that review's time, which had no future yet


def revised_from(now: int, zone: tzinfo) -> int:
    """Where the account given at the tick `now` starts. It stays put up to and including the next review."""
    return next_review(now - TICK, zone) - REVISED


class FirstPass:
    def __init__(self, home: Home) -> None:
        self._zone = home.zone
        self._imputer = Imputer(home)
        self._label_free = LabelFree(home)
        self._recent: list[Frame] = []  # the time still open to revision, and `REACH` before it, as one frame

    def advance(self, frame: Frame) -> Scene:
        """The end of each tick, live. Frames follow one another, and none runs past a review."""
        recent = Frame.join([*self._recent, frame]).between(revised_from(frame.end, self._zone) - REACH, frame.end)
        self._recent = [recent]
        self._imputer.note(frame)
        around = self._imputer.mend(recent, hindsight=False).between(frame.start - REACH, frame.end)
        beliefs = self._label_free.advance(around.between(frame.start, frame.end))
        return Scene(around, len(around) - len(frame) + 1, beliefs, hindsight=False)

    def recall(self) -> tuple[Scene, Recollection]:
        """The start of each tick that is still open to revision, with hindsight. Changes nothing."""
        return self._look_back(self._label_free.recall)

    def review(self) -> tuple[Scene, Recollection]:
        """Recalls, and adapts to the home. Call at each local noon and midnight."""
        self._imputer.learn(self._recent[0].end)
        return self._look_back(self._label_free.review)

    def _look_back(self, recall: Callable[[int, Frame | None], Recollection]) -> tuple[Scene, Recollection]:
        recent = self._imputer.mend(self._recent[0], hindsight=True)
        start = max(revised_from(recent.end, self._zone), recent.start)
        past = recall(start, recent if self._imputer.is_needed else None)
        return Scene(recent, (start - recent.start) // TICK, past.categories, hindsight=True), past
