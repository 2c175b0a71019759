"""Weeks of routine as one picture: a row for each day, and the hours of the local clock from left to right."""

from __future__ import annotations

from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from ...home.clock import HOUR, MINUTE, at_local
from ...store.gaps import read_gaps
from ...store.timeline import any_reports, read_categories
from ..endpoints import RequestContext
from ..reliability import silent_days
from .geometry import runs

MOST_DAYS = 91  # the latest ones
_ACTIVITY_CELL = 3 * MINUTE  # short enough to show a trip to the bathroom
_REPORT_CELL = 15 * MINUTE
_ROW_HEIGHT = 0.82


class Shade(NamedTuple):
    style: str
    title: str
    categories: tuple[str, ...] = ()
    is_pattern: bool = False


# Few enough to be told apart by lightness and pattern alone, and so in print.
SHADES = (
    Shade("bed", "In bed", ("sleeping",)),
    Shade("bathroom", "Bathroom", ("bathroom",)),
    Shade("meals", "Cooking or eating", ("cooking", "eating")),
    Shade("up", "Up and about", ("relaxing", "working", "dressing", "medication", "other")),
    Shade("out", "Out", ("away",), is_pattern=True),
)
REPORTED, UNSEEN = Shade("bed", "A sensor reported"), Shade("unseen", "Could not see", is_pattern=True)


class Weeks(NamedTuple):
    days: list[date]
    layers: list[tuple[Shade, str]]  # SVG paths, `columns` wide with a row for each day
    columns: int


def read_weeks(ctx: RequestContext, resident: str | None, first: date, last: date) -> Weeks:
    """For the household, which has no activities, it shows when any sensor reported."""
    first = max(first, last - timedelta(days=MOST_DAYS - 1))
    days = [first + timedelta(days=number) for number in range((last - first).days + 1)]
    cell = _ACTIVITY_CELL if resident else _REPORT_CELL
    hours = np.array([[at_local(day, hour, ctx.home.zone) for hour in range(24)] for day in days])
    starts = (hours[..., None] + np.arange(0, HOUR, cell)).reshape(len(days), -1)
    middles, start, end = starts + cell / 2, int(starts[0, 0]), min(int(starts[-1, -1]) + cell, ctx.clock)

    unseen = np.zeros(starts.shape, bool)
    for gap in read_gaps(ctx.connection, start, end):
        unseen |= (middles >= gap.start) & (middles < min(gap.end or end, end))
    if resident is None:
        cells = [(REPORTED, np.reshape(any_reports(ctx.connection, starts.ravel().astype(float), cell), starts.shape))]
    else:
        spans = read_categories(ctx.connection, resident, start, end)
        category, began, ended = map(np.array, zip(("", 0, 0), *spans, strict=True))  # the first holds no time
        row = np.searchsorted(began, middles, side="right") - 1
        # On a day with no report at all, "up and about" or "in bed" would be a guess from nothing.
        silent = np.isin([day.toordinal() for day in days], [day.toordinal() for day in silent_days(ctx, first, last)])
        unseen |= silent[:, None] & (category != "away")[row]
        seen = (middles < np.minimum(ended[row], end)) & ~unseen
        cells = [(shade, np.isin(category, shade.categories)[row] & seen) for shade in SHADES]
    layers = [(shade, runs(grid, _ROW_HEIGHT)) for shade, grid in [*cells, (UNSEEN, unseen)] if grid.any()]
    return Weeks(days, layers, starts.shape[1])
