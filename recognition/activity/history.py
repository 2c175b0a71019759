"""What the model keeps of the last day, so that it can think again with hindsight.

Smoothing takes ticks together, as steps, for as long as the same channels stay active. That saves most of the work.
"""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.frame import Edges, Frame, ticks_since
from ..hmm.factorial import StepTransitions, differs, distinct
from ..tracking import SensorWindow
from .channels import Cues
from .transition_constraints import TransitionConstraints

_WHOLE = np.iinfo(np.uint16).max
_LEAST_BELIEF = 1e-7

LONGEST_TICKS = 10  # of a step; `_counted` needs it to be under 16


@dataclass(frozen=True)
class FilterHistory:
    start: int
    edges: Edges
    level: NDArray[np.bool_]  # (ticks, sensors)
    trusted: NDArray[np.bool_]  # (ticks, sensors)
    hold: NDArray[np.float32]  # (ticks, sensors)
    answers: NDArray[np.int8]  # (ticks, cues): 0 not asked, 1 no, 2 yes
    kinds: NDArray[np.intp]  # (ticks,): as `TransitionConstraints.kinds` gave them
    missed: NDArray[np.bool_]  # (ticks, residents)
    blind: NDArray[np.bool_]  # (ticks,)
    roots: NDArray[np.uint16]  # (ticks, residents, states): square roots keep small beliefs in two bytes

    @classmethod
    def of(cls, frame: Frame, cues: Cues, kinds: NDArray, missed: NDArray, beliefs: NDArray) -> FilterHistory:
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
        return ticks_since(self.start, self.edges.time)

    @property
    def believable(self) -> NDArray[np.bool_]:
        """(edges,): its sensor was trusted."""
        return self.trusted[self.edge_ticks, self.edges.sensor]

    @property
    def window(self) -> SensorWindow:
        return SensorWindow(self.start, self.edges, self.level, self.trusted, self.hold)

    def filtered(self, ticks: slice | NDArray[np.intp]) -> NDArray[np.float64]:
        """(ticks, residents, states), as believed at the time. Nothing is quite ruled out."""
        return (self.roots[ticks] / _WHOLE) ** 2 + _LEAST_BELIEF

    def with_cues(self, cues: Cues) -> FilterHistory:
        """`cues` end where it does, and may begin earlier."""
        return replace(self, answers=_answers(cues)[-len(self) :])

    def since(self, moment: int) -> FilterHistory:
        start = min(max(moment, self.start), self.end)
        edge, tick = np.searchsorted(self.edges.time, start), (start - self.start) // TICK
        columns = (getattr(self, name)[tick:] for name in _PER_TICK)
        return FilterHistory(start, self.edges[edge:], *columns)

    def then(self, later: FilterHistory) -> FilterHistory:
        columns = (np.concatenate([getattr(self, name), getattr(later, name)]) for name in _PER_TICK)
        return FilterHistory(self.start, Edges.join([self.edges, later.edges]), *columns)


def _answers(cues: Cues) -> NDArray[np.int8]:
    return np.add(cues.asked, cues.yes, dtype=np.int8)


_PER_TICK = [field.name for field in fields(FilterHistory)[2:]]


class Steps(NamedTuple):
    first: NDArray[np.intp]  # (steps,): the tick at which each begins
    lengths: NDArray[np.intp]  # (steps,)
    cues: Cues  # (steps, cues): how many times each was asked, and said yes
    moves: StepTransitions
    missed: NDArray[np.bool_]  # (steps, residents): nothing of theirs has been used for about a day

    @classmethod
    def tick_by_tick(cls, cues: Cues, moves: StepTransitions, missed: NDArray[np.bool_]) -> Steps:
        return cls(np.arange(len(missed)), np.ones(len(missed), np.intp), cues, moves, missed)

    @classmethod
    def of(
        cls,
        history: FilterHistory,
        constraints: TransitionConstraints,
        changes: NDArray[np.float64],
        breaks: NDArray[np.bool_],
    ) -> Steps:
        """A step also begins at each tick that `breaks` flags."""
        cues, ticks = history.cues, np.arange(len(history))
        new = differs(cues.active) | differs(history.kinds) | differs(history.blind) | breaks
        first = np.flatnonzero((ticks - np.maximum.accumulate(ticks * new)) % LONGEST_TICKS == 0)
        bounds = np.append(first, len(history))
        lengths = bounds[1:] - first
        # People change state only as a step begins, and then stay. A step that merely goes on from the last
        # makes up for the chances to change that were passed over.
        moves = constraints.moves(changes, history.kinds[first], cues.at(first))
        unlike, order = distinct(np.array([moves.order, new[first], lengths]).T)
        table = moves.table[moves.order[unlike]]
        stays = np.einsum("srkk->srk", table).copy()
        table[~new[first[unlike]]] *= LONGEST_TICKS
        np.einsum("srkk->srk", table)[:] = stays
        table *= (stays ** (lengths[unlike] - 1)[:, None, None])[:, :, None]
        return cls(first, lengths, _counted(cues, bounds), StepTransitions(table, order), history.missed[first])


def _counted(cues: Cues, bounds: NDArray[np.intp]) -> Cues:
    """`np.add.reduceat`, which is slow for so many short runs. The totals may wrap round; their differences hold.

    No step has 16 ticks, so one byte counts both.
    """
    totals = np.zeros((cues.yes.shape[1], len(cues.yes) + 1), np.uint8)
    np.add.accumulate((cues.asked + np.uint8(16) * cues.yes).T, axis=1, dtype=np.uint8, out=totals[:, 1:])
    at_bounds = totals.T[bounds]
    counts = np.subtract(at_bounds[1:], at_bounds[:-1], order="C")
    return Cues((counts & 15).view(np.int8), (counts >> 4).view(np.int8))
