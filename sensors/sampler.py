"""Turns raw events into frames: thresholds, inversion and pulses are interpreted here and nowhere else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import tzinfo

import numpy as np
from numpy.typing import NDArray

from ..home.alerts import Doubt
from ..home.clock import DAY, TICK, local
from ..home.config import Home
from ..home.events import Events, Gap, State
from ..home.frame import Edges, Frame, ticks_since
from ..home.gap_reasons import OUTAGES
from ..home.roles import senses_hazards, thermometers
from ..home.temperature import CELSIUS, UNITS, Unit
from .by_sensor import BySensor
from .roles import any_of


class Sampler:
    """Remembers each sensor's last word, so that frames come out the same wherever time is cut.

    Alarms and thermometers say nothing of people, so their columns show only whether they are within reach.
    """

    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        self._zone, self._sensors = home.zone, tuple(home.sensors)
        self._columns = {
            name.casefold(): column
            for column, (key, sensor) in enumerate(home.sensors.items())
            for name in (*sensor.formerly, key)
        }
        self._pulse = np.array([sensor.reports == "pulse" for sensor in sensors], bool)
        self._inverted = np.array([sensor.inverted for sensor in sensors], bool)
        self._threshold = np.array([sensor.threshold for sensor in sensors], np.float64)
        self._level = np.zeros(len(sensors), bool)
        self._available = np.ones(len(sensors), bool)
        self._reading = np.full(len(sensors), np.nan)
        self._lost_at = np.zeros(len(sensors))
        self._ordinary = ~np.array([senses_hazards(sensor) for sensor in sensors], bool)
        self._units = {key: home.sensors[key].unit or CELSIUS for key in thermometers(home)}

    @property
    def out_of_reach(self) -> dict[str, Doubt]:
        """The sensors whose last word was `unavailable`."""
        lost = np.flatnonzero(~self._available)
        return {self._sensors[column]: Doubt("unavailable", float(self._lost_at[column])) for column in lost}

    def sample(
        self, events: Events, gaps: Iterable[Gap], start: int, end: int, units: Mapping[str, Unit] = {}
    ) -> Frame:
        """The frame from tick `start` to tick `end`. Sensors that the config does not name are left out.

        `units` are those that Home Assistant has given, which count for more than the config's.
        """
        events = events.between(start, end)
        column = np.array([self._columns.get(name.casefold(), -1) for name in events.names], np.intp)[events.sensor]
        grouped = BySensor(column, column >= 0)
        events, sensor = events[grouped.rows], grouped.sensor
        state, reading = events.state, events.reading
        threshold, inverted = self._threshold[sensor], self._inverted[sensor]
        ordinary, stateful = self._ordinary[sensor], ~self._pulse[sensor]

        numeric = (state == State.READING.value) | (state == State.FOUND_READING.value)
        reachable = state != State.UNAVAILABLE.value
        metered = numeric & np.isnan(threshold)
        on = np.where(numeric, reading > threshold, (state == State.ON.value) | (state == State.FOUND_ON.value))
        on = (on ^ inverted) & reachable & ~metered & ordinary
        level = on & stateful

        level_before, available_before = self._level.copy(), self._available.copy()
        level_step = level.astype(np.float64) - grouped.previous(level, self._level)
        available_step = reachable.astype(np.float64) - grouped.previous(reachable, self._available)
        np.maximum.at(self._lost_at, sensor[available_step < 0], events.time[available_step < 0])
        temperatures = self._temperatures(events, sensor, start, end)
        last_reading = grouped.previous(reading, self._reading)

        was_on = (last_reading > threshold) ^ inverted
        used = metered & (reading != last_reading) & ~np.isnan(last_reading)
        crossed = numeric & ~metered & (on != (was_on & ~np.isnan(last_reading)))
        is_edge = (state <= State.READING.value) & (~numeric | used | crossed) & (on | used | stateful) & ordinary
        on |= used

        ticks = (end - start) // TICK
        row = ticks_since(start, events.time)
        cell, into_tick = sensor * ticks + row, events.time - (start + TICK * row)

        def per_tick(cells: NDArray[np.intp], weights: NDArray | None = None) -> NDArray:
            return np.bincount(cells, weights, len(self._level) * ticks).reshape(len(self._level), ticks).T

        levels = level_before + per_tick(cell, level_step).cumsum(axis=0)
        available = np.full(levels.shape, available_before, order="F")
        if available_step.any():
            available = available_before + per_tick(cell, available_step).cumsum(axis=0) > 0
        # In an outage the events say which sensors are lost, and the others still see.
        available[ticks_in((gap for gap in gaps if gap.reason not in OUTAGES), start, end)] = False
        in_time = np.flatnonzero(is_edge)[np.argsort(events.time[is_edge], kind="stable")]
        unit = np.array([UNITS.index(units.get(key, given)) for key, given in self._units.items()], np.int8)
        unlearned = np.zeros_like(available, np.float32)  # the monitor replaces both, and one is less to store
        return Frame(
            start=start,
            edges=Edges(events.time[in_time], sensor[in_time], on[in_time]),
            rises=per_tick(cell[is_edge & on]).astype(np.int32),
            falls=per_tick(cell[is_edge & ~on]).astype(np.int32),
            held=(levels - per_tick(cell, level_step * into_tick / TICK)).clip(0, 1).astype(np.float32),
            level=levels > 0,
            available=available,
            trusted=available & self._ordinary,
            blind=~any_of(available, self._ordinary | ~self._ordinary.any()),
            wall_clock=_wall_clock(np.arange(start + TICK, end + 1, TICK), self._zone),
            hold=unlearned,
            background=unlearned,
            reading=temperatures,
            unit=np.tile(unit, (ticks, 1)),
        )

    def _temperatures(self, events: Events, sensor: NDArray[np.intp], start: int, end: int) -> NDArray[np.float64]:
        ends = np.arange(start + TICK, end + 1, TICK)
        found = np.empty((len(ends), len(self._units)))
        for number, key in enumerate(self._units):
            column = self._sensors.index(key)
            own = events[sensor == column]
            found[:, number] = np.append(self._reading[column], own.reading)[np.searchsorted(own.time, ends)]
        return found


def ticks_in(gaps: Iterable[Gap], start: int, end: int) -> NDArray[np.bool_]:
    """Which ticks end inside a gap. That much is known when a tick ends, however long the gap then lasts."""
    inside = np.zeros((end - start) // TICK, bool)
    for gap in gaps:
        first, last = (int(max(time - start, 0) // TICK) for time in (gap.start, end if gap.end is None else gap.end))
        inside[first:last] = True
    return inside


def _wall_clock(moments: NDArray[np.int64], zone: tzinfo) -> NDArray[np.int64]:
    """The time is halved until no change of the clocks lies within. They never change twice in a day."""
    if not len(moments):
        return moments
    start, end = int(moments[0]), int(moments[-1])
    offset = local(start, zone).utcoffset()
    if end - start <= DAY and local(end, zone).utcoffset() == offset:
        return moments + (int(offset.total_seconds()) if offset else 0)
    return np.concatenate([_wall_clock(half, zone) for half in np.array_split(moments, 2)])
