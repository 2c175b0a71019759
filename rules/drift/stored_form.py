"""What has been learned of a home's habits, as plain data by sensor and resident.

These classes, and those that they hold, are a stored form: see `rules/learned.py` before changing one.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ...home.alerts import MeasureName
from .mean_shift import DailyValue
from .patterns.changes import PatternChange
from .patterns.counts import DayCounts
from .seasons import WeeklyLevel
from .series import DriftEpisode


@dataclass(frozen=True)
class SensorBaseline:
    days: float
    activity: float
    missing: int


@dataclass(frozen=True)
class SensorBaselinesMemory:
    sensors: dict[str, SensorBaseline]
    crowded: list[bool]


@dataclass(frozen=True)
class DayShapeMemory:
    resident: str | None
    inferred: bool
    days: int
    usual: list[float]
    lately: list[float]


@dataclass(frozen=True)
class MeasurerMemory:
    nights: SensorBaselinesMemory
    days: SensorBaselinesMemory
    routines: list[DayShapeMemory]
    rests: list[tuple[float, float]]
    nights_away: dict[str, int]


@dataclass(frozen=True)
class SeriesMemory:
    measure: MeasureName
    resident: str | None
    sensors: list[str]
    inferred: bool
    people: int
    detail: str
    days: list[DailyValue]
    reference: list[DailyValue]
    episode: DriftEpisode | None
    weeks: list[WeeklyLevel] = field(default_factory=list)


@dataclass(frozen=True)
class SensorUse:
    roles: list[str]
    owner: str | None


@dataclass(frozen=True)
class DriftMemory:
    """The first three say what the home was like, and so which of the rest still holds after its config is edited."""

    timezone: str
    residents: list[str]
    sensors: dict[str, SensorUse]
    measuring: MeasurerMemory
    tracks: list[SeriesMemory]
    day_counts: list[DayCounts] = field(default_factory=list)
    pattern_changes: list[PatternChange] = field(default_factory=list)
