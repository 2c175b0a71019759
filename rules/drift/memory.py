"""What has been learned of a home's habits, as plain data by sensor and resident.

These classes, with `Day`, `Baseline` and `Episode`, are a stored form: see `rules/learned.py` before changing one.
"""

from __future__ import annotations

from dataclasses import dataclass

from ...home.alerts import MeasureName
from .shift import Day
from .track import Episode


@dataclass(frozen=True)
class SensorNorm:
    days: float
    activity: float
    missing: int


@dataclass(frozen=True)
class NormsMemory:
    sensors: dict[str, SensorNorm]
    crowded: list[bool]


@dataclass(frozen=True)
class RoutineMemory:
    resident: str | None
    inferred: bool
    days: int
    usual: list[float]
    lately: list[float]


@dataclass(frozen=True)
class MeasuringMemory:
    nights: NormsMemory
    days: NormsMemory
    routines: list[RoutineMemory]
    rests: list[tuple[float, float]]
    nights_away: dict[str, int]


@dataclass(frozen=True)
class TrackMemory:
    measure: MeasureName
    resident: str | None
    sensors: list[str]
    inferred: bool
    people: int
    detail: str
    days: list[Day]
    reference: list[Day]
    episode: Episode | None


@dataclass(frozen=True)
class SensorUse:
    roles: list[str]
    owner: str | None


@dataclass(frozen=True)
class HabitsMemory:
    """The first three say what the home was like, and so which of the rest still holds after its config is edited."""

    timezone: str
    residents: list[str]
    sensors: dict[str, SensorUse]
    measuring: MeasuringMemory
    tracks: list[TrackMemory]
