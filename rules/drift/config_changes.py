"""Fits what was learned of the habits to the home as it is described now.

A baseline is kept unless its measure has come to mean something else, when keeping it would raise a false alert.
"""

from __future__ import annotations

from dataclasses import replace

from ...home.config import Home
from ...home.former_keys import current_keys
from ...home.measures import MEASURES
from ...home.roles import SensorRoles
from ...sensors.roles import Roles
from .patterns.changes import PatternChange
from .patterns.counts import DayCounts, Occurrence
from .priors import CRITERIA, LEAST_WEIGHT
from .stored_form import DriftMemory, SensorBaselinesMemory, SensorUse, SeriesMemory

# The stored name of each set of `SensorRoles`.
_ROLES = {name: name for name in ("tags", "exits", "beds", "pillboxes")} | {"stirring": "activity"}
_ROLES |= {name: name for name in ("bathroom", "kitchen", "bedroom", "hall", "living")}
_PERSONAL = {"time_out": "tags", "medication_time": "pillboxes"}  # and beds, for the measures of the night


def sensor_uses(home: Home) -> dict[str, SensorUse]:
    roles, alone = SensorRoles(home), Roles(home).sole_resident
    return {
        key: SensorUse(
            [role for role, name in _ROLES.items() if key in getattr(roles, name)], alone or home.owner(sensor)
        )
        for key, sensor in home.sensors.items()
    }


def adapt_to(memory: DriftMemory, home: Home) -> DriftMemory:
    """It has today's keys. A sensor that is now used for something else counts as one removed and another added."""
    edit, measuring = _ConfigChange(memory, home), memory.measuring
    tracks = [
        replace(series, resident=edit.resident(series.resident), sensors=edit.kept(series.sensors))
        for series in memory.tracks
        if edit.spares(series)
    ]
    with_routine = {series.resident for series in tracks if series.measure == "routine"}
    routines = [replace(routine, resident=edit.resident(routine.resident)) for routine in measuring.routines]
    measuring = replace(
        measuring,
        nights=edit.baselines(measuring.nights),
        days=edit.baselines(measuring.days),
        routines=[routine for routine in routines if routine.resident in with_routine],
        rests=measuring.rests if edit.same_zone and edit.same_people else [],
        nights_away={edit.residents[key]: n for key, n in measuring.nights_away.items() if key in edit.residents},
    )
    # Patterns are of the whole household, by the clock.
    days, changes = (memory.day_counts, memory.pattern_changes) if edit.same_zone and edit.same_people else ([], [])
    days, changes = (
        [edit.day_counts(day) for day in days],
        [new for old in changes if (new := edit.pattern_change(old))],
    )
    return DriftMemory(home.timezone, list(home.residents), edit.uses, measuring, tracks, days, changes)


class _ConfigChange:
    """How the home differs from the one in which the habits were learned."""

    def __init__(self, memory: DriftMemory, home: Home) -> None:
        self._memory, self.uses = memory, sensor_uses(home)
        self.residents, self._keys, self._rooms = current_keys(home.residents), current_keys(home.sensors), home.rooms
        self.sensors = {
            old: key
            for old, key in self._keys.items()
            if old in memory.sensors and memory.sensors[old].roles == self.uses[key].roles
        }
        self.same_zone = memory.timezone == home.timezone
        self.same_people = {self.residents.get(key) for key in memory.residents} == set(home.residents)

    def resident(self, old: str | None) -> str | None:
        return old and self.residents.get(old, old)

    def kept(self, sensors: list[str]) -> list[str]:
        return [self.sensors[old] for old in sensors if old in self.sensors]

    def baselines(self, baselines: SensorBaselinesMemory) -> SensorBaselinesMemory:
        kept = {self.sensors[old]: norm for old, norm in baselines.sensors.items() if old in self.sensors}
        return replace(baselines, sensors=kept)

    def day_counts(self, day: DayCounts) -> DayCounts:
        """A sensor that has gone or moved stays among the day's, which so is not compared with days that lack it."""
        working = {self._keys.get(old, old): room for old, room in day.working.items()}
        return replace(day, working=working, occurrences=[self._occurrence(what) for what in day.occurrences])

    def pattern_change(self, change: PatternChange) -> PatternChange | None:
        """None if a sensor that showed it has gone, or is used for something else."""
        pattern = change.pattern._replace(what=self._occurrence(change.pattern.what))
        now = replace(
            change, pattern=pattern, resident=self.resident(change.resident), sensors=self.kept(change.sensors)
        )
        is_in_place = pattern.what.kind != "room" or pattern.what.name in self._rooms
        return now if is_in_place and len(now.sensors) == len(change.sensors) else None

    def _occurrence(self, what: Occurrence) -> Occurrence:
        name = self._keys.get(what.name, what.name) if what.kind in ("object", "mat") else what.name
        return what._replace(name=name, resident=self.resident(what.resident))

    def spares(self, series: SeriesMemory) -> bool:
        by_the_clock = MEASURES[series.measure].unit == "clock" or series.measure == "routine"
        return (
            (self.same_zone or not by_the_clock)
            and self._is_of_the_same_people(series)
            and (not MEASURES[series.measure].nightly or self._has_the_same_beds(series))
            and self._lost_share(series) <= 1 - CRITERIA[series.measure].coverage
        )

    def _is_of_the_same_people(self, series: SeriesMemory) -> bool:
        """A sensor of one's own measures its owner, whoever else lives here."""
        role = "beds" if MEASURES[series.measure].nightly else _PERSONAL.get(series.measure)
        personal = [key for key in self.kept(series.sensors) if role in self.uses[key].roles]
        if series.resident and personal:
            return all(self.uses[key].owner == self.resident(series.resident) for key in personal)
        return self.same_people

    def _has_the_same_beds(self, series: SeriesMemory) -> bool:
        """A night measured by a bed sensor is not like one measured by the home's stillness."""

        def beds(uses: dict[str, SensorUse], resident: str | None) -> set[str]:
            return {key for key, use in uses.items() if "beds" in use.roles and resident in (None, use.owner)}

        before = {self.sensors.get(old) for old in beds(self._memory.sensors, series.resident)}
        return before == beds(self.uses, self.resident(series.resident))

    def _lost_share(self, series: SeriesMemory) -> float:
        """Of its usual signs, those that came from sensors that are gone."""
        measuring = self._memory.measuring
        baselines = (measuring.nights if MEASURES[series.measure].nightly else measuring.days).sensors
        weights = {old: LEAST_WEIGHT + (baselines[old].activity if old in baselines else 0) for old in series.sensors}
        return sum(weight for old, weight in weights.items() if old not in self.sensors) / (sum(weights.values()) or 1)
