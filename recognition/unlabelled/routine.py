"""Transitions: the usual habits, bent to this home's own, and gated by what each tick's sensors allow.

What is learned is three sets of factors on the usual chances: for what follows what, for what begins at each hour,
and for what ends at each hour. The gates say that nobody goes out or comes home without an outer door, and hardly
anybody walks into or out of a room unnoticed by its motion sensor.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .channels import Cues
from .doors import HOURS
from .habits import usual_changes
from .layout import Layout
from .tally import Tally

DOOR_ODDS = 300  # about one tick in so many has a door used with nobody going through it
RETURNS_UNSEEN = 0.001
UNNOTICED = 0.05
NOTICED = 1.5
MOST_CHANGE = 0.9
PRIOR_CHANGES = (5, 3, 5)
MEMORY_CHANGES = 200
REACH = 4
PERSONAL = 0.3
_APART = (np.arange(HOURS)[:, None] - np.arange(HOURS) + HOURS / 2) % HOURS - HOURS / 2
NEARBY_HOURS = (1 - abs(_APART) / 3).clip(0)


class Moves(NamedTuple):
    table: NDArray[np.float64]  # (distinct moves, residents, situation before, situation after)
    of_tick: NDArray[np.intp]  # (ticks,): the move that leads into each


class Routine:
    def __init__(self, layout: Layout) -> None:
        everyone = list(zip(layout.home.residents, layout.situations, strict=True))
        self._usual = np.stack([usual_changes(*own) for own in everyone], axis=1, dtype=np.float32)
        self._follows = Tally(np.ones(self._usual.shape[1:]), PRIOR_CHANGES[0], MEMORY_CHANGES, REACH)
        self._begins = Tally(np.ones(self._usual.shape[:3]), PRIOR_CHANGES[1], MEMORY_CHANGES, REACH)
        self._ends = Tally(np.ones(self._usual.shape[:3]), PRIOR_CHANGES[2], MEMORY_CHANGES, REACH)
        self._changes = self._adapted()

        out = ~layout.at_home[0, :, 0]
        self._door_gates = np.ones((5, len(out), len(out)))
        self._door_gates[:, np.outer(~out, out)] = np.array([0, 0, DOOR_ODDS, DOOR_ODDS, 1])[:, None]
        self._door_gates[:, np.outer(out, ~out)] = np.array([RETURNS_UNSEEN, DOOR_ODDS, RETURNS_UNSEEN, DOOR_ODDS, 1])[
            :, None
        ]
        rooms = list(layout.home.rooms)
        moving = np.array(
            [[c.kind == "motion" and c.room == room for room in rooms] for c in layout.channels], bool
        ).reshape(len(layout.channels), len(rooms))
        plain = np.array([c.object is None for c in layout.channels], bool)
        watched = (moving & plain[:, None]).any(axis=0) & layout.in_room.any(axis=(0, 1))
        self._watchers = moving[:, watched]
        self._in_room = layout.in_room[:, :, watched]
        self._same_room = (layout.in_room @ layout.in_room.swapaxes(1, 2)) | np.eye(len(out), dtype=bool)
        self._personal = np.array([s.asleep or s.out or s.owner is not None for s in layout.situations[0]])

    def moves(self, kinds: NDArray[np.intp], cues: Cues) -> Moves:
        noticed = ~cues.idle @ self._watchers
        codes = kinds + 5 * HOURS * (noticed @ (1 << np.arange(noticed.shape[1]) % 50))
        _, first, of_tick = np.unique(codes, return_index=True, return_inverse=True)
        door, hour = np.divmod(kinds[first], HOURS)
        odds = np.where(noticed[first], NOTICED, UNNOTICED)
        gate = np.where(self._in_room, odds[:, None, None], 1).prod(axis=3)
        table = gate[..., None] * gate[:, :, None]
        table[:, self._same_room] = 1
        table *= self._changes[hour]
        table *= self._door_gates[door, None]
        return Moves(table, of_tick)

    def learn(self, moves: Moves, hours, filtered: NDArray[np.float64], smoothed: NDArray[np.float64], was) -> None:
        move = moves.table[moves.of_tick]
        gain = smoothed / (filtered[:, :, None] @ move)[:, :, 0]
        move *= filtered[..., None]
        move *= gain[:, :, None]
        in_hour = np.eye(HOURS)[hours].T
        flows = np.tensordot(in_hour, move, 1) * (self._usual > 0)
        usual = np.tensordot(in_hour, was, 1)[..., None] * self._usual
        own = np.where(self._personal, 1, PERSONAL)

        def pooled(counts, own):
            return own * counts + (1 - own) * counts.mean(axis=1, keepdims=True)

        self._follows.add(*(pooled(counts.sum(axis=0, keepdims=True), own)[0] for counts in (flows, usual)))
        usual *= self._follows.rate
        for tally, axis in ((self._begins, 2), (self._ends, 3)):
            tally.add(*(pooled(np.tensordot(NEARBY_HOURS, counts.sum(axis=axis), 1), own) for counts in (flows, usual)))
        self._changes = self._adapted()

    def _adapted(self) -> NDArray[np.float64]:
        """(HOURS, residents, before, after)"""
        changes = self._usual * self._follows.rate * self._begins.rate[:, :, None] * self._ends.rate[..., None]
        changes /= np.maximum(changes.sum(axis=3, keepdims=True) / MOST_CHANGE, 1)
        return changes + np.eye(changes.shape[3]) * (1 - changes.sum(axis=3, keepdims=True))
