"""A changed pattern as a bar a day, before and after. Paths are one unit wide a day, and 100 high."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple

from ...home.alerts import Direction, PatternDay
from ...home.measures import format_amount


class ChangeChart(NamedTuple):
    title: str
    direction: Direction
    first: date
    since: date
    last: date
    is_over: bool
    before: str  # in words; empty if `keep_days` has removed those days
    after: str
    highest: str
    bars_before: str
    bars_after: str
    readings: dict[date, str]

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def draw_change(days: Sequence[PatternDay]) -> ChangeChart:
    """`days` are those of one change, in order. A day that was not compared has no bar, and one with none a stub."""
    first, unit = days[0], "times" if days[0].unit == "times" else "minutes"
    before, after = ({d.day: d.value or 0 for d in days if (d.phase == "before") == early} for early in (True, False))
    highest = max(1, *before.values(), *after.values())

    def amount(value: float) -> str:
        figure = format_amount(unit, value)
        return figure if unit == "minutes" else "once" if figure == "1" else f"{figure} times"

    def summary(values: dict[date, int]) -> str:
        held = sum(map(bool, values.values()))
        average = f", {amount(fmean(values.values()))} a day on average" if held else ""
        return (
            f"on {held or 'none'} of {len(values)} {'day' if len(values) == 1 else 'days'}{average}" if values else ""
        )

    def bars(values: dict[date, int]) -> str:
        tops = {day: min(round(100 - 100 * value / highest, 1), 98) for day, value in values.items()}
        return "".join(f"M{(day - first.day).days + 0.1} 100V{top}h0.8V100z" for day, top in tops.items())

    return ChangeChart(
        title=first.pattern,
        direction=first.direction,
        first=first.day,
        since=min(after, default=first.noticed),
        last=days[-1].day,
        is_over=days[-1].phase == "over",
        before=summary(before),
        after=summary(after),
        highest=amount(highest),
        bars_before=bars(before),
        bars_after=bars(after),
        readings={day: amount(value) for day, value in (before | after).items()},
    )
