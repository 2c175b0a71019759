"""Describes a silence to the hazard model: how it began, and what this home has done at each time to come.

Everything is stated in rooms, minutes and the home's own rates, so that one model serves any set of sensors.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.clock import DAY, HOUR, MINUTE, TICK
from ....home.config import Home
from ....home.frame import Frame
from ....home.stopwatch import Latest
from ....occupancy.signs_of_life import SignsOfLife
from .life_tables import AGES, SLOT, SLOTS, LifeTables

# The model gives the chance that a silence ends in each of the steps between these ages.
STEPS = np.r_[0, 5 * MINUTE, np.arange(SLOT, 13 * HOUR + 1, SLOT)]
_PLACES = ("bedroom", "bathroom", "kitchen", "living", "hall", "exit")
_WINDOWS = np.array([5, 20, 60, 240])  # ticks over which recent activity is counted
_BREAKS = np.array([15, 60, 180]) * MINUTE  # the time since a silence at least this long says how the day has gone
_AGE_CLASSES = np.searchsorted(AGES, [(0, 25 * MINUTE, 2 * HOUR, age) for age in STEPS[:-1]], side="right") - 1


class Onsets(NamedTuple):
    """The starts of some silences."""

    clock: NDArray[np.int64]  # (silences,): time of day
    sensor: NDArray[np.intp]  # (silences,): which spoke last
    context: NDArray[np.float64]  # (silences, features)


class Context:
    """Follows the signs of life, to describe the moment at which they stop."""

    def __init__(self, home: Home) -> None:
        places = [
            "exit" if sensor.object == "exit" else home.room_kind(sensor).replace("office", "living")
            for sensor in home.sensors.values()
        ]
        self._places = np.array([[place == kind for kind in _PLACES] for place in places], float)
        self._places = self._places.reshape(-1, len(_PLACES))
        indoors = self._places[:, :-1].sum(axis=1)
        self._indoors = indoors / (indoors.sum() + 1e-9)
        self._last_in = Latest(np.full(len(_PLACES), -np.inf))
        self._last_break = Latest(np.full(len(_BREAKS), -np.inf))
        self._last_alive = -np.inf
        self._recent = np.zeros(_WINDOWS[-1], bool)

    def onsets(self, frame: Frame, life: SignsOfLife, rows: NDArray[np.intp]) -> Onsets:
        """Takes in the frame, and describes the silences that would follow the signs in `rows`."""
        activity = np.concatenate([self._recent, life.alive])
        self._recent = activity[-_WINDOWS[-1] :].copy()
        active = np.flatnonzero(life.alive)
        if not len(active):
            return Onsets(rows.astype(np.int64), rows, np.empty((0, 0)))

        times = (frame.start + TICK * (active + 1))[:, None]
        pauses = times - np.concatenate([[[self._last_alive]], times[:-1]])
        self._last_alive = float(times[-1, 0])
        chosen = np.searchsorted(active, rows)
        since_place = times[chosen] - self._last_in.run(times, life.signs[active] @ self._places > 0)[chosen]
        since_break = times[chosen] - self._last_break.run(times, pauses >= _BREAKS)[chosen]
        total, now = activity.cumsum(), rows[:, None] + _WINDOWS[-1]
        since_exit = (life.last_sign[rows] - life.last_exit[rows])[:, None]
        context = [
            self._places[life.last_sensor[rows]],
            _log_minutes(since_place),
            np.exp(-since_place / (3 * MINUTE)),
            _log_minutes(since_break),
            _log_minutes(pauses[chosen]),
            np.sqrt((total[now] - total[now - _WINDOWS]) / _WINDOWS),
            np.exp(-since_exit / [2 * MINUTE, 15 * MINUTE]),
            np.exp(-since_exit / (10 * MINUTE)) * life.arrived[rows, None],
            (frame.trusted[rows] @ self._places[:, -1:] > 0),
            np.sqrt(1 - frame.trusted[rows] @ self._indoors)[:, None],
        ]
        return Onsets(frame.time_of_day[rows], life.last_sensor[rows], np.hstack(context))


def describe(onsets: Onsets, life_tables: LifeTables) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """What holds for each whole silence, (silences, features), and for each step, (silences, steps, features)."""
    hour = onsets.clock // HOUR
    here = life_tables.after[onsets.sensor, hour]
    whole = [
        onsets.context,
        _on_the_dial(onsets.clock),
        _log_shares(here),
        _log_shares(life_tables.after.sum(axis=0)[hour]),
        _log_shares(life_tables.after[:, 9:18].sum(axis=1)[onsets.sensor]),
        np.log1p(here[:, :1]),
        np.full((len(hour), 1), np.log1p(life_tables.days)),
    ]

    clock = onsets.clock[:, None] + STEPS[:-1]
    slot = (clock + SLOT // 2) // SLOT % SLOTS
    # From both tables: for a silence of any age, of a short rest, of a sleep, and as old as this one will be.
    lasted, ended = np.concatenate(
        [table[:, slot[..., None], _AGE_CLASSES] for table in (life_tables.narrow, life_tables.wide)], axis=3
    )
    steps = [
        np.broadcast_to(_log_minutes(STEPS[:-1, None]), (*clock.shape, 1)),
        np.log((ended + 0.15) / (lasted + 0.5)),
        np.log((ended + lasted + 0.05) / (life_tables.days + 1)),
        _on_the_dial(clock),
    ]
    return np.hstack(whole), np.concatenate(steps, axis=2)


def _log_minutes(seconds: NDArray) -> NDArray[np.float64]:
    return np.log1p(np.minimum(seconds, DAY) / MINUTE)


def _log_shares(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of the silences that reached each length, the share that reached the next."""
    return np.log((counts[:, 1:] + 0.5) / (counts[:, :-1] + 2))


def _on_the_dial(clock: NDArray[np.int64]) -> NDArray[np.float64]:
    angles = clock[..., None] * (2 * np.pi / DAY) * [1, 2]
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=-1)
