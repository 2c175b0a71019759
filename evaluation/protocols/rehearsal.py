"""Runs the daemon's recognition stage over recorded frames, and writes down what it says of each minute."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ...home.beliefs import Hindsight
from ...home.clock import TICK, next_review
from ...home.config import Home
from ...home.frame import Frame
from ...recognition.personal.model import Model
from ...recognition.stage import Recognition


class Account(NamedTuple):
    """Each is (minutes, residents). All but `live` are with hindsight."""

    live: NDArray[np.object_]
    activity: NDArray[np.object_]
    category: NDArray[np.object_]
    confidence: NDArray[np.float64]


class Rehearsal:
    """`account` has a row for each tick from `start` up to `end`, which is `unknown` until a frame has covered it."""

    def __init__(self, home: Home, start: int, end: int) -> None:
        self._home, self._stage, self._minutes = home, Recognition(home), np.arange(start, end, TICK)
        shape = len(self._minutes), len(home.residents)
        live, activity, category = np.full((3, *shape), Category.UNKNOWN.value, object)
        self.account = Account(live, activity, category, np.zeros(shape))

    def advance(self, frame: Frame, model: Model | None) -> Hindsight:
        """Frames follow one another, and each but the last ends at the next review."""
        beliefs = self._stage.advance(frame, model)
        said = np.array(beliefs.names, object)[beliefs.activity]
        self.account.live[self._rows(frame.start + TICK, frame.end + TICK)] = said[np.isin(frame.ends, self._minutes)]

        at_review = frame.end == next_review(frame.start, self._home.zone)
        hindsight = self._stage.review(model) if at_review else self._stage.hindsight(model)
        _, activity, category, confidence = self.account
        for span in hindsight.spans:
            cells = self._rows(span.start, span.end), list(self._home.residents).index(span.resident)
            activity[cells], category[cells], confidence[cells] = span.activity, span.category, span.confidence
        return hindsight

    def _rows(self, start: float, end: float) -> slice:
        return slice(*np.searchsorted(self._minutes, [start, end]))
