"""Ticks, taken together for as long as the same channels stay active. With hindsight, that saves most of the work."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions
from .channels import Cues
from .gates import Gates
from .history import History

LONGEST_TICKS = 10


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
    def of(cls, history: History, gates: Gates, changes: NDArray[np.float64], breaks: NDArray[np.bool_]) -> Steps:
        """A step also begins at each tick that `breaks` flags."""
        cues, ticks = history.cues, np.arange(len(history))
        new = differs(cues.active) | differs(history.kinds[:, None]) | differs(history.blind[:, None]) | breaks
        first = np.flatnonzero((ticks - np.maximum.accumulate(ticks * new)) % LONGEST_TICKS == 0)
        lengths = np.diff(first, append=len(history))
        # People change situation only as a step begins, and then stay. A step that merely goes on from the last
        # makes up for the chances to change that were passed over.
        moves = gates.moves(changes, history.kinds[first], cues.at(first))
        table = moves.table[moves.order]
        stays = np.einsum("srkk->srk", table).copy()
        table[~new[first]] *= LONGEST_TICKS
        np.einsum("srkk->srk", table)[:] = stays
        table *= (stays ** (lengths - 1)[:, None, None])[:, :, None]
        counts = (_counted(answers, first, lengths) for answers in cues)
        return cls(first, lengths, Cues(*counts), StepTransitions(table, np.arange(len(first))), history.missed[first])


def _counted(flags: NDArray[np.bool_], first: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.int8]:
    """`np.add.reduceat`, which is slow for so many short runs."""
    counts = flags[first].view(np.int8)
    for later in range(1, lengths.max()):
        steps = np.flatnonzero(lengths > later)
        counts[steps] += flags[first[steps] + later]
    return counts


def differs(rows: NDArray) -> NDArray[np.bool_]:
    """Whether each row is unlike the one before."""
    return np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
