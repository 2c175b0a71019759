"""Trends: each measure over its usual range, and weeks of routine in one picture."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel, Field

from ...home.alerts import MeasureName
from ...home.audience import Audience
from ...home.measures import MEASURES
from ...store.faults import Fault, FaultEffects
from ...store.residents import resident_names
from ...store.trends import alerts_during, read_audience, read_measures, read_stay
from ..charts.trend import Change, Point, Trend, draw_trend
from ..charts.weeks import read_weeks
from ..charts.window import Window
from ..reliability import Reliability, read_reliability, silent_days
from ..visit import Visit

PERIODS = {28: "4 weeks", 91: "3 months", 365: "A year"}
MOST_DAYS = 5 * 366


class Query(BaseModel):
    resident: str | None = None
    household: bool = False
    days: int = Field(28, ge=1, le=MOST_DAYS)


def read(visit: Visit) -> dict[str, Any]:
    query, home = visit.parse(Query), visit.home
    # All that is measured of someone who lives alone is theirs, unless others have lived here too.
    shared = len(home.residents) != 1 or len(resident_names(visit.connection)) > 1
    asked = query.resident or next(iter(home.residents), None)
    audience = read_audience(visit.connection, home, None if query.household and shared else asked)
    first, last = last_days(visit, audience.resident, query.days)
    trends = read_trends(visit, FaultEffects(visit.connection, home), audience.resident, first, last)
    reliability = read_reliability(visit, first, last)
    return {
        "resident": audience.resident,
        "audience": audience,
        "shared": shared,
        "trends": trends,
        "weeks": read_weeks(visit, audience.resident, first, last),
        "reliability": reliability,
        "faults": faults_to_list(reliability, audience, trends),
        "first": first,
        "last": last,
        "days": query.days,
        "periods": PERIODS,
    }


def last_days(visit: Visit, resident: str | None, days: int) -> tuple[date, date]:
    """The first and last of the latest `days` days of the record, or of a resident's stay if that is shorter."""
    moved_in, moved_out = read_stay(visit.connection, visit.home, resident)
    last = min(moved_out or date.max, visit.last_day)
    return min(max(moved_in or date.min, visit.first_day, last - timedelta(days=days - 1)), last), last


def read_days(
    visit: Visit, effects: FaultEffects, resident: str | None, first: date, last: date
) -> dict[MeasureName, list[Point]]:
    """Of one resident, or of the household."""
    points: dict[MeasureName, list[Point]] = {}
    silent = set(silent_days(visit, first, last))
    for stored in read_measures(visit.connection, resident, first, last):
        # A day with no report may be a day out, but is no evidence of a day at home.
        measure = stored._replace(value=None) if stored.day in silent and not stored.value else stored
        points.setdefault(measure.name, []).append(Point(*effects.on(measure)))
    return points


def read_trends(visit: Visit, effects: FaultEffects, resident: str | None, first: date, last: date) -> list[Trend]:
    changes: dict[MeasureName, list[Change]] = {}
    for row in alerts_during(visit.connection, *Window.of_days(first, last, visit.home.zone)):
        if row.measure and row.resident == resident:
            days = (moment and visit.say.date_of(moment) for moment in (row.since, row.raised_at))
            changes.setdefault(row.measure, []).append(Change(*days))
    points = read_days(visit, effects, resident, first, last)
    trends = (draw_trend(points.get(name, []), first, last, changes.get(name, [])) for name in MEASURES)
    return [trend for trend in trends if trend]


def faults_to_list(
    reliability: Reliability, audience: Audience, trends: Sequence[Trend]
) -> list[tuple[Fault, list[str]]]:
    """Each with the titles of the measures that it touches. Another's sensor is listed only if there are any."""
    listed = []
    for fault in reliability.faults:
        titles = list(dict.fromkeys(trend.about.title for trend in trends if fault in trend.faults))
        if titles or audience.includes_sensor(fault.sensor):
            listed.append((fault, titles))
    return listed
