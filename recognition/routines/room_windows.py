"""What discovery clusters: windows of five minutes of one room in which something was in use.

Looking at one room at a time keeps two residents apart: one's cooking never mixes with the other's nap.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, TICK
from ...home.config import Home
from ...home.frame import Frame
from ...home.routines import RESOLUTION
from ...sensors.roles import Roles
from .clustering import HOURS, Floats

LENGTH = RESOLUTION
_TICKS = LENGTH // TICK


@dataclass(frozen=True)
class RoomWindows:
    """In order of room, then of time."""

    used: NDArray[np.bool_]  # (windows, sensors); false for every sensor of another room
    room: NDArray[np.intp]  # (windows,): index into `rooms_of(home)`
    start: NDArray[np.int64]  # (windows,)
    wall_clock: NDArray[np.int64]  # (windows,): local time, in seconds since 1970

    def __len__(self) -> int:
        return len(self.start)

    @property
    def hour(self) -> NDArray[np.int64]:
        return self.wall_clock // HOUR % 24


def rooms_of(home: Home) -> list[str | None]:
    """Sensors with no room count as one room together."""
    return list(dict.fromkeys(sensor.room for sensor in home.sensors.values()))


def room_windows(home: Home, frame: Frame) -> RoomWindows:
    sensors, roles = list(home.sensors.values()), Roles(home)
    only_motion = roles.motion & (roles.objects == "")
    in_room = np.array([[sensor.room == room for sensor in sensors] for room in rooms_of(home)], bool)
    used = _in_use(roles, frame, passing=only_motion & (roles.room_kinds == "hall"))
    room, window = np.nonzero([used[:, own].any(axis=1) for own in in_room])
    used = used[window] & in_room[room]
    # Whoever uses a thing also moves. Counting both would split each routine into a still and a restless one.
    used &= ~(only_motion & used[:, ~only_motion].any(axis=1, keepdims=True))
    return RoomWindows(used, room, frame.start + window * LENGTH, frame.wall_clock[window * _TICKS])


def _in_use(roles: Roles, frame: Frame, passing: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """(windows, sensors). Neither a phone at home nor a walk through the hall is a use of a room."""
    lasting = roles.motion | roles.mats | roles.appliances  # a door left open says nothing of what people are doing
    active = np.where(lasting, frame.held > 0, frame.falls > 0) | (frame.rises > 0)
    active &= frame.trusted & ~passing & roles.telling
    windows = len(frame) // _TICKS
    return np.logical_or.reduce(active[: windows * _TICKS].reshape(windows, _TICKS, len(passing)), axis=1)


@dataclass(frozen=True)
class DistinctWindows:
    """Weeks of windows repeat a few thousand pairs of sensor set and hour, so only those are clustered."""

    used: Floats  # (distinct, sensors) of 0 and 1
    hour: NDArray[np.int64]  # (distinct,)
    weight: Floats  # (distinct,)
    of_window: NDArray[np.intp]  # (windows,)

    @classmethod
    def of(cls, windows: RoomWindows) -> DistinctWindows:
        _, kind, count = np.unique(np.packbits(windows.used, axis=1), return_inverse=True, return_counts=True, axis=0)
        kind = kind.ravel()
        _, first, of_window = np.unique(kind * HOURS + windows.hour, return_index=True, return_inverse=True)
        # A set weighs the square root of its count. Otherwise the long nights would leave no room for short routines.
        weight = np.bincount(of_window, 1 / np.sqrt(count[kind])).astype(np.float64)
        return cls(windows.used[first].astype(np.float64), windows.hour[first], weight, of_window)

    @property
    def directions(self) -> Floats:
        """`used` at unit length, so that a busy kitchen lies no further from the bed than a quiet one does."""
        return self.used / np.linalg.norm(self.used, axis=1, keepdims=True)
