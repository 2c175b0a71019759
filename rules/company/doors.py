"""Which way someone went through an outer door, and which doors lead anywhere."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.frame import Frame
from ...home.stopwatch import Latest, Previous
from ..rule import Scene
from ..senses import Mask, Senses, any_of

# People come home by the doors that they leave by. One that hardly ever lets anyone in leads to the bins or a balcony.
LEAST_SHARE_OF_ARRIVALS, FEWEST_USES = 0.1, 8
_KEPT_A_DAY = 0.97


class Passings(NamedTuple):
    came_in: Mask  # (ticks,): someone was seen to
    last_way_out: NDArray[np.float64]  # (ticks,): the latest use of a door by which someone may have left
    last_way_in: NDArray[np.float64]  # (ticks,): the end of the latest tick in which someone seemed to come home


class Doors:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._leading_away = senses, senses.exits
        self._still_before = {door: Previous(False) for door in np.flatnonzero(senses.watching.any(axis=1)).tolist()}
        self._last_arrival, self._last_way_out, self._last_way_in = Latest(), Latest(), Latest()
        # (2, sensors): ticks with an arrival, and with any use
        self._today, self._lately = np.zeros((2, len(senses.exits)), np.int64), np.zeros((2, len(senses.exits)))

    def read(self, scene: Scene) -> Passings:
        frame, life = scene.frame, scene.life
        used, came_in = life.signs & self._senses.exits, self._came_in(frame)
        self._today += [used[came_in | life.arrived].sum(axis=0), used.sum(axis=0)]
        being_shut = frame.ends <= self._last_arrival.run(frame.ends, came_in) + TICK
        way_out = any_of(used, self._leading_away) & ~being_shut
        last_way_in = self._last_way_in.run(frame.ends, came_in | way_out & life.arrived)
        return Passings(came_in, self._last_way_out.run(life.last_exit, way_out), last_way_in)

    def close_day(self) -> None:
        arrivals, uses = self._lately = _KEPT_A_DAY * self._lately + self._today
        self._today[:] = 0
        self._leading_away = self._senses.exits & ((uses < FEWEST_USES) | (arrivals >= LEAST_SHARE_OF_ARRIVALS * uses))
        if not self._leading_away.any():  # then it is the arrivals that cannot be seen here
            self._leading_away = self._senses.exits

    def _came_in(self, frame: Frame) -> Mask:
        """(ticks,): a door moved with nobody near it, and then something moved just inside."""
        edges, rows, came_in = frame.edges, frame.edge_ticks, np.zeros(len(frame), bool)
        for door, still_before in self._still_before.items():
            watching = self._senses.watching[door]
            opened, stirred = np.full((2, len(frame)), np.inf)
            for first, own in (opened, edges.sensor == door), (stirred, watching[edges.sensor]):
                np.minimum.at(first, rows[own], edges.time[own])
            still = ~any_of((frame.held > 0) | ~frame.trusted, watching)
            came_in |= still_before.run(still) & (opened < stirred) & (stirred < np.inf)
        return came_in
