"""The rates, a second, at which residents and pets move and are detected, before anything is learned about a home."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from .location_states import LocationState, MotionMode
from .sensor_groups import Modality, SensorGroup

USUAL_SECONDS = {
    MotionMode.PASSING: 5,
    MotionMode.AT_THE_DOOR: 5,
    MotionMode.BUSY: 180,
    MotionMode.OUT: 7200,
    MotionMode.LOST: 7200,
}
SITTING_SECONDS, IN_BED_SECONDS, IN_BATHROOM_SECONDS = 1200, 7200, 120

# Weights among the things that somebody might do next.
ON_COMING_IN = {
    MotionMode.BUSY: 1,
    MotionMode.SETTLED: 0.5,
    MotionMode.SEATED: 0.5,
    MotionMode.ASLEEP: 0.1,
    MotionMode.AT_THE_DOOR: 0.3,
}
LINGERS_IN_HALL = 0.15
INTO_ROOM, INTO_HALL, ROOM_TO_ROOM = 0.3, 0.5, 0.03
SITS_DOWN, GETS_BUSY, CHANGES_SEAT, ROLLS_OVER = 0.1, 0.2, 0.03, 0.5  # beside 1 for leaving the room
MISSED = 0.003  # the whole way to another room
GETS_LOST = 0.001
STRANGER = 0.005  # how much less often somebody uses a room or thing that is another's

MOVEMENTS = {MotionMode.PASSING: 0.7, MotionMode.AT_THE_DOOR: 1 / 25, MotionMode.BUSY: 1 / 25}
MOVEMENTS_SITTING, MOVEMENTS_IN_BED, MOVEMENTS_IN_BATHROOM = 1 / 400, 1 / 3000, 1 / 130
SEEN_FROM_HALL, SEEN_FROM_ROOM, MOST_SEEN_FROM_AFAR = 0.01, 0.005, 0.3  # through an open door
PRESSES_MAT, OPENS_DOOR = 0.3, 1.5
HANDLES, HANDLES_SITTING, BRUSHES_MAT, OPENS_DOOR_AND_STAYS = 3e-3, 1e-4, 1e-4, 1e-3
NOISE, GHOSTS, PET = 1e-6, 1e-5, 2e-4


SECONDS = {**USUAL_SECONDS, MotionMode.BUSY: 60}
DOZING_SECONDS, MOVEMENTS_DOZING = 3600, 1 / 2000
DOZES_UNSEEN = 0.1  # beside 1 for leaving the room
PREFERS = {MotionMode.BUSY: 3, MotionMode.SEATED: 0.1}  # times as much as a person does
NEVER = 1e-9


def usual_moves(home: Home, resident: str, all_states: Sequence[LocationState]) -> NDArray[np.float64]:
    """(state before, state after)"""
    weights = np.array(
        [[next_weight(home, a, b) * _welcome(home, resident, a, b) for b in all_states] for a in all_states]
    )
    np.fill_diagonal(weights, 0)
    return weights / (weights.sum(axis=1) * [_seconds(home, state) for state in all_states])[:, None]


def usual_detections(home: Home, resident: str, state: LocationState, group: SensorGroup) -> float:
    """How often this resident, at this state, sets off the group while it is idle."""
    if state.room is None:
        return 0
    here, afoot = state.room == group.room, state.mode in (MotionMode.PASSING, MotionMode.BUSY)
    if group.modality is Modality.MOTION:
        through_door = SEEN_FROM_HALL if home.rooms[group.room].kind == "hall" else SEEN_FROM_ROOM
        return _movements(home, state) if here else min(_movements(home, state), MOST_SEEN_FROM_AFAR) * through_door
    if group in (state.at, state.watching):
        return OPENS_DOOR if group.modality is Modality.EXIT else PRESSES_MAT
    if group.modality is Modality.EXIT:
        return OPENS_DOOR_AND_STAYS * (here and state.mode is MotionMode.BUSY)
    rate = BRUSHES_MAT * afoot if group.modality is Modality.MAT else HANDLES if afoot else HANDLES_SITTING
    return here * rate * _own(resident, group.owner)


def usual_noise(home: Home, group: SensorGroup) -> float:
    """How often the group goes off with no resident behind it."""
    return NOISE if group.modality is not Modality.MOTION else PET if home.pets else GHOSTS


def next_weight(home: Home, before: LocationState, after: LocationState) -> float:
    if MotionMode.OUT in (before.mode, after.mode):
        return MotionMode.AT_THE_DOOR in (before.mode, after.mode)
    if before.mode is MotionMode.AT_THE_DOOR:
        return after == LocationState(MotionMode.PASSING, before.room)
    if after.room is None:
        return GETS_LOST * (before.mode is not MotionMode.PASSING)
    if before.room is None:
        return after.mode is MotionMode.PASSING
    from_hall, to_hall = (home.rooms[room].kind == "hall" for room in (before.room, after.room))
    if before.room != after.room:
        if before.mode is not MotionMode.PASSING:
            return MISSED * (after.mode is MotionMode.PASSING)
        return (after.mode is MotionMode.PASSING) * (INTO_ROOM if from_hall else INTO_HALL if to_hall else ROOM_TO_ROOM)
    if after.mode is MotionMode.PASSING:
        return 1
    if before.mode is MotionMode.PASSING:
        return LINGERS_IN_HALL if to_hall and after.mode is MotionMode.BUSY else ON_COMING_IN[after.mode]
    if before.mode is MotionMode.BUSY:
        return SITS_DOWN
    if after.mode is MotionMode.AT_THE_DOOR:
        return 0
    return (
        GETS_BUSY if after.mode is MotionMode.BUSY else ROLLS_OVER if before.in_bed and after.in_bed else CHANGES_SEAT
    )


def _welcome(home: Home, resident: str, before: LocationState, after: LocationState) -> float:
    """People look into each other's rooms more often than they settle there, and hardly take each other's beds."""
    own = _own(resident, after.owner(home))
    if after.fleeting:
        return 1 if after.room == before.room else own
    return own**2 if after.in_bed else own**0.5 if after.mode is MotionMode.BUSY else own


def _own(resident: str, owner: str | None) -> float:
    return 1 if owner in (resident, None) else STRANGER


def _seconds(home: Home, state: LocationState) -> float:
    sitting = IN_BED_SECONDS if state.in_bed else IN_BATHROOM_SECONDS if _in_bathroom(home, state) else SITTING_SECONDS
    return USUAL_SECONDS.get(state.mode, sitting)


def _movements(home: Home, state: LocationState) -> float:
    resting = MOVEMENTS_IN_BED if state.in_bed else MOVEMENTS_SITTING
    return MOVEMENTS.get(state.mode, MOVEMENTS_IN_BATHROOM if _in_bathroom(home, state) else resting)


def _in_bathroom(home: Home, state: LocationState) -> bool:
    return state.room is not None and home.rooms[state.room].kind == "bathroom"


class PetModel:
    """Its rates are a second, as a resident's are, but are not learned."""

    def __init__(self, home: Home, states: Sequence[LocationState], groups: Sequence[SensorGroup]) -> None:
        weights = np.array([[_pet_weight(home, before, after) for after in states] for before in states])
        np.fill_diagonal(weights, 0)
        seconds = [SECONDS.get(state.mode, DOZING_SECONDS) for state in states]
        self.moves: NDArray[np.float64] = weights / (weights.sum(axis=1) * seconds)[:, None]
        self.detections = np.array([[_pet_detections(state, group) for group in groups] for state in states])
        self.frequented = np.array([_is_frequented(state) for state in states])


def _is_frequented(state: LocationState) -> bool:
    """If it goes out, it is by a flap, which is as good as dozing unseen. A bed's mat is taken to be for people."""
    return not (state.in_bed or state.watching) and state.mode not in (MotionMode.AT_THE_DOOR, MotionMode.OUT)


def _pet_weight(home: Home, before: LocationState, after: LocationState) -> float:
    if before.mode is MotionMode.BUSY and after.mode is MotionMode.LOST:
        return DOZES_UNSEEN
    return next_weight(home, before, after) * (PREFERS.get(after.mode, 1) if _is_frequented(after) else NEVER)


def _pet_detections(state: LocationState, group: SensorGroup) -> float:
    if group.modality is Modality.MOTION:
        return MOVEMENTS.get(state.mode, MOVEMENTS_DOZING) * (state.room == group.room)
    return PRESSES_MAT * (state.at == group and _is_frequented(state))
