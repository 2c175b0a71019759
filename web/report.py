"""One printable page for a doctor's visit. It holds its own styles and pictures, and loads nothing."""

from __future__ import annotations

import time
from datetime import date, timedelta
from typing import NamedTuple

from ..home.alerts import MeasureName
from ..home.errors import InputError
from ..home.measures import MEASURES
from ..store.database import Store
from ..store.gaps import read_gaps
from ..store.trends import alerts_between, read_measures
from .charts.trend import Trend, typical_value
from .charts.weeks import Weeks, read_weeks
from .charts.window import Window
from .pages.trends import MOST_DAYS, first_of, read_trends
from .rendering import render
from .visit import Visit

_ABOUT_EQUIPMENT = ("sensor_fault", "blind")


class Section(NamedTuple):
    resident: str | None  # None is the household
    trends: list[Trend]
    before: dict[MeasureName, float | None]  # the medians over as many days again, just before
    weeks: Weeks | None


def render_report(store: Store, days: int = 28, resident: str | None = None) -> str:
    """On the last `days` days. With a `resident`, it leaves out the others' measures and alerts."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"a report covers 1 to {MOST_DAYS} days")
    with store.reading() as connection:
        visit = Visit.of(connection, time.time(), {})
        first, last = first_of(visit, days), visit.last_day
        whole = Window.of_days(first, last, visit.home.zone)
        period = Window(max(whole.start, visit.origin), visit.clock)
        people = [visit.home.find_resident(resident)] if resident else list(visit.home.residents)
        alerts = [
            row for row in alerts_between(connection, whole.start, whole.end + 1) if row.resident in (*people, None)
        ]
        return render(
            "report.html",
            home=visit.home,
            say=visit.say,
            first=first,
            last=last,
            people=people,
            sections=[_section(visit, key, first, last) for key in (*people, None)],
            alerts=[row for row in alerts if row.kind not in _ABOUT_EQUIPMENT],
            faults=[row for row in alerts if row.kind == "sensor_fault"],
            seen=_share_seen(visit, period),
        )


def _section(visit: Visit, resident: str | None, first: date, last: date) -> Section:
    day_before = first - timedelta(days=1)
    earlier = read_measures(visit.connection, resident, day_before - (last - first), day_before)
    return Section(
        resident,
        trends=read_trends(visit, resident, first, last),
        before={name: typical_value([each for each in earlier if each.name == name]) for name in MEASURES},
        weeks=read_weeks(visit, resident, first, last) if resident or not visit.home.residents else None,
    )


def _share_seen(visit: Visit, period: Window) -> float:
    if period.end <= period.start:
        return 0
    unseen = reached = 0.0
    for gap in read_gaps(visit.connection, *period):  # they may overlap
        start, end = max(period.share(gap.start), reached), period.share(gap.end or period.end)
        unseen, reached = unseen + max(end - start, 0), max(reached, end)
    return 1 - unseen
