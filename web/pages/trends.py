"""Trends: each measure over its usual range, and weeks of routine in one picture."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel, Field

from ...home.measures import MEASURES
from ...store.trends import alerts_between, read_measures
from ..charts.trend import Trend, draw_trend
from ..charts.weeks import read_weeks
from ..charts.window import Window
from ..visit import Visit

PERIODS = {28: "4 weeks", 91: "3 months", 365: "A year"}
MOST_DAYS = 5 * 366


class Query(BaseModel):
    resident: str | None = None
    household: bool = False
    days: int = Field(28, ge=1, le=MOST_DAYS)


def read(visit: Visit) -> dict[str, Any]:
    query = visit.parse(Query)
    resident = visit.resident(query.resident) if query.resident else next(iter(visit.home.residents), None)
    resident = None if query.household else resident
    first, last = first_of(visit, query.days), visit.last_day
    return {
        "resident": resident,
        "trends": read_trends(visit, resident, first, last),
        "weeks": read_weeks(visit, resident, first, last),
        "first": first,
        "last": last,
        "days": query.days,
        "periods": PERIODS,
    }


def first_of(visit: Visit, days: int) -> date:
    """The first of the last `days` days, or of the record if that is shorter."""
    return max(visit.first_day, visit.last_day - timedelta(days=days - 1))


def read_trends(visit: Visit, resident: str | None, first: date, last: date) -> list[Trend]:
    """Of one resident, or of the household."""
    measures = read_measures(visit.connection, resident, first, last)
    alerts = alerts_between(visit.connection, *Window.of_days(first, last, visit.home.zone))
    trends = [
        draw_trend(
            [measure for measure in measures if measure.name == name],
            first,
            last,
            [visit.say.date_of(row.raised_at) for row in alerts if (row.measure, row.resident) == (name, resident)],
        )
        for name in MEASURES
    ]
    return [trend for trend in trends if trend]
