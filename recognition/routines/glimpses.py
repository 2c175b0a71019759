"""What discovery clusters: a glimpse is five minutes of one room in which something was in use.

Looking at one room at a time keeps two residents apart: one's cooking never mixes with the other's nap.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, TICK
from ...home.config import Home, Sensor
from ...home.frame import Frame
from ...home.routines import RESOLUTION

LENGTH = RESOLUTION
_TICKS = LENGTH // TICK
_IN_USE_WHILE_ON = ("motion", "pressure", "appliance")  # a door left open says nothing of what people are doing


@dataclass(frozen=True)
class Glimpses:
    """In order of room, then of time."""

    used: NDArray[np.bool_]  # (glimpses, sensors); false for every sensor of another room
    room: NDArray[np.intp]  # (glimpses,): index into `rooms_of(home)`
    start: NDArray[np.int64]  # (glimpses,)
    wall_clock: NDArray[np.int64]  # (glimpses,): local time, in seconds since 1970

    def __len__(self) -> int:
        return len(self.start)

    @property
    def hour(self) -> NDArray[np.int64]:
        return self.wall_clock // HOUR % 24


def rooms_of(home: Home) -> list[str | None]:
    """Sensors with no room count as one room together."""
    return list(dict.fromkeys(sensor.room for sensor in home.sensors.values()))


def take_glimpses(home: Home, frame: Frame) -> Glimpses:
    sensors = list(home.sensors.values())
    in_room = np.array([[sensor.room == room for sensor in sensors] for room in rooms_of(home)], bool)
    used = _in_use(home, frame)
    room, window = np.nonzero([used[:, own].any(axis=1) for own in in_room])
    used = used[window] & in_room[room]
    # Whoever uses a thing also moves. Counting both would split each routine into a still and a restless one.
    only_motion = np.array([_is_plain_motion(sensor) for sensor in sensors], bool)
    used &= ~(only_motion & used[:, ~only_motion].any(axis=1, keepdims=True))
    return Glimpses(used, room, frame.start + window * LENGTH, frame.wall_clock[window * _TICKS])


def _in_use(home: Home, frame: Frame) -> NDArray[np.bool_]:
    """(windows, sensors). Neither a phone at home nor a walk through the hall is a use of a room."""
    sensors = home.sensors.values()
    lasting = np.array([sensor.kind in _IN_USE_WHILE_ON for sensor in sensors], bool)
    passing = np.array([_is_plain_motion(sensor) and home.room_kind(sensor) == "hall" for sensor in sensors], bool)
    presence = np.array([sensor.kind == "presence" for sensor in sensors], bool)
    active = np.where(lasting, frame.held > 0, frame.falls > 0) | (frame.rises > 0)
    active &= frame.trusted & ~passing & ~presence
    windows = len(frame) // _TICKS
    return np.logical_or.reduce(active[: windows * _TICKS].reshape(windows, _TICKS, len(sensors)), axis=1)


def _is_plain_motion(sensor: Sensor) -> bool:
    return sensor.kind == "motion" and sensor.object is None
