"""Trends: each measure over its usual range, and weeks of routine in one picture."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel, Field

from ...home.alerts import MeasureName
from ...home.audience import Audience
from ...home.measures import MEASURES
from ...store.faults import FaultEffects, FaultPeriod
from ...store.habit_changes import read_habit_changes
from ...store.residents import resident_names
from ...store.trends import alerts_during, read_audience, read_measures, read_stay
from ..charts.changes import ChangeChart, draw_change
from ..charts.geometry import Window
from ..charts.trend import DriftMark, Point, Trend, draw_trend
from ..charts.weeks import read_weeks
from ..endpoints import RequestContext
from ..reliability import Reliability, read_reliability, silent_days

PERIODS = {28: "4 weeks", 91: "3 months", 365: "A year"}
MOST_DAYS = 5 * 366


class TrendsQuery(BaseModel):
    resident: str | None = None
    household: bool = False
    days: int = Field(28, ge=1, le=MOST_DAYS)


def read(ctx: RequestContext) -> dict[str, Any]:
    query, home = ctx.parse(TrendsQuery), ctx.home
    # All that is measured of someone who lives alone is theirs, unless others have lived here too.
    shared = len(home.residents) != 1 or len(resident_names(ctx.connection)) > 1
    asked = query.resident or next(iter(home.residents), None)
    audience = read_audience(ctx.connection, home, None if query.household and shared else asked)
    first, last = last_days(ctx, audience.resident, query.days)
    trends = read_trends(ctx, FaultEffects(ctx.connection, home), audience.resident, first, last)
    reliability = read_reliability(ctx, first, last)
    return {
        "resident": audience.resident,
        "audience": audience,
        "shared": shared,
        "trends": trends,
        "changes": read_changes(ctx, audience, audience.resident, first, last),
        "weeks": read_weeks(ctx, audience.resident, first, last),
        "reliability": reliability,
        "faults": faults_to_list(reliability, audience, trends),
        "first": first,
        "last": last,
        "days": query.days,
        "periods": PERIODS,
    }


def last_days(ctx: RequestContext, resident: str | None, days: int) -> tuple[date, date]:
    """The first and last of the latest `days` days of the record, or of a resident's stay if that is shorter."""
    moved_in, moved_out = read_stay(ctx.connection, ctx.home, resident)
    last = min(moved_out or date.max, ctx.last_day)
    return min(max(moved_in or date.min, ctx.first_day, last - timedelta(days=days - 1)), last), last


def read_days(
    ctx: RequestContext, effects: FaultEffects, resident: str | None, first: date, last: date
) -> dict[MeasureName, list[Point]]:
    """Of one resident, or of the household."""
    points: dict[MeasureName, list[Point]] = {}
    silent = set(silent_days(ctx, first, last))
    for stored in read_measures(ctx.connection, resident, first, last):
        # A day with no report may be a day out, but is no evidence of a day at home.
        measure = stored._replace(value=None) if stored.day in silent and not stored.value else stored
        points.setdefault(measure.name, []).append(Point(*effects.on(measure)))
    return points


def read_trends(
    ctx: RequestContext, effects: FaultEffects, resident: str | None, first: date, last: date
) -> list[Trend]:
    changes: dict[MeasureName, list[DriftMark]] = {}
    for row in alerts_during(ctx.connection, *Window.of_days(first, last, ctx.home.zone)):
        if row.measure and row.resident == resident:
            days = (moment and ctx.say.date_of(moment) for moment in (row.since, row.raised_at))
            changes.setdefault(row.measure, []).append(DriftMark(*days))
    points = read_days(ctx, effects, resident, first, last)
    trends = (draw_trend(points.get(name, []), first, last, changes.get(name, [])) for name in MEASURES)
    return [trend for trend in trends if trend]


def read_changes(
    ctx: RequestContext, audience: Audience, resident: str | None, first: date, last: date
) -> list[ChangeChart]:
    """Of one resident, or of the household, less those that rest on the sensors of someone outside the audience."""
    changes = read_habit_changes(ctx.connection, resident, first, last)
    return [draw_change(days) for days in changes if audience.includes_alert("drift", resident, None, days[0].evidence)]


def faults_to_list(
    reliability: Reliability, audience: Audience, trends: Sequence[Trend]
) -> list[tuple[FaultPeriod, list[str]]]:
    """Each with the titles of the measures that it touches. Another's sensor is listed only if there are any."""
    listed = []
    for fault in reliability.faults:
        titles = list(dict.fromkeys(trend.about.title for trend in trends if fault in trend.faults))
        if titles or audience.includes_sensor(fault.sensor):
            listed.append((fault, titles))
    return listed
