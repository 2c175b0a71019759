"""Drift in plain words: who, what, since when, the usual range, and on what evidence. Never why."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from ...home.alerts import MeasureName
from ...home.config import Home
from ...home.measures import MEASURES, format_range, format_value
from ...home.phrases import listed, the_sensor
from .mean_shift import Baseline, Shift
from .series import MeasureSeries

MOST_EVIDENCE = 3  # sensors named in a message
MOST_LISTED = 5  # nights whose counts are read out one by one
# How each measure goes up, and down.
_CHANGES: dict[MeasureName, tuple[str, str]] = {
    "night_bathroom": ("been up for the bathroom more often", "been up for the bathroom less often"),
    "kitchen_use": ("used the kitchen more", "used the kitchen less"),
    "wake_time": ("been getting up later", "been getting up earlier"),
    "bed_time": ("been going to bed later", "been going to bed earlier"),
    "medication_time": ("been opening the pillbox later", "been opening the pillbox earlier"),
    "time_out": ("been out more", "been out less"),
    "sleep_duration": ("been resting longer at night", "been resting less at night"),
    "movement": ("been moving about more", "been moving about less"),
    "night_up": ("been up for longer at night", "been up for less of the night"),
    "day_bathroom": ("used the bathroom more often by day", "used the bathroom less often by day"),
    "bathroom_stay": ("been staying longer in the bathroom", "been staying less long in the bathroom"),
    "meals": ("been making more meals", "been making fewer meals"),
    "day_rest": ("been resting more by day", "been resting less by day"),
    "routine": ("had days of a different shape", "had days of a more regular shape"),
}


def describe_change(home: Home, series: MeasureSeries, shift: Shift, usual: Baseline, sensors: Sequence[str]) -> str:
    """`usual` is from before the episode, which for a further change is not the shift's own baseline."""
    name: MeasureName = series.name
    first = shift.days[0].date
    change = _CHANGES[name][shift.direction == "down"] + (" still" if usual is not shift.baseline else "")
    when = f"since before {spoken_date(first)}" if shift.slow else f"since {spoken_date(first)}"
    usually = format_range(name, usual.low, usual.high)
    if name == "routine":
        figures = f"most of all, {series.latest.detail}"
    elif name == "night_bathroom" and len(shift.days) <= MOST_LISTED:
        figures = f"{listed([f'{day.value:g}' for day in shift.days])} times a night; usually {usually}"
    else:
        figures = f"about {format_value(name, shift.typical)}{_per(name)}; usually {usually}"
    doubt = " The name is a best guess." if series.latest.inferred else ""
    evidence = listed([the_sensor(home, sensor) for sensor in sensors])
    return f"{_who(home, series)} has {change} {when}: {figures}. Based on {evidence}.{doubt}"


def describe_return(home: Home, series: MeasureSeries) -> str:
    return f"{_who(home, series)}: {MEASURES[series.name].title.lower()} is back to what is usual."


def _who(home: Home, series: MeasureSeries) -> str:
    return home.resident_name(series.resident) if series.resident else "The household"


def _per(name: MeasureName) -> str:
    about = MEASURES[name]
    if about.unit == "clock" or name in ("sleep_duration", "bathroom_stay"):
        return ""
    return " times" * (about.unit == "times") + (" a night" if about.nightly else " a day")


def spoken_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
