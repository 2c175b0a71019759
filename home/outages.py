"""Finds the time in which too few sensors were within reach to see the home, alike live and in recordings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from .config import Sensor
from .events import Event, Gap, State
from .gap_reasons import ALL_UNAVAILABLE, MOST_UNAVAILABLE
from .roles import senses_hazards, tells_of_people

UNSEEN_SHARE = 2 / 3  # with this share of its sensors unavailable, a home's silence means nothing


def is_unseen(available: NDArray[np.bool_], tells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`available` is (..., sensors), and `tells` marks the sensors that tell of people."""
    lost = np.add.reduce(~available.T.compress(tells, 0), dtype=np.int16)
    return lost >= UNSEEN_SHARE * np.count_nonzero(tells)


class Outages:
    """Sensors drop out one by one, and an outage is still one gap.

    While it lasts, its reason says how things stand; once it is over, how they stood for most of it.
    """

    def __init__(self, sensors: Mapping[str, Sensor]) -> None:
        sensors = {key: sensor for key, sensor in sensors.items() if not senses_hazards(sensor)} or sensors
        self._columns = {
            name.casefold(): column
            for column, (key, sensor) in enumerate(sensors.items())
            for name in (*sensor.formerly, key)
        }
        self._tells = np.array([tells_of_people(sensor) for sensor in sensors.values()], bool)
        self._available = np.ones(len(sensors), bool)
        self._seconds: dict[str, float] = {}  # for which each reason has held in this outage
        self._counted_until = 0.0
        self.lasting: Gap | None = None

    def follow(self, events: Iterable[Event]) -> list[Gap]:
        """For events in time order: each outage that ended, and last the one that lasts, if there is news of it."""
        ended, known = [], self.lasting
        for event in events:
            column, available = self._columns.get(event.sensor.casefold()), event.state != State.UNAVAILABLE
            if column is not None and self._available[column] != available:
                self._available[column] = available
                ended += self._judge(event.time)
        return [*ended, self.lasting] if self.lasting and self.lasting != known else ended

    def _judge(self, now: float) -> list[Gap]:
        gap, reason = self.lasting, self._reason()
        if gap is None:
            self._seconds = {ALL_UNAVAILABLE: 0, MOST_UNAVAILABLE: 0}
        else:
            self._seconds[gap.reason] += now - self._counted_until
        self._counted_until = now
        self.lasting = Gap(gap.start if gap else now, None, reason) if reason else None
        return [Gap(gap.start, now, max(self._seconds, key=self._seconds.__getitem__))] if gap and not reason else []

    def _reason(self) -> str | None:
        if not self._available.any():
            return ALL_UNAVAILABLE
        return MOST_UNAVAILABLE if self._tells.any() and is_unseen(self._available, self._tells) else None
