"""What could not be seen in a period: faulty sensors, gaps, and days with no report at all."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, timedelta
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..home.clock import DAY, MINUTE, at_local
from ..home.events import Gap
from ..store.faults import FaultPeriod, read_faults
from ..store.gaps import read_gaps
from ..store.timeline import any_reports
from .charts.geometry import Window
from .endpoints import RequestContext

_WORTH_LISTING = 30 * MINUTE  # shorter gaps, such as restarts, count only in the share


class Reliability(NamedTuple):
    share: float  # of the sensors' time in which they could be read and believed
    faults: list[FaultPeriod]
    gaps: list[Gap]
    silences: list[tuple[date, date]]  # the first and last of days in a row with no report and no gap to explain it


def read_reliability(ctx: RequestContext, first: date, last: date) -> Reliability:
    whole = Window.of_days(first, last, ctx.home.zone)
    period = Window(max(whole.start, ctx.origin), min(whole.end, ctx.clock))
    if period.end <= period.start:
        return Reliability(0, [], [], [])
    gaps, faults = read_gaps(ctx.connection, *period), read_faults(ctx.connection, ctx.home, *period)
    shares = [
        _share_outside(period, [*gaps, *(fault for fault in faults if fault.sensor == sensor)])
        for sensor in ctx.home.sensors
    ]
    long_gaps = [gap for gap in gaps if (gap.end or period.end) - gap.start >= _WORTH_LISTING]
    return Reliability(fmean(shares or [0]), faults, long_gaps, _silences(ctx, first, last, long_gaps))


def _share_outside(period: Window, spans: Iterable[Gap | FaultPeriod]) -> float:
    unseen = reached = 0.0
    for span in sorted(spans, key=lambda span: span.start):  # they may overlap
        start, end = max(period.share(span.start), reached), period.share(span.end or period.end)
        unseen, reached = unseen + max(end - start, 0), max(reached, end)
    return 1 - unseen


def silent_days(ctx: RequestContext, first: date, last: date) -> list[date]:
    """Whole days of the record on which no sensor reported."""
    first, last = max(first, ctx.first_day), min(last, ctx.last_day - timedelta(days=1))
    days = [first + timedelta(days=number) for number in range((last - first).days + 1)]
    starts = np.array([at_local(day, 0, ctx.home.zone) for day in days], float)
    heard = any_reports(ctx.connection, starts, DAY) if days else []
    return [day for day, any_report in zip(days, heard, strict=True) if not any_report]


def _silences(ctx: RequestContext, first: date, last: date, gaps: list[Gap]) -> list[tuple[date, date]]:
    runs: list[tuple[date, date]] = []
    for day in silent_days(ctx, first, last):
        whole = Window.of_days(day, day, ctx.home.zone)
        if not any(whole.touches(gap.start, gap.end or ctx.clock) for gap in gaps):
            goes_on = runs and (day - runs[-1][1]).days == 1
            runs.append((runs.pop()[0] if goes_on else day, day))
    return runs
