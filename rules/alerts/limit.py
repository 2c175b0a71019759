"""A time limit that is learned from the home, and from what caregivers call normal."""

from __future__ import annotations

import numpy as np

from ...home.clock import TICK
from ...home.stopwatch import Stopwatch
from ...home.usual import Usual
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask

FIRST_DAYS = 7
ACCEPTED_MARGIN = 1.5  # what a caregiver calls normal is allowed this much longer


class Limit:
    """Times something, against a limit that rises above whatever this home has lately done. All are in seconds."""

    def __init__(
        self, least: float, most: float, margin: float = 1.25, at_first: float = 0, first_days: int = FIRST_DAYS
    ) -> None:
        """`at_first` is the least for the first days, while little is known. Only a caregiver raises it past `most`."""
        self._least, self._most, self._margin = least, most, margin
        self._at_first, self._first_days = at_first, first_days
        self._stopwatch, self.usual = Stopwatch(), Usual()
        self.accepted = self._last_excess = 0.0
        self._accepting = False

    @property
    def seconds(self) -> float:
        least = max(self._least, self._at_first if self.usual.days < self._first_days else 0)
        return max(least, min(self._margin * float(self.usual.highest), self._most), self.accepted)

    def exceeded(self, state: Occupancy, running: Mask, reset: Mask, teaches: Mask | bool = True) -> Mask:
        """(ticks,). The time that a reset wipes out is learned from, where it `teaches`."""
        running = running & ~reset
        if not np.count_nonzero(running) and not self._stopwatch.reading:
            return running
        readings, laps = self._stopwatch.laps(running, reset)
        limit = self.seconds
        (ended,) = (laps > 0).nonzero()
        if len(ended):
            laps, teaches = laps[ended] * TICK, (teaches & state.ordinary)[ended]
            self.usual.note(max(laps[teaches & (laps < limit)].tolist(), default=0))
            for lap in (laps >= limit).nonzero()[0]:
                self._last_excess = float(laps[lap])
                self.usual.note(self._last_excess * teaches[lap], alarming=True)
        return readings >= limit / TICK

    def accept(self) -> None:
        """The latest excess is normal here. One that is still under way is measured again when the day closes."""
        under_way = float(self._stopwatch.reading) * TICK
        self._accepting = under_way >= self.seconds
        self._allow(under_way if self._accepting else self._last_excess)

    def close_day(self) -> None:
        if self._accepting:
            self._allow(self._last_excess)
            self._accepting = float(self._stopwatch.reading) * TICK >= self._least
        self.usual.close_day()

    def _allow(self, seconds: float) -> None:
        self.accepted = max(self.accepted, ACCEPTED_MARGIN * seconds)
