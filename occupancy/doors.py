"""Which way people went through the outer doors, and which doors lead anywhere."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import TICK
from ..home.stopwatch import Previous
from ..rules.alerts.rule import Scene
from ..sensors.roles import Mask, Senses, any_of
from .door_direction import DoorDirection

# People come home by the doors that they leave by. One that seldom lets anyone in leads to the bins or a balcony.
LEAST_SHARE_OF_ARRIVALS, FEWEST_USES = 0.15, 6
_KEPT_A_DAY = 0.97


class Passings(NamedTuple):
    """Each is (ticks,), of the doors that lead away."""

    came_in: Mask
    ways_out: NDArray[np.intp]  # the other openings, by each of which someone may have left
    unwatched: Mask  # anyone could pass unseen: a door stands open or is doubted, or none has a sensor


class Doors:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._leading_away, self._out_before = senses, senses.exits, Previous(False)
        self._thresholds = [
            DoorDirection(door, senses.watching[door]) for door in np.flatnonzero(senses.exits).tolist()
        ]
        # (2, sensors): arrivals, and openings of any kind
        self._today, self._lately = np.zeros((2, len(senses.exits)), np.int64), np.zeros((2, len(senses.exits)))

    def read(self, scene: Scene) -> Passings:
        frame, life, away = scene.frame, scene.life, self._leading_away
        opened, came_in = np.zeros(frame.level.shape, np.intp), np.zeros(frame.level.shape, bool)
        for threshold in self._thresholds:
            for time, arrival in threshold.openings(frame):
                cell = int(time - frame.start) // TICK, threshold.door
                opened[cell] += 1
                came_in[cell] |= arrival
        after_stillness = (opened > 0) & life.arrived[:, None]
        self._today += [
            np.where(self._senses.watching.any(axis=1), came_in, after_stillness).sum(axis=0),
            opened.sum(axis=0),
        ]
        came_in |= after_stillness & self._out_before.run(life.out)[:, None]
        unwatched = any_of((frame.held >= 1) & self._senses.stateful | ~frame.trusted, away) | (not away.any())
        return Passings(any_of(came_in, away), (opened - came_in) @ away, unwatched)

    def close_day(self) -> None:
        arrivals, uses = self._lately = _KEPT_A_DAY * self._lately + self._today
        self._today[:] = 0
        self._leading_away = self._senses.exits & ((uses < FEWEST_USES) | (arrivals >= LEAST_SHARE_OF_ARRIVALS * uses))
        if not self._leading_away.any():  # then it is the arrivals that cannot be seen here
            self._leading_away = self._senses.exits
