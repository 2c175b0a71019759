"""The parts of a day, on the home's clock. Rules, measures and corrections all draw their lines here."""

from __future__ import annotations

from datetime import time
from typing import TYPE_CHECKING, NamedTuple

from .clock import DAY, HOUR, MINUTE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class DayPart(NamedTuple):
    """In seconds since midnight. It may run past midnight."""

    start: int
    end: int

    @classmethod
    def between(cls, start: time, end: time) -> DayPart:
        return cls(*(moment.hour * HOUR + moment.minute * MINUTE for moment in (start, end)))

    @property
    def length(self) -> int:
        return (self.end - self.start) % DAY or DAY

    def elapsed(self, clock: NDArray) -> NDArray:
        """Seconds since it last began."""
        return (clock - self.start) % DAY

    def holds(self, clock: NDArray) -> NDArray[np.bool_]:
        return self.elapsed(clock) < self.length


NIGHT = DayPart(22 * HOUR, 7 * HOUR)  # people may well be asleep, and a door may be the last thing used
SMALL_HOURS = DayPart(0, NIGHT.end)  # nearly everyone is
WAKING_HOURS = DayPart(NIGHT.end + HOUR, NIGHT.start)  # nearly everyone is up

EVENING = 18  # o'clock: the earliest that a night can start
DAWN = 4  # o'clock: pills taken before it are the last of the evening's
ONE_VISIT = 10 * MINUTE  # signs in the bathroom this close together are one visit
SETTLING = 20 * MINUTE  # a visit this close to either end of the rest belongs to the evening or the morning
