"""The rates, a second, at which residents and pets move and are detected, before anything is learned about a home."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from . import priors
from .location_states import LocationState, MotionMode
from .sensor_groups import Modality, SensorGroup

PET_STATES = 2
DOZING, PROWLING = range(PET_STATES)


def usual_moves(home: Home, resident: str, all_states: Sequence[LocationState]) -> NDArray[np.float64]:
    """(state before, state after)"""
    weights = np.array(
        [[_next_weight(home, a, b) * _welcome(home, resident, a, b) for b in all_states] for a in all_states]
    )
    np.fill_diagonal(weights, 0)
    return weights / (weights.sum(axis=1) * [_seconds(home, state) for state in all_states])[:, None]


def usual_detections(resident: str, state: LocationState, group: SensorGroup) -> float:
    """How often this resident, in this state, sets off the group while it is idle."""
    if state.room is None:
        return 0
    here = state.room == group.room
    if group.modality is Modality.MOTION:
        return _movements(state) * (1 if here else priors.SEEN_THROUGH_DOOR)
    if group in (state.at, state.watching):
        return priors.AT_ONCE
    if not here or group.modality is Modality.MAT:
        return 0
    if group.modality is Modality.EXIT:
        return priors.HANDLES * (state.mode is MotionMode.BUSY)
    afoot = state.mode in (MotionMode.PASSING, MotionMode.BUSY)
    return (priors.HANDLES if afoot else priors.HANDLES_SETTLED) * _own(resident, group.owner)


def usual_noise(home: Home, group: SensorGroup) -> float:
    """How often the group goes off with no track behind it."""
    return priors.NOISE_WITH_PETS if home.pets and group.modality is Modality.MOTION else priors.NOISE


def kept_on(home: Home, group: SensorGroup) -> float:
    """How many times the background is expected to keep the group on, in each step within an interval."""
    if group.modality is Modality.SCREEN:
        return priors.LEFT_ON
    return priors.KEPT_ON_BY_PET if home.pets and group.is_seat else priors.KEPT_ON_BY_NOBODY


def _next_weight(home: Home, before: LocationState, after: LocationState) -> float:
    if MotionMode.OUT in (before.mode, after.mode):
        return MotionMode.AT_THE_DOOR in (before.mode, after.mode)
    if before.mode is MotionMode.AT_THE_DOOR:
        return after == LocationState(MotionMode.PASSING, before.room)
    was_passing, is_passing = before.mode is MotionMode.PASSING, after.mode is MotionMode.PASSING
    if after.room is None:
        return 0 if was_passing else priors.MOVES_UNSEEN
    if before.room is None:
        return is_passing
    if before.room != after.room:
        by_hall = "hall" in (home.rooms[before.room].kind, home.rooms[after.room].kind)
        onward = priors.GOES_ON if by_hall else priors.ROOM_TO_ROOM
        return is_passing * (onward if was_passing else priors.MOVES_UNSEEN)
    if was_passing or is_passing:
        return priors.GOES_ON if was_passing else 1
    if MotionMode.BUSY in (before.mode, after.mode):
        return priors.SITS_OR_STANDS
    return 0 if after.mode is MotionMode.AT_THE_DOOR else priors.CHANGES_SEAT


def _welcome(home: Home, resident: str, before: LocationState, after: LocationState) -> float:
    """People look into each other's rooms more often than they settle there, and hardly take each other's beds."""
    own = _own(resident, after.owner(home))
    if after.fleeting:
        return 1 if after.room == before.room else own
    return own**2 if after.in_bed else own**0.5 if after.mode is MotionMode.BUSY else own


def _own(resident: str, owner: str | None) -> float:
    return 1 if owner in (resident, None) else priors.USES_ANOTHERS


def _seconds(home: Home, state: LocationState) -> float:
    if state.fleeting:
        return priors.PASSING_SECONDS
    if state.mode is MotionMode.BUSY:
        return priors.BUSY_SECONDS
    if state.room is None or state.in_bed:
        return priors.LONG_STAY_SECONDS
    return priors.SETTLED_IN_BATHROOM_SECONDS if home.rooms[state.room].kind == "bathroom" else priors.SETTLED_SECONDS


def _movements(state: LocationState) -> float:
    if state.at_rest:
        return priors.MOVEMENTS_ASLEEP if state.in_bed else priors.MOVEMENTS_SETTLED
    return priors.MOVEMENTS_PASSING if state.mode is MotionMode.PASSING else priors.MOVEMENTS_BUSY


class PetModel:
    """One more track for all the pets, which doze for long, prowl, and open nothing. Its rates are not learned.

    The background's detections come one by one, so without it a prowl would be put down to a resident who is out.
    Which room a pet is in tells too little to follow. So it has only the first `PET_STATES` of a track's states.
    """

    def __init__(self, states: int, groups: Sequence[SensorGroup]) -> None:
        self.moves = np.zeros((states, states))
        self.moves[DOZING, PROWLING] = 1 / priors.LONG_STAY_SECONDS
        self.moves[PROWLING, DOZING] = 1 / priors.BUSY_SECONDS
        motion = np.array([group.modality is Modality.MOTION for group in groups])
        self.detections = np.zeros((states, len(groups)))
        self.detections[PROWLING] = priors.PET_MOVEMENTS * motion / motion.sum()
        self.detections[PROWLING, [group.is_seat for group in groups]] = priors.PET_JUMPS
        self.start = np.zeros(states)
        self.start[[DOZING, PROWLING]] = priors.LONG_STAY_SECONDS, priors.BUSY_SECONDS
        self.start /= self.start.sum()
