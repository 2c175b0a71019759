"""The same life as a cheaper installation would have seen it: one slow motion sensor in each of a few rooms."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY
from ..home.config import Home, Sensor
from ..home.errors import InputError
from ..home.events import Events, State
from ..home.frame import Edges
from ..sensors.sampler import Sampler

HOLD = 90  # seconds for which a battery motion sensor stays on after the last movement


class Thinning:
    """Keeps the `count` rooms that are busy for longest in `events`. Whatever switched in a room was movement there."""

    def __init__(self, home: Home, events: Events, count: int) -> None:
        self._full = home
        busy = {room: float((ends - starts).sum()) for room, (starts, ends) in self._spells(events).items()}
        if not 1 <= count <= len(busy):
            raise InputError(
                f"cannot thin the home to {count} room sensor(s): {len(busy)} of its rooms have sensors; "
                "rooms come from --config"
            )
        self._rooms = sorted(busy, key=lambda room: -busy[room])[:count]
        sensors = {f"{room}_motion": Sensor(kind="motion", room=room) for room in self._rooms}
        self.home = home.model_copy(update={"sensors": sensors})

    def apply(self, events: Events) -> Events:
        """Events of the whole home, as those of `self.home`."""
        spells = self._spells(events)
        times = [np.column_stack(spells[room]).ravel() for room in self._rooms]
        time = np.concatenate(times)
        sensor = np.repeat(np.arange(len(times), dtype=np.int32), [len(own) for own in times])
        state = np.resize(np.array([State.ON, State.OFF], np.int8), len(time))
        thinned = Events(tuple(self.home.sensors), time, sensor, state, np.full(len(time), np.nan))
        return thinned[np.argsort(time, kind="stable")]

    def _spells(self, events: Events) -> dict[str, tuple[NDArray[np.float64], NDArray[np.float64]]]:
        """For each room with sensors, when its slow sensor would go on and off."""
        sampler, days = Sampler(self._full), np.unique(events.time // DAY).astype(int).tolist() or [0]
        edges = Edges.join([sampler.sample(events, (), day * DAY, (day + 1) * DAY).edges for day in days])
        rooms = [sensor.room if sensor.kind != "presence" else None for sensor in self._full.sensors.values()]
        spells = {}
        for room in filter(None, dict.fromkeys(rooms)):
            moved = edges.time[np.array([own == room for own in rooms])[edges.sensor]]
            first, last = np.diff(moved, prepend=-np.inf) > HOLD, np.diff(moved, append=np.inf) > HOLD
            spells[room] = moved[first], moved[last] + HOLD
        return spells
