"""Takes the readings of each night and day, and says which of them are fit to learn from."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

import numpy as np

from ...home.clock import MINUTE, TICK
from ...home.measures import SHOWN
from ...sensors.roles import Mask, Roles
from .concerns import CONCERNS
from .day import measure_day
from .memory import MeasuringMemory
from .night import Night
from .norms import MEMORY, Norms
from .routine import Routine
from .stretch import Reading, Stretch

SEEN_THROUGHOUT = 0.85  # of the time, by at least one of a measure's sensors
A_WHILE = 30 * MINUTE // TICK
LONGEST_ABSENCE = 21  # nights, after which the others' life without a resident is the household's life


class Circumstances(NamedTuple):
    empty: bool
    set_aside: bool  # by a caregiver, as a time away or with guests
    crowded: bool  # as recognition sees it

    @classmethod
    def of(cls, stretch: Stretch, norms: Norms, empty: bool) -> Circumstances:
        return cls(empty, bool(np.count_nonzero(stretch.diary.set_aside) >= A_WHILE), norms.seems_crowded(stretch))


class Entry(NamedTuple):
    reading: Reading  # its value is None if it could not be measured
    coverage: float
    ordinary: bool  # no gap, absence, visitor or faulty sensor had a hand in it


class Sheet(NamedTuple):
    """The entries of one night or day."""

    day: date
    entries: list[Entry]
    norms: Norms
    swapped: Mask  # (sensors,): given up on, or back in use, from now on


class Measuring:
    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._nights, self.days = Norms(roles), Norms(roles)
        self._routines: dict[str | None, Routine] = {}
        self._rests: deque[tuple[float, float]] = deque(maxlen=MEMORY)  # the whole home's bedtimes and risings
        self._nights_away: dict[str, int] = {}  # in a row, for each resident who did not sleep here last night

    def remember(self, sensors: Sequence[str]) -> MeasuringMemory:
        nights, days = self._nights.remember(sensors), self.days.remember(sensors)
        routines = [routine.remember() for routine in self._routines.values()]
        return MeasuringMemory(nights, days, routines, list(self._rests), dict(self._nights_away))

    def recall(self, sensors: Sequence[str], memory: MeasuringMemory) -> None:
        self._nights.recall(sensors, memory.nights)
        self.days.recall(sensors, memory.days)
        self._routines = {routine.resident: Routine.recalled(routine) for routine in memory.routines}
        self._rests, self._nights_away = deque(memory.rests, MEMORY), dict(memory.nights_away)

    def night(self, stretch: Stretch, may_wait: bool) -> Sheet | None:
        """None if someone is still in bed, and the night can be judged later."""
        usual = (median(bed for bed, _ in self._rests), median(up for _, up in self._rests)) if self._rests else None
        night, empty = Night(stretch, usual), self._nights.is_empty(stretch)
        if may_wait and not (night.over or empty):
            return None
        empty |= night.lifeless
        self._nights_away = {resident: self._nights_away.get(resident, 0) + (not empty) for resident in night.absent}
        unusual = Circumstances.of(stretch, self._nights, empty)
        if not any(unusual) and night.rest_hours:
            self._rests.append(night.rest_hours)
        return self._sheet(stretch, night.readings, self._nights, unusual)

    def day(self, stretch: Stretch) -> Sheet:
        unusual = Circumstances.of(stretch, self.days, self.days.is_empty(stretch))
        readings = list(measure_day(stretch))
        for movement in [reading for reading in readings if reading.name == "movement"]:
            routine = self._routines.setdefault(movement.resident, Routine(movement.resident, movement.inferred))
            learn = self._entry(stretch, movement, self.days, unusual).ordinary
            readings.append(routine.measure(stretch, learn))
        return self._sheet(stretch, readings, self.days, unusual)

    def forget_routine(self, resident: str | None) -> None:
        self._routines.pop(resident, None)

    def _sheet(self, stretch: Stretch, readings: Iterable[Reading], norms: Norms, unusual: Circumstances) -> Sheet:
        entries = [self._entry(stretch, reading, norms, unusual) for reading in readings]
        learn = not any(unusual) and not self._short_handed
        return Sheet(stretch.day, entries, norms, norms.learn(stretch) if learn else stretch.seen < 0)

    def _entry(self, stretch: Stretch, reading: Reading, norms: Norms, unusual: Circumstances) -> Entry:
        coverage = norms.coverage_of_those_in_use(reading.sensors, stretch.seen)
        gone = unusual.empty or reading.resident in self._nights_away
        seen_out = reading.name == "time_out" and reading.value
        if coverage < SHOWN or stretch.cut_short or (gone and not seen_out):
            reading = reading._replace(value=None)
        seen = coverage >= CONCERNS[reading.name].coverage and stretch.seen[reading.sensors].max() >= SEEN_THROUGHOUT
        # With one resident away, neither the household's figures nor any share of them are the usual ones.
        skewed = self._short_handed and (reading.resident is None or reading.inferred)
        # A guess at guests does not outweigh a bed sensor, or recognition could hide a change by taking it for one.
        guests = unusual.set_aside or (unusual.crowded and not (reading.sensors & self._roles.beds).any())
        ordinary = bool(seen and not (gone or skewed or guests))
        return Entry(reading, norms.coverage(reading.sensors, stretch.seen), ordinary)

    @property
    def _short_handed(self) -> bool:
        return any(nights <= LONGEST_ABSENCE for nights in self._nights_away.values())
