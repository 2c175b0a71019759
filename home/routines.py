"""Routines: ways of using a room that recur, found with no labels."""

from __future__ import annotations

import hashlib
from statistics import median
from typing import NamedTuple

from .clock import MINUTE

RESOLUTION = 5 * MINUTE  # occurrences begin and end on multiples of this


class Routine(NamedTuple):
    room: str | None
    sensors: tuple[str, ...]  # its frequent set, which tells it from every other routine
    sometimes: tuple[str, ...]  # sensors that join in less often
    by_hour: tuple[float, ...]  # how its time is spread over the 24 local hours; sums to 1
    days: int  # on how many it occurred
    occurrences: tuple[tuple[float, float], ...]

    @property
    def key(self) -> str:
        """The same from one night's discovery to the next."""
        return hashlib.sha256(repr(sorted(self.sensors)).encode()).hexdigest()[:8]

    @property
    def usual_hour(self) -> int:
        return self.by_hour.index(max(self.by_hour))

    @property
    def typical_seconds(self) -> float:
        return median(end - start for start, end in self.occurrences)


class Unit(NamedTuple):
    """One cell of the map on which alike moments lie near one another."""

    row: int
    column: int
    height: float  # the U-matrix: 0 where its neighbours are like it, 1 at the sharpest border
    routine: int | None  # a position in `Discovery.routines`


class Discovery(NamedTuple):
    routines: list[Routine]
    units: list[Unit]
