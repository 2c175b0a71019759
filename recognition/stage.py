"""The recognition stage: from frames to what each resident is doing, live and with hindsight."""

from __future__ import annotations

import numpy as np

from ..home.activities import CATEGORIES
from ..home.beliefs import Beliefs, Hindsight
from ..home.clock import HOUR, TICK, next_review
from ..home.config import Home
from ..home.frame import Frame
from .learning import Model
from .spans import to_spans
from .unlabelled import LabelFree, Recollection

REVISED = 15 * HOUR  # how far back a review looks: the half day since the last one, and the end of that one
NAMES = tuple(category.value for category in CATEGORIES)


class Recognition:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._label_free = LabelFree(home)
        self._recent: Frame | None = None

    def advance(self, frame: Frame, model: Model | None) -> Beliefs:
        categories = self._label_free.advance(frame).round(4)
        recent = Frame.join([self._recent, frame]) if self._recent else frame
        self._recent = recent.between(next_review(frame.end - TICK, self._home.zone) - REVISED, frame.end)
        return Beliefs(NAMES, categories.argmax(axis=2), categories.max(axis=2).round(2), categories)

    def hindsight(self, model: Model | None) -> Hindsight:
        assert self._recent
        return self._account(self._recent, self._label_free.recall(self._recent.start))

    def review(self, model: Model | None) -> Hindsight:
        assert self._recent
        return self._account(self._recent, self._label_free.review(self._recent.start))

    def _account(self, frame: Frame, past: Recollection) -> Hindsight:
        chances = np.round(past.categories, 4)
        spans = to_spans(self._home, frame, NAMES, CATEGORIES, chances)
        return Hindsight(frame.start, frame.end, spans, past.edges, past.causes, (), (), past.visitors, past.novel)
