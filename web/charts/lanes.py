"""What each sensor reported, as a lane: a mark for each report, and a bar until a state is taken back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ...home.config import Home, Sensor
from ...home.events import Events, State
from ...home.roles import Role, role_of
from .geometry import Window, runs

COLUMNS = 720
_SHORT_BREAK = 3 * MINUTE


class Lane(NamedTuple):
    sensor: str
    room: str | None
    reports: int
    active: str  # SVG paths, COLUMNS wide and 1 high
    unavailable: str


def sensor_lanes(home: Home, events: Events, window: Window, clock: float) -> list[Lane]:
    """By room, without the sensors that have nothing to show. Events before the window give the first states."""
    lanes = []
    for key, sensor in home.sensors.items():
        own, until = _own_events(key, sensor, events, clock)
        reported, lost = own.state <= State.READING, own.state == State.UNAVAILABLE
        held = _holds(sensor, own)
        active = _cover(window, own.time[held | reported], np.where(held, until, own.time)[held | reported])
        unavailable = _cover(window, own.time[lost], until[lost])
        if active or unavailable:
            reports = np.count_nonzero(reported & (own.time >= window.start) & (own.time < window.end))
            lanes.append(Lane(key, sensor.room, int(reports), active, unavailable))
    return sorted(lanes, key=lambda lane: (lane.room is None, lane.room))


def sensor_uses(key: str, sensor: Sensor, events: Events, window: Window, clock: float) -> list[Window]:
    """The stretches of use that touch the window, with short breaks left out. A phone is "in use" while it is out."""
    own, until = _own_events(key, sensor, events, clock)
    held = _holds(sensor, own)
    is_metered = (own.state == State.READING) & (sensor.threshold is None)
    used = held | is_metered | (_is_on(sensor, own) & (own.state <= State.READING))
    if role_of(sensor) is Role.TAG and sensor.room is None:
        used = held = ~held & (own.state != State.UNAVAILABLE)
    uses: list[Window] = []
    for start, end in zip(own.time[used].tolist(), np.where(held, until, own.time)[used].tolist(), strict=True):
        if start < window.end and end >= window.start:
            joins = uses and start - uses[-1].end <= _SHORT_BREAK
            uses.append(Window(uses.pop().start if joins else start, end))
    return uses


def marks(window: Window, stretches: Sequence[Window]) -> str:
    """A path to lay over a lane."""
    return _cover(window, *np.reshape(stretches, (-1, 2)).T)


def _own_events(key: str, sensor: Sensor, events: Events, clock: float) -> tuple[Events, NDArray[np.float64]]:
    """Under any name that the sensor has had, and until when each held."""
    names = {name.casefold() for name in (key, *sensor.formerly)}
    is_own = np.array([name.casefold() in names for name in events.names], bool)
    own = events[np.flatnonzero(is_own[events.sensor])]
    return own, np.append(own.time[1:], clock)[: len(own)]


def _holds(sensor: Sensor, events: Events) -> NDArray[np.bool_]:
    return _is_on(sensor, events) & (sensor.reports == "state")


def _is_on(sensor: Sensor, events: Events) -> NDArray[np.bool_]:
    on = np.isin(events.state, (State.OFF, State.FOUND_OFF) if sensor.inverted else (State.ON, State.FOUND_ON))
    if sensor.threshold is None:
        return on
    is_reading = np.isin(events.state, (State.READING, State.FOUND_READING))
    return on | (is_reading & ((events.reading > sensor.threshold) != sensor.inverted))


def _cover(window: Window, starts: NDArray[np.float64], ends: NDArray[np.float64]) -> str:
    inside = (starts < window.end) & (ends >= window.start)
    if not inside.any():
        return ""
    first, last = (
        np.interp(times[inside], window, (0, COLUMNS - 1e-6)).astype(np.intp)
        for times in (starts, np.maximum(starts, ends))
    )
    depth = np.bincount(first, minlength=COLUMNS + 1) - np.bincount(last + 1, minlength=COLUMNS + 1)
    return runs(depth.cumsum()[None, :COLUMNS] > 0)
