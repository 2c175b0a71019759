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
from ...home.roles import Role, role_of
from .witnesses import Sense, SensorWindow, Witness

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

    def of(self, record: SensorWindow, witness: int) -> Heard:
        sensors, spells, holds, rests = np.flatnonzero(self._witness_of == witness).tolist(), [], [0.0], []
        for sensor in sensors:
            own, rest = self._times_on(record, sensor), 0.0
            if self._witnesses[witness].sense is Sense.MOTION:
                learned = float(record.hold[-1, sensor])
                hold = min(learned, (own[:, 1] - own[:, 0]).max(initial=0))
                rest = learned if self._sensors[sensor].reports == "pulse" else 0
                stuck = (own[:, 1] - own[:, 0] > STUCK_HOLDS * max(hold, 1)) & (len(sensors) > 1)
                own[:, 1] = np.where(stuck, own[:, 0], np.maximum(own[:, 0], own[:, 1] - hold))
                holds.append(hold)
            spells.append(own[record.trusted[record.ticks(own), sensor].any(axis=1)])
            rests.append(rest)
        first, last = np.concatenate(spells).T
        return Heard(first, last, max(holds), min(rests))

    def _times_on(self, record: SensorWindow, number: int) -> NDArray[np.float64]:
        """(spells, 2). A thing needs somebody only as it is switched, and most appliances go off by themselves."""
        sensor, own = self._sensors[number], record.edges.sensor == number
        time, on = record.edges.time[own], record.edges.on[own]
        if sensor.reports == "pulse" or self._witnesses[self._witness_of[number]].sense is Sense.THING:
            if sensor.kind == "appliance" and sensor.object != "tv":
                time = time[on][np.diff(time[on], prepend=-np.inf) > RUNS_ON_SECONDS]
            elif role_of(sensor) is Role.TAG:
                time = time[on]
            return time.repeat(2).reshape(-1, 2)
        was_on = not on[0] if len(on) else record.level[0, number]
        time = np.concatenate([[record.start], time, [record.end]])
        on = np.concatenate([[was_on], on, [not record.level[-1, number]]])
        begins = np.flatnonzero(on[:-1])
        return np.column_stack([time[begins], time[begins + ~on[begins + 1]]])  # with no OFF, it was a moment
