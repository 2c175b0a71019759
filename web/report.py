"""One printable page for a doctor's visit. It holds its own styles and pictures; as a file, it loads nothing."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row

from ..home.alerts import MeasureName
from ..home.audience import Audience
from ..home.errors import InputError
from ..home.measures import MEASURES
from ..store.database import Store
from ..store.faults import FaultEffects
from ..store.residents import residents_at
from ..store.trends import alerts_during, read_audience
from .charts.changes import ChangeChart
from .charts.geometry import Window
from .charts.trend import Median, Trend, median_of
from .charts.weeks import Weeks, read_weeks
from .endpoints import RequestContext
from .pages.trends import MOST_DAYS, faults_to_list, last_days, read_changes, read_days, read_trends
from .reliability import read_reliability
from .rendering import render

_ABOUT_EQUIPMENT = ("sensor_fault", "blind")


class ReportSection(NamedTuple):
    resident: str | None  # None is the household
    alerts: list[Row[Any]]
    changes: list[ChangeChart]
    trends: list[Trend]
    before: dict[MeasureName, Median]  # over as many days again, just before
    weeks: Weeks | None


def render_report(store: Store, days: int = 28, resident: str | None = None, back: str | None = None) -> str:
    """On the last `days` days, for everyone or for one `resident`. `back` is the page that it was opened from."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"a report covers 1 to {MOST_DAYS} days")
    with store.reading() as connection:
        ctx = RequestContext.of(connection, time.time(), {})
        audience = read_audience(connection, ctx.home, resident)
        first, last = last_days(ctx, audience.resident, days)
        period = Window.of_days(first, last, ctx.home.zone)
        alerts = [
            row
            for row in alerts_during(connection, period.start, period.end + 1)
            if row.kind not in _ABOUT_EQUIPMENT
            and audience.includes_alert(row.kind, row.resident, row.measure, row.evidence)
        ]
        then = [*residents_at(connection, period.start), *(row.resident for row in alerts if row.resident)]
        people = [audience.resident] if audience.resident else list(dict.fromkeys([*ctx.home.residents, *then]))
        effects, reliability = FaultEffects(connection, ctx.home), read_reliability(ctx, first, last)
        sections = [_section(ctx, audience, effects, alerts, key, first, last) for key in (*people, None)]
        return render(
            "report.html",
            home=ctx.home,
            say=ctx.say,
            audience=audience,
            first=first,
            last=last,
            people=people,
            sections=sections,
            reliability=reliability,
            faults=faults_to_list(reliability, audience, [trend for each in sections for trend in each.trends]),
            back=back,
        )


def _section(
    ctx: RequestContext,
    audience: Audience,
    effects: FaultEffects,
    alerts: Sequence[Row[Any]],
    resident: str | None,
    first: date,
    last: date,
) -> ReportSection:
    day_before = first - timedelta(days=1)
    earlier = read_days(ctx, effects, resident, day_before - (last - first), day_before)
    trends = read_trends(ctx, effects, resident, first, last)
    return ReportSection(
        resident,
        alerts=[row for row in alerts if row.resident == resident],
        changes=read_changes(ctx, audience, resident, first, last),
        trends=[trend for trend in trends if audience.includes(resident, trend.name)],
        before={name: median_of(earlier.get(name, [])) for name in MEASURES},
        weeks=read_weeks(ctx, resident, first, last) if resident or not ctx.home.residents else None,
    )
