"""From a sensor's edges to the intervals during which somebody was setting it off.

A motion sensor stays on for a time after the last movement. That hold is taken off the end of each interval: an OFF
then says when somebody was last there, as an ON says when they first were. A sensor that only says ON rests instead.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.config import Sensor
from ...home.frame import Edges
from ...home.roles import Role, role_of
from . import priors
from .sensor_groups import Modality


class SensorWindow(NamedTuple):
    """What the sensors said over some whole ticks."""

    start: int
    edges: Edges
    level: NDArray[np.bool_]  # (ticks, sensors): on as the tick ends
    trusted: NDArray[np.bool_]  # (ticks, sensors)
    hold: NDArray[np.float32]  # (ticks, sensors): as in a `Frame`

    @property
    def end(self) -> int:
        return self.start + len(self.level) * TICK

    def ticks(self, times: NDArray[np.float64]) -> NDArray[np.intp]:
        return np.minimum(np.maximum(times - self.start, 0).astype(np.intp) // TICK, len(self.level) - 1)

    def between(self, start: int, end: int) -> SensorWindow:
        """Some of its ticks."""
        ticks = slice((start - self.start) // TICK, (end - self.start) // TICK)
        edges = self.edges[slice(*self.edges.time.searchsorted([start, end]))]
        return SensorWindow(start, edges, self.level[ticks], self.trusted[ticks], self.hold[ticks])


class ActiveIntervals(NamedTuple):
    """One group's intervals, in no order. Those of its several sensors may overlap."""

    first: NDArray[np.float64]
    last: NDArray[np.float64]
    hold: float  # seconds for which it stays on after the last movement
    rest: float  # seconds for which one that only says ON says nothing more


def active_intervals(window: SensorWindow, modality: Modality, sensors: Mapping[int, Sensor]) -> ActiveIntervals:
    """Of one group, whose `sensors` are keyed by their position in the home."""
    intervals, holds, rests = [], [0.0], []
    for number, sensor in sensors.items():
        is_momentary = sensor.reports == "pulse" or modality is Modality.THING
        own, rest = _moments_used(window, number, sensor) if is_momentary else _times_on(window, number), 0.0
        if modality is Modality.MOTION:
            learned, lengths = float(window.hold[-1, number]), own[:, 1] - own[:, 0]
            hold = min(learned, lengths.max(initial=0))  # a sensor that seldom speaks still has only an assumed hold
            rest = learned if is_momentary else 0
            stuck = (lengths > priors.STUCK_HOLDS * max(hold, 1)) & (len(sensors) > 1)
            own[:, 1] = np.where(stuck, own[:, 0], np.maximum(own[:, 0], own[:, 1] - hold))
            holds.append(hold)
        trusted = window.trusted[:, number]
        intervals.append(own if trusted.all() else own[trusted[window.ticks(own)].any(axis=1)])
        rests.append(rest)
    first, last = np.concatenate(intervals).T
    return ActiveIntervals(first, last, max(holds), min(rests))


def _moments_used(window: SensorWindow, number: int, sensor: Sensor) -> NDArray[np.float64]:
    """(intervals, 2). A thing needs somebody only as it is switched, and most appliances go off by themselves."""
    edges = window.edges[window.edges.sensor == number]
    time = edges.time
    if sensor.kind == "appliance" and sensor.object != "tv":
        time = time[edges.on][np.diff(time[edges.on], prepend=-np.inf) > priors.RUNS_ON_SECONDS]
    elif role_of(sensor) is Role.TAG:
        time = time[edges.on]
    return time.repeat(2).reshape(-1, 2)


def _times_on(window: SensorWindow, number: int) -> NDArray[np.float64]:
    """(intervals, 2)"""
    edges = window.edges[window.edges.sensor == number]
    was_on = not edges.on[0] if len(edges) else window.level[0, number]
    time = np.concatenate([[window.start], edges.time, [window.end]])
    on = np.concatenate([[was_on], edges.on, [not window.level[-1, number]]])
    begins = np.flatnonzero(on[:-1])
    return np.column_stack([time[begins], time[begins + ~on[begins + 1]]])  # with no OFF, it was a moment
