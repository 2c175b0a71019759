"""One measure from day to day, over its usual range. Paths are one unit wide a day, and 100 high."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
from statistics import median
from typing import NamedTuple

from ...home.alerts import Measure, MeasureName
from ...home.measures import MEASURES, SHOWN, Description, format_value
from ...store.faults import FaultPeriod
from ..wording import short_date

WELL_SEEN = 0.8  # a day with less coverage is drawn hollow, and stays out of the typical value
_STEPS = {"clock": (0.5, 1, 2, 3, 6, 12), "hours": (0.5, 1, 2, 3, 6, 12), "times": (1, 2, 5, 10, 20, 50)}
_OTHER_STEPS = (5, 10, 15, 30, 60, 120, 240, 480)
_MOST_STEPS = 4


class Point(NamedTuple):
    measure: Measure
    faults: Sequence[FaultPeriod] = ()  # of the sensors behind it, on its day


class DriftMark(NamedTuple):
    began: date | None
    told: date


class Median(NamedTuple):
    value: float | None
    days: int  # behind the value
    faulty: bool  # a fault touched those days or, if there are none, the days that were left out


class Trend(NamedTuple):
    name: MeasureName
    about: Description
    points: dict[date, Point]
    latest: Point | None  # with a value
    usual: Point | None  # the day whose usual range is quoted: one that no fault touched, if there is one
    typical: Median
    lately: Median  # over the last week
    faults: set[FaultPeriod]
    changes: Sequence[DriftMark]
    days: int  # the width
    ticks: list[tuple[float, str]]  # how far down, and the label
    band: str
    line: str
    dots: str
    hollow_dots: str
    faulty_days: list[tuple[int, int]]  # where each run of them starts, and its length


def draw_trend(points: Sequence[Point], first: date, last: date, changes: Sequence[DriftMark]) -> Trend | None:
    """`points` are of one measure, in order of day. None if no day has a value, and no fault is to blame."""
    measures, faults = [point.measure for point in points], {fault for point in points for fault in point.faults}
    valued = [(measure, measure.value) for measure in measures if measure.value is not None]
    if not valued and not faults:
        return None
    name, days = measures[0].name, (last - first).days + 1
    ranges = [
        (m.day, m.usual_low, m.usual_high) for m in measures if m.usual_low is not None and m.usual_high is not None
    ]
    heights = [*(value for _, value in valued), *(bound for _, *bounds in ranges for bound in bounds)]
    levels = _levels(name, heights or [0])

    def x(day: date) -> float:
        return (day - first).days + 0.5

    def y(value: float) -> float:
        return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 1)

    shown = [point for point in points if point.measure.value is not None]
    known = {measure.day.toordinal() for measure, _ in valued}
    faulty = {(point.measure.day - first).days for point in points if point.faults}
    runs = [list(run) for is_faulty, run in groupby(range(days), faulty.__contains__) if is_faulty]
    return Trend(
        name=name,
        about=MEASURES[name],
        points={point.measure.day: point for point in points},
        latest=shown[-1] if shown else None,
        usual=max(shown, key=lambda point: (not point.faults, point.measure.day), default=None),
        typical=median_of(points),
        lately=median_of([point for point in points if (last - point.measure.day).days < 7]),
        faults=faults,
        changes=changes,
        days=days,
        ticks=[(y(level), _label(name, level)) for level in levels],
        band="".join(f"M{x(day) - 0.5} {y(low)}h1V{y(high)}h-1z" for day, low, high in ranges),
        line="".join(f"{'L' if m.day.toordinal() - 1 in known else 'M'}{x(m.day)} {y(value)}" for m, value in valued),
        dots="".join(f"M{x(m.day)} {y(value)}h0" for m, value in valued),
        hollow_dots="".join(f"M{x(m.day)} {y(value)}h0" for m, value in valued if m.coverage < WELL_SEEN),
        faulty_days=[(run[0], len(run)) for run in runs],
    )


def median_of(points: Sequence[Point]) -> Median:
    """Of the days that were well seen."""
    counted = [(m.value, faults) for m, faults in points if m.value is not None and m.coverage >= WELL_SEEN]
    if not counted:
        return Median(None, 0, any(point.faults for point in points))
    return Median(median(value for value, _ in counted), len(counted), any(faults for _, faults in counted))


@lru_cache(maxsize=2048)  # each chart asks for the same days
def day_label(day: date) -> str:
    return f"{day:%a} {short_date(day)}"


def reading(point: Point) -> str:
    """A day's value, with the marks that the legend explains."""
    measure = point.measure
    if measure.value is None:
        return "sensor fault" if point.faults and measure.coverage < SHOWN else "not measured"
    return format_value(measure.name, measure.value) + " ○" * (measure.coverage < WELL_SEEN) + " †" * bool(point.faults)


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
