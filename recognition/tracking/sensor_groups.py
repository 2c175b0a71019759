"""What the tracker observes: the sensors with one role in one room count as one."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, ObjectKind, Sensor
from ...home.roles import Role, role_of

MOST_WATCHERS = 3  # among more residents, following who watches the television spreads the particles too thin


class Modality(Enum):
    MOTION = auto()
    MAT = auto()
    SCREEN = auto()  # a television that says when it is on
    EXIT = auto()
    THING = auto()  # anything else that somebody must be in the room to use


class SensorGroup(NamedTuple):
    modality: Modality
    room: str
    object: ObjectKind | None = None
    owner: str | None = None
    mat: str | None = None  # each mat is a group of its own

    @property
    def is_bed(self) -> bool:
        return self.modality is Modality.MAT and self.object == "bed"

    @property
    def is_seat(self) -> bool:
        return self.modality is Modality.MAT and not self.is_bed

    @property
    def seats_one(self) -> bool:
        is_shared = self.object == "sofa" or (self.is_bed and self.owner is None)
        return self.modality is Modality.MAT and not is_shared


def sensor_groups(home: Home) -> tuple[list[SensorGroup], NDArray[np.intp]]:
    """The home's groups, and the position of each sensor's. That is -1 for one with no room, or a motor."""
    of_sensors = [_group(home, key, sensor) for key, sensor in home.sensors.items()]
    found = list(dict.fromkeys(filter(None, of_sensors)))
    return found, np.array([found.index(group) if group else -1 for group in of_sensors], np.intp)


def _group(home: Home, key: str, sensor: Sensor) -> SensorGroup | None:
    role, room = role_of(sensor), sensor.room
    if room is None or role is Role.MOTOR:
        return None
    if role is Role.EXIT:
        return SensorGroup(Modality.EXIT, room)
    if role is Role.MOTION:
        return SensorGroup(Modality.MOTION, room)
    if role in (Role.BED, Role.SEAT):
        return SensorGroup(Modality.MAT, room, sensor.object, home.owner(sensor), key)
    if sensor.object == "tv" and sensor.reports == "state" and len(home.residents) <= MOST_WATCHERS:
        return SensorGroup(Modality.SCREEN, room, sensor.object)
    return SensorGroup(Modality.THING, room, sensor.object, sensor.owner)
