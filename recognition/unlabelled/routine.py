"""Transitions: how long each situation lasts, and what follows it, for each resident at each hour of the day.

Going out and coming home are gated: they happen in the ticks in which an outer door is used.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from .doors import HOURS
from .layout import Layout
from .situations import Manner, Situation
from .tally import Tally


def _by_hour(values) -> NDArray[np.float64]:
    return np.exp(
        np.interp(np.arange(HOURS) + 0.5, np.arange(len(values)) * HOURS / len(values), np.log(values), period=HOURS)
    )


# at 0, 3, 6 ... 21 o'clock
BEDTIME = (2, 6, 2, 0.1, 0.03, 0.03, 0.02, 0.1)
SLEEP_MINUTES = (200, 300, 150, 60, 40, 40, 40, 80)
DAYTIME = (0.5, 0.15, 0.4, 1, 1, 1, 1, 1)
MEALTIME = (0.2, 0.1, 0.5, 1, 1, 0.7, 1.5, 0.6)
OUTING = (0.2, 0.05, 0.5, 2, 1.5, 1.5, 1, 0.5)
MINUTES = {
    Manner.OFF_THE_MAT: 40, Manner.SEATED: 20, Manner.SETTLED: 10, Manner.BUSY: 5, Manner.WALKING: 1.5,
    Manner.STILL: 20, Manner.ERRAND: 45, Manner.TRIP: 480,
}  # fmt: skip
APPEAL = {
    Manner.SEATED: 1,
    Manner.SETTLED: 0.5,
    Manner.WALKING: 3,
    Manner.STILL: 0.1,
    Manner.ERRAND: 0.1,
    Manner.TRIP: 0.1,
}
OWN_MINUTES = {Category.DRESSING: 2.5, Category.MEDICATION: 1.5, Category.COOKING: 10}
OWN_APPEAL = {Category.DRESSING: 0.5, Category.MEDICATION: 0.3, Category.COOKING: 0.5, Category.BATHROOM: 1}
NOT_THEIRS = 0.05
ROLLS_OFF = 0.002
DOOR_ODDS = (300, 300)
RETURNS_UNSEEN = 0.001
PRIOR_MOVES = (5, 3, 5)
REACH = 4
MEMORY_MOVES = 200
NEARBY_HOURS = np.array([[max(0, 1 - min(abs(a - b), HOURS - abs(a - b)) / 3) for a in range(24)] for b in range(24)])


class Routine:
    def __init__(self, layout: Layout) -> None:
        self._out = ~layout.at_home[0, :, 0]
        self._usual = np.stack([_usual(*own) for own in zip(layout.home.residents, layout.situations, strict=True)], 1)
        self._follows = Tally(np.ones(self._usual.shape[1:]), PRIOR_MOVES[0], MEMORY_MOVES, REACH)
        self._begins = Tally(np.ones(self._usual.shape[:3]), PRIOR_MOVES[1], MEMORY_MOVES, REACH)
        self._ends = Tally(np.ones(self._usual.shape[:3]), PRIOR_MOVES[2], MEMORY_MOVES, REACH)

    def learn(
        self, moves, kinds: NDArray[np.intp], filtered: NDArray[np.float64], smoothed: NDArray[np.float64], was
    ) -> None:
        flows, spent = np.zeros_like(self._usual), np.zeros(self._usual.shape[:3])
        for kind in set(kinds.tolist()):
            rows = np.flatnonzero(kinds == kind)
            before, move = filtered[rows].swapaxes(0, 1), moves[kind]
            gain = smoothed[rows].swapaxes(0, 1) / (before @ move)
            flows[kind % HOURS] += move * (before.swapaxes(1, 2) @ gain)
            spent[kind % HOURS] += was[rows].sum(axis=0)
        flows *= self._usual > 0
        usual = spent[..., None] * self._usual
        self._follows.add(flows.sum(axis=0), usual.sum(axis=0))
        usual *= self._follows.rate
        for tally, axis in ((self._begins, 2), (self._ends, 3)):
            tally.add(*(np.tensordot(NEARBY_HOURS, counts.sum(axis=axis), 1) for counts in (flows, usual)))

    def moves(self) -> NDArray[np.float64]:
        """(doors * HOURS, residents, situation before, situation after)"""
        out = self._out
        free = self._usual * self._follows.rate * self._begins.rate[:, :, None] * self._ends.rate[..., None]
        free /= np.maximum(free.sum(axis=3, keepdims=True) / 0.9, 1)
        free += np.eye(len(out)) * (1 - free.sum(axis=3, keepdims=True))
        gates = [
            np.where(np.outer(~out, out), leave, np.where(np.outer(out, ~out), arrive, 1))
            for leave in (0, DOOR_ODDS[0])
            for arrive in (RETURNS_UNSEEN, DOOR_ODDS[1])
        ]
        return np.concatenate([*(free * gate for gate in gates), free])


def _usual(resident: str, situations: Sequence[Situation]) -> NDArray[np.float64]:
    """(HOURS, before, after): the chance a tick of each change."""
    asleep, out = np.array([(situation.asleep, situation.out) for situation in situations]).T
    appeal = np.array([_appeal(resident, situation) for situation in situations]).T
    follows = appeal[:, None] * ~(np.outer(out | asleep, out) | np.outer(asleep, asleep) | np.eye(len(out), dtype=bool))
    minutes = np.array([_minutes(situation) for situation in situations]).T
    usual = follows / follows.sum(axis=2, keepdims=True) / minutes[..., None]
    on_mat, off_mat = (
        np.array([s.manner is manner for s in situations]) for manner in (Manner.ASLEEP, Manner.OFF_THE_MAT)
    )
    usual[:, np.outer(on_mat, off_mat)] = (ROLLS_OFF * _by_hour(SLEEP_MINUTES) / 200)[:, None]
    usual[:, np.outer(off_mat, on_mat)] = 1 / MINUTES[Manner.OFF_THE_MAT] / on_mat.sum()
    return usual


def _minutes(situation: Situation) -> NDArray[np.float64]:
    if situation.asleep:
        return _by_hour(SLEEP_MINUTES)
    return np.full(HOURS, OWN_MINUTES.get(situation.category) or MINUTES[situation.manner], np.float64)


def _appeal(resident: str, after: Situation) -> NDArray[np.float64]:
    if after.asleep:
        return _by_hour(BEDTIME) * (1 if after.manner is Manner.ASLEEP else 0.01)
    if after.category in (Category.COOKING, Category.EATING):
        rhythm = MEALTIME
    elif after.out:
        rhythm = OUTING
    else:
        rhythm = (1,) if after.category is Category.BATHROOM or after.manner is Manner.WALKING else DAYTIME
    appeal = OWN_APPEAL.get(after.category) or APPEAL[after.manner]
    return _by_hour(rhythm) * appeal * (1 if after.owner in (resident, None) else NOT_THEIRS)
