"""Words for the columns of `Rows`."""

from __future__ import annotations

from collections.abc import Sequence

from . import events, ticks
from .rows import LATEST_SENSORS, Unit

_HISTORY = ("seconds since {} changed", "seconds since {} went on", "{} is on")
MEASURES: dict[Unit, tuple[str, ...]] = {  # each with a place for the sensor
    "tick": (
        *_HISTORY,
        *(f"{what} {{}} in {window} s" for what in ("changes of", "share on of") for window in ticks.WINDOWS),
    ),
    "event": (*_HISTORY, *(f"changes of {{}} in {window} s" for window in events.WINDOWS)),
    "segment": (
        "seconds since {} changed",
        "share of the time with {} the latest",
        *(f"share of {{}} in the {part} events" for part in ("opening", "closing", "very first", "very last")),
    ),
}
CONTEXT: dict[Unit, tuple[str, ...]] = {
    "tick": ("hour", "hours since noon", "it is the weekend"),
    "event": ("hour", "the event is an on", "seconds since the event before"),
    "segment": ("hour of the start", "hour of the end", "seconds from the first event to the last"),
}


def frequency_names(sensors: Sequence[str]) -> list[str]:
    """Those of `Rows.frequencies`."""
    return [f"times {sensor} went {state}" for sensor in sensors for state in ("off", "on")]


def value_names(unit: Unit, sensors: Sequence[str]) -> list[str]:
    """Those of `Rows.values`."""
    ranks = range(1, min(LATEST_SENSORS, len(sensors)) + 1)
    latest = [f"{what} latest sensor {rank}" for what in ("position of", "seconds since") for rank in ranks]
    return [*(measure.format(sensor) for sensor in sensors for measure in MEASURES[unit]), *latest, *CONTEXT[unit]]


def feature_names(unit: Unit, sensors: Sequence[str]) -> list[str]:
    """Those that a classifier is given: of `Rows.frequencies` for segments, and otherwise of `Rows.values`."""
    return frequency_names(sensors) if unit == "segment" else value_names(unit, sensors)
