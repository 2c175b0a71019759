"""Turns raw events into frames: thresholds, inversion and pulses are interpreted here and nowhere else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import tzinfo

import numpy as np
from numpy.typing import NDArray

from ..home.alerts import Doubt
from ..home.clock import MINUTE, TICK, local
from ..home.config import Home
from ..home.events import Events, Gap, State
from ..home.frame import Edges, Frame
from ..home.gap_reasons import OUTAGES
from ..home.roles import senses_hazards, thermometers
from ..home.temperature import CELSIUS, UNITS, Unit

_OFFSET_STEP = 15 * MINUTE  # clocks change only on a quarter hour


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
        by_sensor = np.argsort(column.astype(np.int16), kind="stable")  # so few bits get a radix sort
        by_sensor = by_sensor[np.count_nonzero(column < 0) :]
        events, sensor = events[by_sensor], column[by_sensor]
        state, reading = events.state, events.reading

        numeric = (state == State.READING) | (state == State.FOUND_READING)
        reachable = state != State.UNAVAILABLE
        metered = numeric & np.isnan(self._threshold[sensor])
        on = np.where(numeric, reading > self._threshold[sensor], (state == State.ON) | (state == State.FOUND_ON))
        on = (on ^ self._inverted[sensor]) & reachable & ~metered & self._ordinary[sensor]
        level = on & ~self._pulse[sensor]

        level_before, available_before = self._level.copy(), self._available.copy()
        level_step = level.astype(np.float64) - _previous(level, sensor, self._level)
        available_step = reachable.astype(np.float64) - _previous(reachable, sensor, self._available)
        np.maximum.at(self._lost_at, sensor[available_step < 0], events.time[available_step < 0])
        temperatures = self._temperatures(events, sensor, start, end)
        last_reading = _previous(reading, sensor, self._reading)

        was_on = (last_reading > self._threshold[sensor]) ^ self._inverted[sensor]
        used = metered & (reading != last_reading) & ~np.isnan(last_reading)
        crossed = numeric & ~metered & (on != (was_on & ~np.isnan(last_reading)))
        is_edge = (state <= State.READING) & (~numeric | used | crossed) & (on | used | ~self._pulse[sensor])
        is_edge &= self._ordinary[sensor]
        on |= used

        ticks = (end - start) // TICK
        row, into_tick = np.divmod(events.time - start, TICK)
        cell = row.astype(np.intp) * len(self._level) + sensor

        def per_tick(weights: NDArray) -> NDArray:
            return np.bincount(cell, weights, ticks * len(self._level)).reshape(ticks, len(self._level))

        levels = level_before + per_tick(level_step).cumsum(axis=0)
        available = available_before + per_tick(available_step).cumsum(axis=0) > 0
        # In an outage the events say which sensors are lost, and the others still see.
        available[ticks_in((gap for gap in gaps if gap.reason not in OUTAGES), start, end)] = False
        in_time = np.flatnonzero(is_edge)[np.argsort(events.time[is_edge], kind="stable")]
        unit = np.array([UNITS.index(units.get(key, given)) for key, given in self._units.items()], np.int8)
        return Frame(
            start=start,
            edges=Edges(events.time[in_time], sensor[in_time], on[in_time]),
            rises=per_tick(is_edge & on).astype(np.int32),
            falls=per_tick(is_edge & ~on).astype(np.int32),
            held=(levels - per_tick(level_step * into_tick / TICK)).clip(0, 1).astype(np.float32),
            level=levels > 0,
            available=available,
            trusted=available & self._ordinary,
            blind=available[:, self._ordinary | ~self._ordinary.any()].sum(axis=1) == 0,
            wall_clock=_wall_clock(np.arange(start + TICK, end + 1, TICK), self._zone),
            hold=np.zeros(available.shape, np.float32),
            background=np.zeros(available.shape, np.float32),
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


def _previous(values: NDArray, sensor: NDArray[np.intp], memory: NDArray) -> NDArray:
    """For events grouped by sensor, the value of that sensor's event before. Brings `memory` up to date."""
    first = np.diff(sensor, prepend=-1) != 0
    last = np.diff(sensor, append=-1) != 0
    before = np.where(first, memory[sensor], np.roll(values, 1))
    memory[sensor[last]] = values[last]
    return before


def _wall_clock(moments: NDArray[np.int64], zone: tzinfo) -> NDArray[np.int64]:
    steps, step_of = np.unique(moments // _OFFSET_STEP, return_inverse=True)
    offsets = [local(step * _OFFSET_STEP, zone).utcoffset() for step in steps.tolist()]
    return moments + np.array([offset.total_seconds() if offset else 0 for offset in offsets], np.int64)[step_of]
