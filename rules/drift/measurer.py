"""Takes the readings of each night and day, and says which of them are fit to learn from."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

import numpy as np

from ...home.measures import SHOWN
from ...sensors.roles import Mask, Roles
from .day_measures import DayShape, measure_day
from .night_measures import NightMeasures
from .period import Period, Reading
from .priors import A_WHILE, BASELINE_DAYS, CRITERIA, LONGEST_ABSENCE, SEEN_THROUGHOUT
from .sensor_baselines import SensorBaselines
from .stored_form import MeasurerMemory


class Circumstances(NamedTuple):
    empty: bool
    set_aside: bool  # by a caregiver, as a time away or with guests
    crowded: bool  # as recognition sees it

    @classmethod
    def of(cls, period: Period, baselines: SensorBaselines, empty: bool) -> Circumstances:
        return cls(empty, bool(np.count_nonzero(period.log.set_aside) >= A_WHILE), baselines.seems_crowded(period))


class Measurement(NamedTuple):
    reading: Reading  # its value is None if it could not be measured
    coverage: float
    ordinary: bool  # no gap, absence, visitor or faulty sensor had a hand in it


class Measurements(NamedTuple):
    """The entries of one night or day."""

    day: date
    entries: list[Measurement]
    baselines: SensorBaselines
    swapped: Mask  # (sensors,): given up on, or back in use, from now on
    ordinary: bool  # everyone was living here as usual, with no guests


class Measurer:
    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._nights, self.days = SensorBaselines(roles), SensorBaselines(roles)
        self._routines: dict[str | None, DayShape] = {}
        self._rests: deque[tuple[float, float]] = deque(maxlen=BASELINE_DAYS)  # the whole home's bedtimes and risings
        self._nights_away: dict[str, int] = {}  # in a row, for each resident who did not sleep here last night

    def remember(self, sensors: Sequence[str]) -> MeasurerMemory:
        nights, days = self._nights.remember(sensors), self.days.remember(sensors)
        routines = [routine.remember() for routine in self._routines.values()]
        return MeasurerMemory(nights, days, routines, list(self._rests), dict(self._nights_away))

    def recall(self, sensors: Sequence[str], memory: MeasurerMemory) -> None:
        self._nights.recall(sensors, memory.nights)
        self.days.recall(sensors, memory.days)
        self._routines = {routine.resident: DayShape.recalled(routine) for routine in memory.routines}
        self._rests, self._nights_away = deque(memory.rests, BASELINE_DAYS), dict(memory.nights_away)

    def night(self, period: Period, may_wait: bool) -> Measurements | None:
        """None if someone is still in bed, and the night can be judged later."""
        usual = (median(bed for bed, _ in self._rests), median(up for _, up in self._rests)) if self._rests else None
        night, empty = NightMeasures(period, usual), self._nights.is_empty(period)
        if may_wait and not (night.over or empty):
            return None
        empty |= night.lifeless
        self._nights_away = {resident: self._nights_away.get(resident, 0) + (not empty) for resident in night.absent}
        unusual = Circumstances.of(period, self._nights, empty)
        if not any(unusual) and night.rest_hours:
            self._rests.append(night.rest_hours)
        return self._measurements(period, night.readings, self._nights, unusual)

    def day(self, period: Period) -> Measurements:
        unusual = Circumstances.of(period, self.days, self.days.is_empty(period))
        readings = list(measure_day(period))
        for movement in [reading for reading in readings if reading.name == "movement"]:
            routine = self._routines.setdefault(movement.resident, DayShape(movement.resident, movement.inferred))
            learn = self._measurement(period, movement, self.days, unusual).ordinary
            readings.append(routine.measure(period, learn))
        return self._measurements(period, readings, self.days, unusual)

    def forget_routine(self, resident: str | None) -> None:
        self._routines.pop(resident, None)

    def _measurements(
        self, period: Period, readings: Iterable[Reading], baselines: SensorBaselines, unusual: Circumstances
    ) -> Measurements:
        entries = [self._measurement(period, reading, baselines, unusual) for reading in readings]
        learn = not any(unusual) and not self._is_short_handed(period)
        return Measurements(
            period.day,
            entries,
            baselines,
            baselines.learn(period) if learn else period.seen < 0,
            learn and not period.cut_short,
        )

    def _measurement(
        self, period: Period, reading: Reading, baselines: SensorBaselines, unusual: Circumstances
    ) -> Measurement:
        of_all, coverage = baselines.coverage(reading.sensors, period.seen)
        gone = unusual.empty or reading.resident in {*self._nights_away, *period.marked_away}
        seen_out = reading.name == "time_out" and reading.value
        if coverage < SHOWN or period.cut_short or (gone and not seen_out):
            reading = reading._replace(value=None)
        seen = coverage >= CRITERIA[reading.name].coverage and period.seen[reading.sensors].max() >= SEEN_THROUGHOUT
        # With one resident away, neither the household's figures nor any share of them are the usual ones.
        skewed = self._is_short_handed(period) and (reading.resident is None or reading.inferred)
        # A guess at guests does not outweigh a bed sensor, or recognition could hide a change by taking it for one.
        guests = unusual.set_aside or (unusual.crowded and not (reading.sensors & self._roles.beds).any())
        ordinary = bool(seen and not (gone or skewed or guests))
        return Measurement(reading, of_all, ordinary)

    def _is_short_handed(self, period: Period) -> bool:
        return bool(period.marked_away) or any(nights <= LONGEST_ABSENCE for nights in self._nights_away.values())
