"""A measure's level week by week, so that what changed in the same way a year ago can be put down to the season."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

from .mean_shift import DailyValue
from .priors import SEASON, YEARS_KEPT

YEAR = 52  # weeks


class WeeklyLevel(NamedTuple):
    week: int  # since the year 1
    total: float  # of the scores
    days: int


def with_day(weeks: Sequence[WeeklyLevel], day: DailyValue) -> list[WeeklyLevel]:
    now = _week(day.date)
    if weeks and weeks[-1].week == now:
        return [*weeks[:-1], WeeklyLevel(now, weeks[-1].total + day.score, weeks[-1].days + 1)]
    return [*(each for each in weeks if each.week >= now - YEARS_KEPT * YEAR - SEASON), WeeklyLevel(now, day.score, 1)]


def knows_seasons(weeks: Sequence[WeeklyLevel]) -> bool:
    return len(weeks) > YEAR // 2


def seasonal_change(weeks: Sequence[WeeklyLevel], start: date, end: date) -> float:
    """How far the score moved between these two times of year, in the past. It is 0 until both have been seen."""
    if not knows_seasons(weeks):
        return 0.0
    past = [each for each in weeks if each.week <= _week(end) - YEAR // 2]
    before, after = (
        [each.total / each.days for each in past if (each.week - _week(day) + SEASON) % YEAR <= 2 * SEASON]
        for day in (start, end)
    )
    return median(after) - median(before) if min(len(before), len(after)) > SEASON else 0.0


def _week(day: date) -> int:
    return day.toordinal() // 7
