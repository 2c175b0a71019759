"""Follows a home's silences: learns its rhythm from those that end, and sets the wait for each that begins."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.check_ins import ASKING_TIME
from ....home.clock import DAY, MINUTE, TICK
from ....home.config import Home
from ....home.day_parts import NIGHT, SMALL_HOURS, WAKING_HOURS
from ....home.stopwatch import Stopwatch
from ....occupancy.state import Occupancy
from ....sensors.roles import Mask
from ..check_in import CheckIn
from .features import Context, Onsets, describe
from .hazard import (
    FALSE_ALARM_PRICE,
    LEAST_ASKED_WAIT,
    LEAST_WAIT,
    WAITS,
    Hazard,
    best_wait,
    best_waits_with_asking,
    prior,
)
from .life_tables import LifeTables

# A false alarm weighs more against a silence that begins at bedtime, or as someone may be going out, and less
# against one that begins in the bathroom at night, where a long wait for morning would do most harm.
BY_THE_DOOR = 10 * MINUTE
NIGHT_PRICE, DOOR_PRICE, NIGHT_BATHROOM_PRICE = 6, 3, 0.5
# A check-in is cheap, unless it may wake someone. It is of less use when they may be asleep, or out.
ASK_PRICE, DOZING_PRICE, WAKING_PRICE = 100, 5, 20
HEARD_AT_NIGHT, STAYED_IN = 0.5, 0.5
UNHEEDED_PRICE = 0.7  # an alarm about someone who is in, and twice does not respond, is less of a false one
_NOT_WORKED_OUT = (LEAST_WAIT, np.inf, np.inf)


class Waits(NamedTuple):
    """Seconds of silence, as (ticks,). Infinite is never."""

    alarm: NDArray[np.float64]
    ask: NDArray[np.float64]
    alarm_if_unanswered: NDArray[np.float64]


class InactivityTimeout:
    def __init__(self, home: Home, hazard: Hazard | None = None) -> None:
        self._hazard, self._price = hazard, FALSE_ALARM_PRICE * home.alerts.patience
        self._context, self.life_tables = Context(home), LifeTables(len(home.sensors))
        rooms = np.array([home.room_kind(sensor) for sensor in home.sensors.values()])
        self._in_bathroom, self._in_bedroom = rooms == "bathroom", rooms == "bedroom"
        self._asks, self._waits = home.check_in is not None, np.array(_NOT_WORKED_OUT)
        self._onset = (0, 0, -1)  # of the silence under way: its time, time of day and sensor
        self._spoilt = Stopwatch()

    def waits(self, state: Occupancy, check_in: CheckIn) -> Waits:
        """For the silence under way at each tick. Those too short to matter are never worked out."""
        active = np.flatnonzero(state.life.alive)
        shortest = LEAST_ASKED_WAIT - ASKING_TIME if self._asks else LEAST_WAIT
        chosen = (np.diff(active, append=np.inf) > shortest / TICK) & ~state.life.out[active]
        onsets = self.follow(state, rows := active[chosen])
        waits = np.full((len(active) + 1, 3), _NOT_WORKED_OUT)
        waits[0] = self._waits
        if chosen.any():
            survival = (self._hazard or prior()).survival(*describe(onsets, self.life_tables))
            price, where = self._prices(state, rows), np.flatnonzero(chosen) + 1
            waits[where, 0] = unasked = best_wait(survival, price)
            if self._asks:
                asking = self._asking(state, rows, check_in)
                waits[where, 1:] = np.transpose(best_waits_with_asking(survival, price, unasked, *asking))
        self._waits = waits[-1].copy()
        return Waits(*waits.T.take(state.life.alive.cumsum(), axis=1))

    def may_ask(self, state: Occupancy) -> Mask:
        """(ticks,). Nobody is asked in bed, nor at night unless they were last seen in the bathroom."""
        return ~state.beds.in_bed & (state.during(WAKING_HOURS) | self._in_bathroom[state.life.last_sensor])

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
        night_price = np.where(self._in_bathroom[state.life.last_sensor[rows]], NIGHT_BATHROOM_PRICE, NIGHT_PRICE)
        factor = np.where(NIGHT.holds(state.clock[rows]), night_price, 1)
        return self._price * factor * np.where(_by_the_door(state, rows), DOOR_PRICE, 1)

    def _asking(self, state: Occupancy, rows: NDArray[np.intp], check_in: CheckIn) -> tuple[NDArray, NDArray]:
        """(silences, steps) twice: the price of a check-in, and the share of a false alarm's price that it saves."""
        began, last = state.clock[rows, None], state.life.last_sensor[rows, None]
        by_day = WAKING_HOURS.holds(began + WAITS - ASKING_TIME)
        overnight = np.logical_or.accumulate(SMALL_HOURS.holds(began + WAITS), axis=1)
        price = ASK_PRICE * np.where(
            by_day, np.where(overnight | self._in_bedroom[last], DOZING_PRICE, 1), WAKING_PRICE
        )
        price = np.where(by_day | self._in_bathroom[last], price, np.inf)
        chance = np.where(by_day, 1, HEARD_AT_NIGHT) * np.where(_by_the_door(state, rows), STAYED_IN, 1)[:, None]
        unheeded = (1 - check_in.answer_rate) * (UNHEEDED_PRICE if check_in.works else 1)
        return price * check_in.reluctance, chance * (1 - unheeded)


def _by_the_door(state: Occupancy, rows: NDArray[np.intp]) -> Mask:
    return state.life.last_sign[rows] < state.life.last_exit[rows] + BY_THE_DOOR
