"""The most of those who share a home that can be out.

Each opening of a door may let one out, each arrival brings one back, and those who are shown indoors are not out.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import MINUTE
from ..sensors.roles import Mask

SETTING_OUT = 20 * MINUTE  # people who go out together are seen, and leave, within this time


class Comings(NamedTuple):
    """Each is (ticks,)."""

    ends: NDArray[np.int64]
    came_in: Mask
    ways_out: NDArray[np.intp]
    indoors: NDArray[np.intp]  # how many are known to be
    alive: Mask
    anyone_left: Mask  # any number may have


class Outings:
    def __init__(self, residents: int) -> None:
        self._residents = self._out = residents
        self._last_way_out = -inf
        self._party, self._still_behind = 0, False  # the last to leave, and whether nobody has stirred since

    def most(self, comings: Comings) -> NDArray[np.intp]:
        """(ticks,)."""
        rows = np.flatnonzero(comings.came_in | (comings.ways_out + comings.indoors > 0) | comings.anyone_left)
        ticks = zip(*(column[rows].tolist() for column in comings), strict=True)
        bounds = np.array([self._out, *(self._step(*tick) for tick in ticks)])
        return bounds[rows.searchsorted(np.arange(len(comings.ends)), side="right")]

    def _step(self, now: int, came_in: bool, ways_out: int, indoors: int, alive: bool, anyone_left: bool) -> int:
        if came_in:
            # A party comes home by one opening. It is taken to be whole only if it left someone motionless behind.
            left_someone = self._still_behind and self._out < self._residents
            self._out, self._party = max(self._out - max(self._party * left_someone, 1), 0), 0
        if ways_out:
            self._party = ways_out + self._party * (now < self._last_way_out + SETTING_OUT)
            self._out, self._last_way_out, self._still_behind = self._out + ways_out, now, True
        self._still_behind &= not (indoors and alive)
        self._out = self._residents if anyone_left else min(self._out, self._residents - indoors)
        return self._out
