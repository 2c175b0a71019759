"""Transitions: how long each situation lasts, and what follows it, for each resident at each hour of the day.

Going out and coming home are gated: they happen in the ticks in which an outer door is used.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from .situations import Manner, Situation
from .tally import Tally

HOURS = 24


class Door(IntEnum):
    SHUT = 0
    USED = 1
    UNSEEN = 2  # there is no trusted sensor on it


def _by_hour(*points: tuple[float, float]) -> NDArray[np.float64]:
    hours, values = zip(*points, strict=True)
    return np.exp(np.interp(np.arange(HOURS) + 0.5, hours, np.log(values), period=HOURS))


BEDTIME = _by_hour((0, 3), (4, 6), (7, 1), (10, 0.05), (14, 0.05), (19, 0.02), (21, 0.2), (23, 1.5))
SLEEP_MINUTES = _by_hour((0, 300), (4, 300), (7, 90), (10, 50), (19, 40), (22, 150))
DAYTIME = _by_hour((0, 0.4), (3, 0.1), (5, 0.2), (7, 1), (22, 1))
MEALTIME = _by_hour((0, 0.2), (4, 0.1), (8, 1.5), (10.5, 0.6), (13, 1.5), (15.5, 0.6), (18.5, 1.5), (22, 0.4))
MINUTES = {
    Manner.OFF_THE_MAT: 30, Manner.SEATED: 20, Manner.SETTLED: 12, Manner.BUSY: 5, Manner.WALKING: 1.5,
    Manner.STILL: 60, Manner.ERRAND: 30, Manner.TRIP: 480,
}  # fmt: skip
APPEAL = {Manner.OFF_THE_MAT: 0, Manner.WALKING: 2, Manner.STILL: 0.1, Manner.ERRAND: 0.1, Manner.TRIP: 0.1}
BRIEF = {Category.DRESSING: 2.5, Category.MEDICATION: 1.5}
NOT_THEIRS = 0.05
LEAVES_BY_DOOR = 0.3
RETURNS_BY_DOOR = 0.5
RETURNS_UNSEEN = 1e-5
PRIOR_VISITS = 10
MEMORY_VISITS = 300
NEARBY_HOURS = np.array([[max(0, 1 - min(abs(a - b), HOURS - abs(a - b)) / 2) for a in range(24)] for b in range(24)])


class Routine:
    def __init__(self, residents: Sequence[str], situations: Sequence[Sequence[Situation]]) -> None:
        self._out = np.array([situation.out for situation in situations[0]])
        minutes = np.array([[_minutes(situation) for situation in own] for own in situations]).transpose(2, 0, 1)
        follows = np.array([
            [[_appeal(resident, before, after) for after in own] for before in own]
            for resident, own in zip(residents, situations, strict=True)
        ]).transpose(3, 0, 1, 2)  # fmt: skip
        self._ends = Tally(1 / minutes, PRIOR_VISITS * minutes, 3000)
        self._follows = Tally(follows / follows.sum(axis=3, keepdims=True), 3 * PRIOR_VISITS, MEMORY_VISITS)
        self.moves = self._moves()

    def learn(self, hours: NDArray[np.intp], beliefs: NDArray[np.float64]) -> None:
        """Belief that leaves one situation from one tick to the next is shared among those that gain."""
        change = np.diff(beliefs, axis=0)
        lost, gained = np.maximum(-change, 0), np.maximum(change, 0)
        gained /= gained.sum(axis=2, keepdims=True) + 1e-12
        flows, spent = np.zeros_like(self._follows.rate), np.zeros_like(self._ends.rate)
        for hour in np.unique(hours[1:]):
            rows = hours[1:] == hour
            flows[hour] = lost[rows].transpose(1, 2, 0) @ gained[rows].swapaxes(0, 1)
            spent[hour] = beliefs[:-1][rows].sum(axis=0)
        flows, spent = np.tensordot(NEARBY_HOURS, flows, 1), np.tensordot(NEARBY_HOURS, spent, 1)
        self._ends.add(flows.sum(axis=3), spent)
        flows *= self._follows.rate > 0
        self._follows.add(flows, flows.sum(axis=3, keepdims=True))
        self.moves = self._moves()

    def _moves(self) -> NDArray[np.float64]:
        """(Door * HOURS, residents, situation before, situation after)"""
        out, same = self._out, np.eye(len(self._out))
        free = self._ends.rate[..., None] * self._follows.rate
        leaving, returning = free * np.outer(~out, out), free * np.outer(out, ~out)
        indoors = free - leaving - returning
        shut = indoors + RETURNS_UNSEEN * _normalised(returning)
        used = (1 - LEAVES_BY_DOOR) * indoors + LEAVES_BY_DOOR * _normalised(leaving)
        used += RETURNS_BY_DOOR * _normalised(returning)
        moves = np.concatenate([shut, used, free])
        return moves + same * (1 - moves.sum(axis=3, keepdims=True))


def _normalised(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return rows / (rows.sum(axis=-1, keepdims=True) + 1e-300)


def _minutes(situation: Situation) -> NDArray[np.float64]:
    if situation.manner is Manner.ASLEEP:
        return SLEEP_MINUTES
    return np.full(HOURS, BRIEF.get(situation.category) or MINUTES[situation.manner], np.float64)


def _appeal(resident: str, before: Situation, after: Situation) -> NDArray[np.float64]:
    """How readily, at each hour, one situation gives way to another."""
    if before is after or (before.out and after.out) or (before.asleep and after.out):
        return np.zeros(HOURS)
    if before.asleep and after.asleep:
        return BEDTIME * (2 if after.manner is Manner.ASLEEP else 0.2)
    if after.manner is Manner.ASLEEP:
        return BEDTIME
    if after.category in (Category.COOKING, Category.EATING):
        rhythm = MEALTIME
    else:
        rhythm = np.ones(HOURS) if after.category is Category.BATHROOM or after.manner is Manner.WALKING else DAYTIME
    return rhythm * APPEAL.get(after.manner, 1) * (1 if after.owner in (resident, None) else NOT_THEIRS)
