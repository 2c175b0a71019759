"""The time by which the service runs.

The pipeline's clock never goes back, so one wrong look at the wall clock could leave it deaf until the real time
caught up. A Raspberry Pi has no clock battery, and does start with a wrong time. So after a jump this clock carries
on at a steady pace, and follows the wall clock again only once Home Assistant has agreed with that for a while.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from threading import Lock

from ..home.clock import DAY, HOUR, MINUTE
from ..home.errors import KettleonError
from ..home.limits import EARLIEST, LATEST

TOLERANCE = 3 * MINUTE  # between two clocks that agree
PROBATION = 5 * MINUTE
LONGEST_STEP_BACK = 2 * HOUR  # the pipeline waits that out; past it, to be blind and say so is safer
LONGEST_UNWITNESSED = DAY  # of downtime that is believed on the wall clock's word alone


class ClockError(KettleonError):
    """The time is not known well enough to store anything under it."""


def uptime() -> float:
    """Never set, and on Linux it counts through a suspend."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class TrustedClock:
    def __init__(
        self, last_known: float | None, wall: Callable[[], float] = time.time, steady: Callable[[], float] = uptime
    ) -> None:
        """`last_known` is the latest time in the database."""
        self._wall, self.steady, self._lock = wall, steady, Lock()
        start = wall()
        if last_known is not None and not -TOLERANCE < start - last_known < LONGEST_UNWITNESSED:
            start = last_known
        elif not EARLIEST < start < LATEST:
            raise ClockError("this machine's clock is not set; set it, or wait for it to be set over the network")
        self.booted_at = start - steady()
        self._witnessed = False
        self._on_probation_since: float | None = None

    def now(self) -> float:
        with self._lock:
            wall, steady = self._wall(), self.steady()
            if abs(wall - (self.booted_at + steady)) <= TOLERANCE:
                self.booted_at = wall - steady
            return self.booted_at + steady

    def agrees_with(self, moment: float) -> bool:
        return abs(moment - self.now()) <= TOLERANCE

    def witness(self, theirs: float) -> None:
        """Takes Home Assistant's word on the present time. Raises ClockError unless the two then agree."""
        if not self.agrees_with(theirs):
            self._consider(theirs)
        self._witnessed, self._on_probation_since = True, None

    def _consider(self, theirs: float) -> None:
        wall, steady, now = self._wall(), self.steady(), self.now()
        since, self._on_probation_since = self._on_probation_since, None
        if abs(theirs - wall) > TOLERANCE:
            raise ClockError("Home Assistant's clock and this machine's differ by minutes; set both over the network")
        if not now - LONGEST_STEP_BACK < wall < LATEST:
            raise ClockError(
                "the clock is far from the time of Kettleon's results; whoever installed Kettleon must set it or, if it"
                " is right, erase the results that lie in the future (docs/data.md)"
            )
        after_downtime = not self._witnessed and wall > now
        if not after_downtime and (since is None or steady - since < PROBATION):
            self._on_probation_since = steady if since is None else since
            raise ClockError("the clock has jumped; Kettleon waits some minutes to see that the new time holds")
        with self._lock:
            self.booted_at = wall - steady
