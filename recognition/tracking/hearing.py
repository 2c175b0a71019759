"""From a sensor's edges to the spells during which somebody was setting it off.

A motion sensor stays on for a time after the last movement, from two seconds to minutes by make. That hold is learned
as the shortest that it usually stays on, and taken off the end of each spell: an OFF then says when somebody was last
there, as an ON says when they first were. A sensor that only says ON rests after it, which is learned likewise.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from .witnesses import Sense, SensorWindow, Witness

REMEMBERED_SPELLS = 100
SHORTEST_SHARE = 0.05
LONGEST_HOLD = 300
RUNS_ON_SECONDS = 600  # an appliance that comes on again this soon may be doing so by itself
STUCK_HOLDS = 10  # on for longer, it has probably lost its OFF; if others watch the room, they are believed instead


class Heard(NamedTuple):
    """One witness's spells, in no order. Those of its several sensors may overlap."""

    first: NDArray[np.float64]
    last: NDArray[np.float64]
    hold: float  # seconds for which it stays on after the last movement
    rest: float  # seconds for which one that only says ON says nothing more


class Hearing:
    def __init__(self, home: Home, witnesses: Sequence[Witness], witness_of: NDArray[np.intp]) -> None:
        self._sensors, self._witnesses, self._witness_of = list(home.sensors.values()), witnesses, witness_of
        placed = [number for number, sensor in enumerate(self._sensors) if sensor.room]
        moving = [number for number in placed if witnesses[witness_of[number]].sense is Sense.MOTION]
        self._lengths = dict.fromkeys(moving, np.zeros(0, np.float32))  # of each motion sensor's latest spells

    def of(self, record: SensorWindow, witness: int) -> Heard:
        sensors, spells, holds, rests = np.flatnonzero(self._witness_of == witness).tolist(), [], [0.0], []
        for sensor in sensors:
            own, rest = self._times_on(record, sensor), 0.0
            if sensor in self._lengths:
                lengths = np.sort(self._remembered(record, sensor, own))
                shortest = min(float(lengths[int(SHORTEST_SHARE * len(lengths))]), LONGEST_HOLD) if len(lengths) else 0
                hold, rest = (0, shortest) if self._sensors[sensor].reports == "pulse" else (shortest, 0)
                stuck = (own[:, 1] - own[:, 0] > STUCK_HOLDS * max(hold, 1)) & (len(sensors) > 1)
                own[:, 1] = np.where(stuck, own[:, 0], np.maximum(own[:, 0], own[:, 1] - hold))
                holds.append(hold)
            spells.append(own[record.trusted[record.ticks(own), sensor].any(axis=1)])
            rests.append(rest)
        first, last = np.concatenate(spells).T
        return Heard(first, last, max(holds), min(rests))

    def learn(self, record: SensorWindow) -> None:
        for sensor in self._lengths:
            self._lengths[sensor] = self._remembered(record, sensor, self._times_on(record, sensor))

    def _remembered(self, record: SensorWindow, sensor: int, times_on: NDArray[np.float64]) -> NDArray[np.float32]:
        """How long its spells have lasted, or for a sensor that only says ON, how far apart they have been."""
        start, end = times_on[record.trusted[record.ticks(times_on[:, 0]), sensor]].T
        whole = (start > record.start) & (end < record.end)
        lengths = np.diff(start) if self._sensors[sensor].reports == "pulse" else (end - start)[whole]
        return np.concatenate([self._lengths[sensor], lengths], dtype=np.float32)[-REMEMBERED_SPELLS:]

    def _times_on(self, record: SensorWindow, number: int) -> NDArray[np.float64]:
        """(spells, 2). A thing needs somebody only as it is switched, and most appliances go off by themselves."""
        sensor, own = self._sensors[number], record.edges.sensor == number
        time, on = record.edges.time[own], record.edges.on[own]
        if sensor.reports == "pulse" or self._witnesses[self._witness_of[number]].sense is Sense.THING:
            if sensor.kind == "appliance" and sensor.object != "tv":
                time = time[on][np.diff(time[on], prepend=-np.inf) > RUNS_ON_SECONDS]
            elif sensor.kind == "presence":
                time = time[on]
            return time.repeat(2).reshape(-1, 2)
        was_on = not on[0] if len(on) else record.level[0, number]
        time = np.concatenate([[record.start], time, [record.end]])
        on = np.concatenate([[was_on], on, [not record.level[-1, number]]])
        begins = np.flatnonzero(on[:-1])
        return np.column_stack([time[begins], time[begins + ~on[begins + 1]]])  # with no OFF, it was a moment
