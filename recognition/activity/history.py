"""What the model keeps of the last day, so that it can think again with hindsight."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.frame import Edges, Frame
from ..tracking import SensorWindow
from .channels import Cues

_WHOLE = np.iinfo(np.uint16).max
_LEAST_BELIEF = 1e-7


@dataclass(frozen=True)
class History:
    start: int
    edges: Edges
    level: NDArray[np.bool_]  # (ticks, sensors)
    trusted: NDArray[np.bool_]  # (ticks, sensors)
    hold: NDArray[np.float32]  # (ticks, sensors)
    answers: NDArray[np.int8]  # (ticks, cues): 0 not asked, 1 no, 2 yes
    kinds: NDArray[np.intp]  # (ticks,): as `Gates.kinds` gave them
    missed: NDArray[np.bool_]  # (ticks, residents)
    blind: NDArray[np.bool_]  # (ticks,)
    roots: NDArray[np.uint16]  # (ticks, residents, situations): square roots keep small beliefs in two bytes

    @classmethod
    def of(cls, frame: Frame, cues: Cues, kinds: NDArray, missed: NDArray, beliefs: NDArray) -> History:
        roots = (np.sqrt(beliefs) * _WHOLE + 0.5).astype(np.uint16)
        sensed = frame.edges, frame.level, frame.trusted, frame.hold
        return cls(frame.start, *sensed, _answers(cues), kinds, missed, frame.blind, roots)

    def __len__(self) -> int:
        return len(self.blind)

    @property
    def end(self) -> int:
        return self.start + len(self) * TICK

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.answers > 0, self.answers > 1)

    @cached_property
    def edge_ticks(self) -> NDArray[np.intp]:
        return ((self.edges.time - self.start) // TICK).astype(np.intp)

    @property
    def believable(self) -> NDArray[np.bool_]:
        """(edges,): its sensor was trusted."""
        return self.trusted[self.edge_ticks, self.edges.sensor]

    @property
    def window(self) -> SensorWindow:
        return SensorWindow(self.start, self.edges, self.level, self.trusted, self.hold)

    def filtered(self, ticks: slice | NDArray[np.intp]) -> NDArray[np.float64]:
        """(ticks, residents, situations), as believed at the time. Nothing is quite ruled out."""
        return (self.roots[ticks] / _WHOLE) ** 2 + _LEAST_BELIEF

    def with_cues(self, cues: Cues) -> History:
        """`cues` end where it does, and may begin earlier."""
        return replace(self, answers=_answers(cues)[-len(self) :])

    def since(self, moment: int) -> History:
        start = min(max(moment, self.start), self.end)
        edge, tick = np.searchsorted(self.edges.time, start), (start - self.start) // TICK
        columns = (getattr(self, name)[tick:] for name in _PER_TICK)
        return History(start, self.edges[edge:], *columns)

    def then(self, later: History) -> History:
        columns = (np.concatenate([getattr(self, name), getattr(later, name)]) for name in _PER_TICK)
        return History(self.start, Edges.join([self.edges, later.edges]), *columns)


def _answers(cues: Cues) -> NDArray[np.int8]:
    return cues.asked.astype(np.int8) + cues.yes


_PER_TICK = [field.name for field in fields(History)[2:]]
