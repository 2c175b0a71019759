"""One measure from day to day, over its usual range. Paths are one unit wide a day, and 100 high."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

from ...home.alerts import Measure, MeasureName
from ...home.measures import MEASURES, Description, format_value

WELL_SEEN = 0.8  # a day with less coverage is drawn hollow, and stays out of the typical value
_STEPS = {"clock": (0.5, 1, 2, 3, 6, 12), "hours": (0.5, 1, 2, 3, 6, 12), "times": (1, 2, 5, 10, 20, 50)}
_OTHER_STEPS = (5, 10, 15, 30, 60, 120, 240, 480)
_MOST_STEPS = 4


class Trend(NamedTuple):
    name: MeasureName
    about: Description
    latest: Measure
    typical: float | None
    lately: float | None  # over the last week
    measured: int  # days
    days: int  # the width
    ticks: list[tuple[float, str]]  # how far down, and the label
    band: str
    line: str
    dots: str
    hollow_dots: str
    alerts: list[float]  # how far across, as shares


def draw_trend(measures: Sequence[Measure], first: date, last: date, alert_days: Sequence[date]) -> Trend | None:
    """`measures` are of one kind, in order of day. None if no day has a value."""
    valued = [(measure, measure.value) for measure in measures if measure.value is not None]
    if not valued:
        return None
    name, days = measures[0].name, (last - first).days + 1
    ranges = [
        (m.day, m.usual_low, m.usual_high) for m in measures if m.usual_low is not None and m.usual_high is not None
    ]
    levels = _levels(name, [*(value for _, value in valued), *(bound for _, *bounds in ranges for bound in bounds)])

    def x(day: date) -> float:
        return (day - first).days + 0.5

    def y(value: float) -> float:
        return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 1)

    known = {measure.day.toordinal() for measure, _ in valued}
    return Trend(
        name=name,
        about=MEASURES[name],
        latest=valued[-1][0],
        typical=typical_value(measures),
        lately=typical_value([measure for measure in measures if (last - measure.day).days < 7]),
        measured=len(valued),
        days=days,
        ticks=[(y(level), _label(name, level)) for level in levels],
        band="".join(f"M{x(day) - 0.5} {y(low)}h1V{y(high)}h-1z" for day, low, high in ranges),
        line="".join(f"{'L' if m.day.toordinal() - 1 in known else 'M'}{x(m.day)} {y(value)}" for m, value in valued),
        dots="".join(f"M{x(m.day)} {y(value)}h0" for m, value in valued),
        hollow_dots="".join(f"M{x(m.day)} {y(value)}h0" for m, value in valued if m.coverage < WELL_SEEN),
        alerts=[x(day) / days for day in alert_days if first <= day <= last],
    )


def typical_value(measures: Sequence[Measure]) -> float | None:
    values = [measure.value for measure in measures if measure.value is not None and measure.coverage >= WELL_SEEN]
    return median(values) if values else None


def _label(name: MeasureName, level: float) -> str:
    """Shorter than a value in full, to fit beside the plot."""
    unit = MEASURES[name].unit
    if unit not in ("hours", "minutes"):
        return format_value(name, level)
    hours = level if unit == "hours" else level / 60
    return f"{hours:g} h" if hours >= 1 else format_value(name, level) if level else "0"


def _levels(name: MeasureName, values: Sequence[float]) -> list[float]:
    """Round heights that take in all the values. Amounts start from zero, so that a small change looks small."""
    unit = MEASURES[name].unit
    low, high = min(values) if unit == "clock" else min(0, *values), max(values)
    steps = _STEPS.get(unit, _OTHER_STEPS)
    step = next(
        (step for step in steps if high - low <= step * (_MOST_STEPS - 1)), math.ceil((high - low) / _MOST_STEPS)
    )
    bottom = math.floor(low / step)
    return [step * number for number in range(bottom, max(math.ceil(high / step), bottom + 1) + 1)]
