"""The tracker's hidden states: where somebody is, and how they are moving there."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...home.config import Home
from .sensor_groups import Modality, SensorGroup


class MotionMode(Enum):
    PASSING = auto()  # coming into a room, going out of it or crossing it
    BUSY = auto()
    SETTLED = auto()
    ASLEEP = auto()  # in a bedroom, and on no mat
    SEATED = auto()  # on one mat
    AT_THE_DOOR = auto()
    OUT = auto()
    LOST = auto()  # at home and unseen for long. It is also the way round a path that sensors missed.


class LocationState(NamedTuple):
    mode: MotionMode
    room: str | None = None
    at: SensorGroup | None = None  # the mat or the outer door
    watching: SensorGroup | None = None  # the television

    @property
    def in_bed(self) -> bool:
        return self.mode is MotionMode.ASLEEP or (self.at is not None and self.at.is_bed)

    @property
    def fleeting(self) -> bool:
        return self.mode in (MotionMode.PASSING, MotionMode.AT_THE_DOOR)

    @property
    def at_rest(self) -> bool:
        return not self.fleeting and self.mode is not MotionMode.BUSY

    def owner(self, home: Home) -> str | None:
        if self.at and self.at.owner:
            return self.at.owner
        return home.rooms[self.room].owner if self.room else None


def location_states(home: Home, groups: Sequence[SensorGroup]) -> list[LocationState]:
    """With no sensor on any outer door, people come and go by a hall. Each seat by a television comes twice."""
    found = []
    for key, room in home.rooms.items():
        modes = [MotionMode.PASSING, MotionMode.BUSY]
        modes += [MotionMode.SETTLED] * (room.kind != "hall") + [MotionMode.ASLEEP] * (room.kind == "bedroom")
        found += [LocationState(mode, key) for mode in modes]
    found += [LocationState(MotionMode.SEATED, g.room, g) for g in groups if g.modality is Modality.MAT]
    seats = [state for state in found if state.mode in (MotionMode.SETTLED, MotionMode.SEATED) and not state.in_bed]
    screens = [g for g in groups if g.modality is Modality.SCREEN]
    found += [seat._replace(watching=g) for g in screens for seat in seats if seat.room == g.room]
    halls = [key for key, room in home.rooms.items() if room.kind == "hall"] or list(home.rooms)
    doors = [LocationState(MotionMode.AT_THE_DOOR, g.room, g) for g in groups if g.modality is Modality.EXIT]
    found += doors or [LocationState(MotionMode.AT_THE_DOOR, hall) for hall in halls[:1]]
    return [*found, LocationState(MotionMode.OUT), LocationState(MotionMode.LOST)]
