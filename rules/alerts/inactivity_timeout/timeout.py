"""Follows a home's silences: learns its rhythm from those that end, and sets the wait for each that begins."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ....home.clock import DAY, MINUTE, TICK
from ....home.config import Home
from ....home.day_parts import NIGHT
from ....home.stopwatch import Stopwatch
from ....occupancy.state import Occupancy
from .features import Context, Onsets, describe
from .hazard import FALSE_ALARM_PRICE, LEAST_WAIT, Hazard, best_wait, prior
from .life_tables import LifeTables

# A false alarm weighs more against a silence that begins at bedtime, or as someone may be going out, and less
# against one that begins in the bathroom at night, where a long wait for morning would do most harm.
BY_THE_DOOR = 10 * MINUTE
NIGHT_PRICE, DOOR_PRICE, NIGHT_BATHROOM_PRICE = 6, 3, 0.5


class InactivityTimeout:
    def __init__(self, home: Home, hazard: Hazard | None = None) -> None:
        self._hazard, self._price = hazard, FALSE_ALARM_PRICE * home.alerts.patience
        self._context, self.life_tables = Context(home), LifeTables(len(home.sensors))
        self._in_bathroom = np.array([home.room_kind(sensor) == "bathroom" for sensor in home.sensors.values()], bool)
        self._wait = LEAST_WAIT
        self._onset = (0, 0, -1)  # of the silence under way: its time, time of day and sensor
        self._spoilt = Stopwatch()

    def waits(self, state: Occupancy) -> NDArray[np.int64]:
        """(ticks,): the seconds allowed to the silence under way. Those too short to matter are never worked out."""
        active = np.flatnonzero(state.life.alive)
        chosen = (np.diff(active, append=np.inf) > LEAST_WAIT / TICK) & ~state.life.out[active]
        onsets = self.follow(state, active[chosen])
        waits = np.full(len(active) + 1, LEAST_WAIT)
        waits[0] = self._wait
        if chosen.any():
            survival = (self._hazard or prior()).survival(*describe(onsets, self.life_tables))
            waits[1:][chosen] = best_wait(survival, self._prices(state, active[chosen]))
        self._wait = int(waits[-1])
        return waits[state.life.alive.cumsum()]

    def follow(self, state: Occupancy, rows: NDArray[np.intp]) -> Onsets:
        """Takes in the state, and describes the silences that would follow the signs in `rows`."""
        frame, life = state.frame, state.life
        _, spoilt = self._spoilt.laps(life.unseen | life.out | ~state.ordinary, life.alive)
        active = np.flatnonzero(life.alive)
        if len(active):
            sensors = np.where(life.out | ~state.ordinary, -1, life.last_sensor)[active]
            onsets = np.vstack([self._onset, np.stack([frame.ends[active], frame.wall_clock[active], sensors], axis=1)])
            self._onset = tuple(onsets[-1].tolist())
            fit = (onsets[:-1, 2] >= 0) & (spoilt[active] == 0)
            self.life_tables.note(onsets[:-1, 1][fit] % DAY, np.diff(onsets[:, 0])[fit], onsets[:-1, 2][fit])
        return self._context.onsets(frame, life, rows)

    def _prices(self, state: Occupancy, rows: NDArray[np.intp]) -> NDArray[np.float64]:
        clock, life = state.clock[rows], state.life
        night_price = np.where(self._in_bathroom[life.last_sensor[rows]], NIGHT_BATHROOM_PRICE, NIGHT_PRICE)
        by_the_door = life.last_sign[rows] < life.last_exit[rows] + BY_THE_DOOR
        factor = np.where(NIGHT.holds(clock), night_price, 1) * np.where(by_the_door, DOOR_PRICE, 1)
        return self._price * factor
