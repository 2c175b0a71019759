"""What each sensor reported, as a lane: a mark for each report, and a bar until a state is taken back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, Sensor
from ...home.events import Events, State
from .paths import runs
from .window import Window

COLUMNS = 720


class Lane(NamedTuple):
    sensor: str
    room: str | None
    reports: int
    active: str  # SVG paths, COLUMNS wide and 1 high
    unavailable: str


def sensor_lanes(home: Home, events: Events, window: Window, clock: float) -> list[Lane]:
    """By room, without the sensors that have nothing to show. Events before the window give the first states."""
    numbers = {name.casefold(): number for number, name in enumerate(events.names)}
    lanes = []
    for key, sensor in home.sensors.items():
        is_own = [events.sensor == numbers.get(name.casefold(), -1) for name in (key, *sensor.formerly)]
        own = events[np.flatnonzero(np.any(is_own, axis=0))]
        until = np.append(own.time[1:], clock)[: len(own)]
        reported, lost = own.state <= State.READING, own.state == State.UNAVAILABLE
        held = _holds(sensor, own)
        active = _cover(window, own.time[held | reported], np.where(held, until, own.time)[held | reported])
        unavailable = _cover(window, own.time[lost], until[lost])
        if active or unavailable:
            reports = np.count_nonzero(reported & (own.time >= window.start) & (own.time < window.end))
            lanes.append(Lane(key, sensor.room, int(reports), active, unavailable))
    return sorted(lanes, key=lambda lane: (lane.room is None, lane.room))


def _holds(sensor: Sensor, events: Events) -> NDArray[np.bool_]:
    changed, found = (State.OFF, State.FOUND_OFF) if sensor.inverted else (State.ON, State.FOUND_ON)
    return ((events.state == changed) | (events.state == found)) & (sensor.reports == "state")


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
