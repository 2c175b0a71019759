"""Words for the columns that a decision tree splits on."""

from __future__ import annotations

from collections.abc import Sequence

from . import events, ticks
from .rows import LATEST_SENSORS, Unit


def feature_names(unit: Unit, sensors: Sequence[str]) -> list[str]:
    """Those of `Rows.frequencies` for segments, and otherwise those of `Rows.values`."""
    if unit == "segment":
        return [f"times {sensor} went {state}" for sensor in sensors for state in ("off", "on")]
    measures = ["seconds since {} changed", "seconds since {} went on", "{} is on"]
    if unit == "tick":
        measures += [f"{what} {{}} in {window} s" for what in ("changes of", "share on of") for window in ticks.WINDOWS]
        context = ["hour", "hours since noon", "it is the weekend"]
    else:
        measures += [f"changes of {{}} in {window} s" for window in events.WINDOWS]
        context = ["hour", "the event is an on", "seconds since the event before"]
    ranks = range(1, LATEST_SENSORS + 1)
    latest = [f"{what} latest sensor {rank}" for what in ("position of", "seconds since") for rank in ranks]
    return [measure.format(sensor) for sensor in sensors for measure in measures] + latest + context
