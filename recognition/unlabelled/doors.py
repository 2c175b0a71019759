"""What the outer doors allow in each tick. Nobody leaves or comes home without using one."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR
from ...home.config import Home
from ...home.frame import Frame

HOURS = 24
MAY_ARRIVE, MAY_LEAVE = 1, 2  # flags
UNWATCHED = 4  # a door has no trusted sensor, so people come and go as they usually would


class Doors:
    def __init__(self, home: Home) -> None:
        self._exits = np.flatnonzero([sensor.object == "exit" for sensor in home.sensors.values()])
        self._just_used = False

    def kinds(self, frame: Frame) -> NDArray[np.intp]:
        """The kind of each tick of the next frame: what its doors allow * HOURS + its hour of the day.

        The tick in which somebody opens the door still shows them indoors, so they are out from the tick after.
        """
        trusted = frame.trusted[:, self._exits]
        moved = (frame.rises[:, self._exits] > 0) | (frame.falls[:, self._exits] > 0)
        used = np.concatenate([[self._just_used], (moved & trusted).any(axis=1)])
        self._just_used = bool(used[-1])
        allowed = MAY_ARRIVE * used[1:] + MAY_LEAVE * used[:-1]
        watched = trusted.all(axis=1) & (len(self._exits) > 0)
        return np.where((allowed > 0) | watched, allowed, UNWATCHED) * HOURS + frame.time_of_day // HOUR
