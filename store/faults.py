"""When each sensor was faulty, and what that leaves of the daily measures."""

from __future__ import annotations

import math
from datetime import date, timedelta
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ..home.alerts import FaultKind, Measure, MeasureName
from ..home.clock import DAY, HOUR, at_local, local
from ..home.config import Home
from ..home.measures import MEASURES, SHOWN
from ..home.roles import SensorRoles
from .alerts import alert_rows
from .sensors import fault_rows
from .views import daily_measures

_NIGHT = (-6 * HOUR, 12 * HOUR)  # about the midnight that starts a measure's day
_DAYS_TO_WEIGH = 7


class FaultPeriod(NamedTuple):
    sensor: str
    kind: FaultKind
    start: float
    found: float  # until then the sensor may have been believed
    end: float | None

    def seconds_within(self, start: float, end: float) -> float:
        return max(min(self.end or math.inf, end) - max(self.start, start), 0)


def read_faults(connection: Connection, home: Home, start: float, end: float) -> list[FaultPeriod]:
    """Those that touch the time from `start` to `end`, oldest first, under their sensors' present keys."""
    keys = {old: key for key, sensor in home.sensors.items() for old in sensor.formerly}
    rows = connection.execute(select(fault_rows).order_by(fault_rows.c.sensor, fault_rows.c.time))
    faults = []
    for sensor, changes in groupby(rows, attrgetter("sensor")):
        for change, following in pairwise([*changes, None]):
            if change and change.fault:
                ended = following.time if following else _left_config(connection, home, change.sensor)
                faults.append(FaultPeriod(keys.get(sensor) or sensor, change.fault, change.since, change.time, ended))
    return sorted((fault for fault in faults if fault.seconds_within(start, end)), key=attrgetter("start"))


def _left_config(connection: Connection, home: Home, sensor: str) -> float | None:
    """A sensor that was taken out of the config is never found sound again, but its alert ends."""
    if sensor in home.sensors:
        return None
    return connection.scalar(
        select(func.max(alert_rows.c.resolved_at)).where(alert_rows.c.topic == f"sensor_fault:{sensor}")
    )


class FaultEffects:
    """A measure is stored as it was judged on its day, when a fault that had begun may not have been known yet."""

    def __init__(self, connection: Connection, home: Home) -> None:
        self._connection, self._zone, self._roles = connection, home.zone, SensorRoles(home)
        self._faults = read_faults(connection, home, 0, math.inf)
        # A year's measures ask the same of each day, each kind of measure and each fault many times over.
        self._sensors, self._shares = cache(self._roles.behind), cache(self._shares_of)
        self._weight, self._best = cache(self._weigh), cache(self._best_coverage)

    def on(self, measure: Measure) -> tuple[Measure, list[FaultPeriod]]:
        """With the coverage that its faults leave it, and with no value if that is too little; and those faults."""
        day, resident, name = measure[:3]
        that_day, behind = self._shares(day, MEASURES[name].nightly), self._sensors(name, resident)
        if not that_day or not (shares := {fault: share for fault, share in that_day if fault.sensor in behind}):
            return measure, []
        lost = max(self._weight(fault, name, resident) * share for fault, share in shares.items())
        coverage = min(measure.coverage, round(1 - lost, 2))
        left = (
            measure._replace(coverage=coverage) if coverage >= SHOWN else Measure(day, resident, name, None, coverage)
        )
        return left, list(shares)

    def _shares_of(self, day: date, nightly: bool) -> list[tuple[FaultPeriod, float]]:
        """The faults of a day or its night, each with the share of that time for which it lasted."""
        midnight = at_local(day, 0, self._zone)
        start, end = (midnight + offset for offset in (_NIGHT if nightly else (0, DAY)))
        touching = (fault for fault in self._faults if fault.start < end and start < (fault.end or math.inf))
        return [(fault, seconds / (end - start)) for fault in touching if (seconds := fault.seconds_within(start, end))]

    def _weigh(self, fault: FaultPeriod, name: MeasureName, resident: str | None) -> float:
        """How much of a measure rests on the sensor, as the coverage shows on the first whole days without it.

        With no such day, all of it may.
        """
        first = self._date(fault.found - _NIGHT[0] * MEASURES[name].nightly) + timedelta(days=1)
        last = self._date(min(fault.end or math.inf, fault.found + (_DAYS_TO_WEIGH + 1) * DAY)) - timedelta(days=1)
        return 1 if last < first else 1 - self._best(resident, first, last).get(name, 0)

    def _best_coverage(self, resident: str | None, first: date, last: date) -> dict[MeasureName, float]:
        best = select(daily_measures.c.measure, func.max(daily_measures.c.coverage)).where(
            daily_measures.c.day.between(first.isoformat(), last.isoformat()),
            daily_measures.c.resident.is_not_distinct_from(resident),
        )
        return {name: most or 0 for name, most in self._connection.execute(best.group_by(daily_measures.c.measure))}

    def _date(self, moment: float) -> date:
        return local(moment, self._zone).date()
