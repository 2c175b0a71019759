"""The hidden states of a resident, and the rates at which people move between them and are seen in them.

These are the rates before anything is learned about a home. All are a second.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from .witnesses import Sense, Witness


class Pace(Enum):
    PASSING = auto()  # coming into a room, going out of it or crossing it
    BUSY = auto()
    SETTLED = auto()
    ASLEEP = auto()  # in a bedroom, and on no mat
    SEATED = auto()  # on one mat
    AT_THE_DOOR = auto()
    OUT = auto()
    LOST = auto()  # at home and unseen for long. It is also the way round a path that sensors missed.


class Spot(NamedTuple):
    pace: Pace
    room: str | None = None
    at: Witness | None = None  # the mat or the outer door
    watching: Witness | None = None  # the television

    @property
    def in_bed(self) -> bool:
        return self.pace is Pace.ASLEEP or (self.at is not None and self.at.object == "bed")

    @property
    def fleeting(self) -> bool:
        return self.pace in (Pace.PASSING, Pace.AT_THE_DOOR)

    def owner(self, home: Home) -> str | None:
        if self.at and self.at.owner:
            return self.at.owner
        return home.rooms[self.room].owner if self.room else None


USUAL_SECONDS = {Pace.PASSING: 5, Pace.AT_THE_DOOR: 5, Pace.BUSY: 180, Pace.OUT: 7200, Pace.LOST: 7200}
SITTING_SECONDS, IN_BED_SECONDS, IN_BATHROOM_SECONDS = 1200, 7200, 120

# Weights among the things that somebody might do next.
ON_COMING_IN = {Pace.BUSY: 1, Pace.SETTLED: 0.5, Pace.SEATED: 0.5, Pace.ASLEEP: 0.1, Pace.AT_THE_DOOR: 0.3}
LINGERS_IN_HALL = 0.15
INTO_ROOM, INTO_HALL, ROOM_TO_ROOM = 0.3, 0.5, 0.03
SITS_DOWN, GETS_BUSY, CHANGES_SEAT, ROLLS_OVER = 0.1, 0.2, 0.03, 0.5  # beside 1 for leaving the room
MISSED = 0.003  # the whole way to another room
GETS_LOST = 0.001
STRANGER = 0.005  # how much less often somebody uses a room or thing that is another's

MOVEMENTS = {Pace.PASSING: 0.7, Pace.AT_THE_DOOR: 1 / 25, Pace.BUSY: 1 / 25}
MOVEMENTS_SITTING, MOVEMENTS_IN_BED, MOVEMENTS_IN_BATHROOM = 1 / 400, 1 / 3000, 1 / 130
SEEN_FROM_HALL, SEEN_FROM_ROOM, MOST_SEEN_FROM_AFAR = 0.01, 0.005, 0.3  # through an open door
PRESSES_MAT, OPENS_DOOR = 0.3, 1.5
HANDLES, HANDLES_SITTING, BRUSHES_MAT, OPENS_DOOR_AND_STAYS = 3e-3, 1e-4, 1e-4, 1e-3
NOISE, GHOSTS, PET = 1e-6, 1e-5, 2e-4


def spots(home: Home, witnesses: Sequence[Witness]) -> list[Spot]:
    """With no sensor on any outer door, people come and go by a hall. Each seat by a television comes twice."""
    found = []
    for key, room in home.rooms.items():
        found += [Spot(Pace.PASSING, key), Spot(Pace.BUSY, key)]
        found += [Spot(Pace.SETTLED, key)] * (room.kind != "hall") + [Spot(Pace.ASLEEP, key)] * (room.kind == "bedroom")
    found += [Spot(Pace.SEATED, w.room, w) for w in witnesses if w.sense is Sense.MAT]
    seats = [spot for spot in found if spot.pace in (Pace.SETTLED, Pace.SEATED) and not spot.in_bed]
    screens = [w for w in witnesses if w.sense is Sense.SCREEN]
    found += [seat._replace(watching=w) for w in screens for seat in seats if seat.room == w.room]
    halls = [key for key, room in home.rooms.items() if room.kind == "hall"] or list(home.rooms)
    doors = [Spot(Pace.AT_THE_DOOR, w.room, w) for w in witnesses if w.sense is Sense.EXIT]
    return [*found, *(doors or [Spot(Pace.AT_THE_DOOR, hall) for hall in halls[:1]]), Spot(Pace.OUT), Spot(Pace.LOST)]


def usual_moves(home: Home, resident: str, all_spots: Sequence[Spot]) -> NDArray[np.float64]:
    """(spot before, spot after)"""
    weights = np.array(
        [[next_weight(home, a, b) * _welcome(home, resident, a, b) for b in all_spots] for a in all_spots]
    )
    np.fill_diagonal(weights, 0)
    return weights / (weights.sum(axis=1) * [_seconds(home, spot) for spot in all_spots])[:, None]


def usual_sightings(home: Home, resident: str, spot: Spot, witness: Witness) -> float:
    """How often this resident, at this spot, sets off the witness while it is idle."""
    if spot.room is None:
        return 0
    here, afoot = spot.room == witness.room, spot.pace in (Pace.PASSING, Pace.BUSY)
    if witness.sense is Sense.MOTION:
        through_door = SEEN_FROM_HALL if home.rooms[witness.room].kind == "hall" else SEEN_FROM_ROOM
        return _movements(home, spot) if here else min(_movements(home, spot), MOST_SEEN_FROM_AFAR) * through_door
    if witness in (spot.at, spot.watching):
        return OPENS_DOOR if witness.sense is Sense.EXIT else PRESSES_MAT
    if witness.sense is Sense.EXIT:
        return OPENS_DOOR_AND_STAYS * (here and spot.pace is Pace.BUSY)
    rate = BRUSHES_MAT * afoot if witness.sense is Sense.MAT else HANDLES if afoot else HANDLES_SITTING
    return here * rate * _own(resident, witness.owner)


def usual_noise(home: Home, witness: Witness) -> float:
    """How often the witness goes off with no resident behind it."""
    return NOISE if witness.sense is not Sense.MOTION else PET if home.pets else GHOSTS


def next_weight(home: Home, before: Spot, after: Spot) -> float:
    if Pace.OUT in (before.pace, after.pace):
        return Pace.AT_THE_DOOR in (before.pace, after.pace)
    if before.pace is Pace.AT_THE_DOOR:
        return after == Spot(Pace.PASSING, before.room)
    if after.room is None:
        return GETS_LOST * (before.pace is not Pace.PASSING)
    if before.room is None:
        return after.pace is Pace.PASSING
    from_hall, to_hall = (home.rooms[room].kind == "hall" for room in (before.room, after.room))
    if before.room != after.room:
        if before.pace is not Pace.PASSING:
            return MISSED * (after.pace is Pace.PASSING)
        return (after.pace is Pace.PASSING) * (INTO_ROOM if from_hall else INTO_HALL if to_hall else ROOM_TO_ROOM)
    if after.pace is Pace.PASSING:
        return 1
    if before.pace is Pace.PASSING:
        return LINGERS_IN_HALL if to_hall and after.pace is Pace.BUSY else ON_COMING_IN[after.pace]
    if before.pace is Pace.BUSY:
        return SITS_DOWN
    if after.pace is Pace.AT_THE_DOOR:
        return 0
    return GETS_BUSY if after.pace is Pace.BUSY else ROLLS_OVER if before.in_bed and after.in_bed else CHANGES_SEAT


def _welcome(home: Home, resident: str, before: Spot, after: Spot) -> float:
    """People look into each other's rooms more often than they settle there, and hardly take each other's beds."""
    own = _own(resident, after.owner(home))
    if after.fleeting:
        return 1 if after.room == before.room else own
    return own**2 if after.in_bed else own**0.5 if after.pace is Pace.BUSY else own


def _own(resident: str, owner: str | None) -> float:
    return 1 if owner in (resident, None) else STRANGER


def _seconds(home: Home, spot: Spot) -> float:
    sitting = IN_BED_SECONDS if spot.in_bed else IN_BATHROOM_SECONDS if _in_bathroom(home, spot) else SITTING_SECONDS
    return USUAL_SECONDS.get(spot.pace, sitting)


def _movements(home: Home, spot: Spot) -> float:
    resting = MOVEMENTS_IN_BED if spot.in_bed else MOVEMENTS_SITTING
    return MOVEMENTS.get(spot.pace, MOVEMENTS_IN_BATHROOM if _in_bathroom(home, spot) else resting)


def _in_bathroom(home: Home, spot: Spot) -> bool:
    return spot.room is not None and home.rooms[spot.room].kind == "bathroom"
