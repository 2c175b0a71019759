"""A pet as one more track: it prowls for some minutes, dozes for long, and opens nothing.

The background's sightings come one by one, so without this track a prowl would be put down to a resident who is out.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from .spots import MOVEMENTS, PRESSES_MAT, USUAL_SECONDS, Pace, Spot, next_weight
from .witnesses import Sense, Witness

SECONDS = {**USUAL_SECONDS, Pace.BUSY: 60}
DOZING_SECONDS, MOVEMENTS_DOZING = 3600, 1 / 2000
DOZES_UNSEEN = 0.1  # beside 1 for leaving the room
PREFERS = {Pace.BUSY: 3, Pace.SEATED: 0.1}  # times as much as a person does
NEVER = 1e-9


class Pet:
    """Its rates are a second, as a resident's are, but are not learned."""

    def __init__(self, home: Home, spots: Sequence[Spot], witnesses: Sequence[Witness]) -> None:
        weights = np.array([[_next_weight(home, before, after) for after in spots] for before in spots])
        np.fill_diagonal(weights, 0)
        seconds = [SECONDS.get(spot.pace, DOZING_SECONDS) for spot in spots]
        self.moves: NDArray[np.float64] = weights / (weights.sum(axis=1) * seconds)[:, None]
        self.sightings = np.array([[_sightings(spot, witness) for witness in witnesses] for spot in spots])
        self.haunts = np.array([_is_haunt(spot) for spot in spots])


def _is_haunt(spot: Spot) -> bool:
    """If it goes out, it is by a flap, which is as good as dozing unseen. A bed's mat is taken to be for people."""
    return not (spot.in_bed or spot.watching) and spot.pace not in (Pace.AT_THE_DOOR, Pace.OUT)


def _next_weight(home: Home, before: Spot, after: Spot) -> float:
    if before.pace is Pace.BUSY and after.pace is Pace.LOST:
        return DOZES_UNSEEN
    return next_weight(home, before, after) * (PREFERS.get(after.pace, 1) if _is_haunt(after) else NEVER)


def _sightings(spot: Spot, witness: Witness) -> float:
    if witness.sense is Sense.MOTION:
        return MOVEMENTS.get(spot.pace, MOVEMENTS_DOZING) * (spot.room == witness.room)
    return PRESSES_MAT * (spot.at == witness and _is_haunt(spot))
