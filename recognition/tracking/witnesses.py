"""What the tracker listens to: sensors that play one part in one room are one witness."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.config import Home, ObjectKind, Sensor
from ...home.frame import Edges
from ...home.roles import Role, role_of

MOST_WATCHERS = 3  # among more residents, following who watches the television spreads the particles too thin


class SensorWindow(NamedTuple):
    """What the sensors said over some whole ticks."""

    start: int
    edges: Edges
    level: NDArray[np.bool_]  # (ticks, sensors): on as the tick ends
    trusted: NDArray[np.bool_]  # (ticks, sensors)
    hold: NDArray[np.float32]  # (ticks, sensors): as in a `Frame`

    @property
    def end(self) -> int:
        return self.start + len(self.level) * TICK

    def ticks(self, times: NDArray[np.float64]) -> NDArray[np.intp]:
        return ((times - self.start) // TICK).astype(np.intp).clip(0, len(self.level) - 1)

    def between(self, start: int, end: int) -> SensorWindow:
        """Some of its ticks."""
        ticks = slice((start - self.start) // TICK, (end - self.start) // TICK)
        edges = self.edges[slice(*self.edges.time.searchsorted([start, end]))]
        return SensorWindow(start, edges, self.level[ticks], self.trusted[ticks], self.hold[ticks])


class Sense(Enum):
    MOTION = auto()
    MAT = auto()
    SCREEN = auto()  # a television that says when it is on
    EXIT = auto()
    THING = auto()  # anything else that somebody must be in the room to use


class Witness(NamedTuple):
    sense: Sense
    room: str
    object: ObjectKind | None = None
    owner: str | None = None
    mat: str | None = None  # each mat is a witness of its own

    @property
    def seats_one(self) -> bool:
        return self.sense is Sense.MAT and self.object != "sofa" and (self.object != "bed" or self.owner is not None)


def witnesses(home: Home) -> tuple[list[Witness], NDArray[np.intp]]:
    """The home's witnesses, and the position of each sensor's. That is -1 for a sensor with no room."""
    of_sensors = [_witness(home, key, sensor) for key, sensor in home.sensors.items()]
    found = list(dict.fromkeys(filter(None, of_sensors)))
    return found, np.array([found.index(witness) if witness else -1 for witness in of_sensors], np.intp)


def _witness(home: Home, key: str, sensor: Sensor) -> Witness | None:
    role, room = role_of(sensor), sensor.room
    if room is None or role is Role.MOTOR:
        return None
    if role is Role.EXIT:
        return Witness(Sense.EXIT, room)
    if role is Role.MOTION:
        return Witness(Sense.MOTION, room)
    if role in (Role.BED, Role.SEAT):
        return Witness(Sense.MAT, room, sensor.object, home.owner(sensor), key)
    if sensor.object == "tv" and sensor.reports == "state" and len(home.residents) <= MOST_WATCHERS:
        return Witness(Sense.SCREEN, room, sensor.object)
    return Witness(Sense.THING, room, sensor.object, sensor.owner)
