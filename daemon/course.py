"""What one call of the engine has to go over, and which results it may write on the way."""

from __future__ import annotations

from datetime import tzinfo
from typing import NamedTuple

from ..home.clock import DAY, next_review

# The most that is worked through, and held in memory, between two commits.
STRIDE, STRIDE_EVENTS = 14 * DAY, 200_000


class Course(NamedTuple):
    """Four times, in this order. Before the first, the pipeline only regains the state that it had."""

    rework_since: float  # estimates and measures are written from here
    written: int  # the stored results reach this far
    speak_from: int  # beliefs and alerts are said from here
    until: int

    @property
    def is_empty(self) -> bool:
        return self.rework_since >= self.until

    def stride_end(self, start: int, full_at: float | None, zone: tzinfo) -> int:
        """A review, where a checkpoint can be taken, or else the next change of manner.

        `full_at` is when there have been `STRIDE_EVENTS` since `start`, if ever.
        """
        limit = self.speak_from if start < self.speak_from else self.until
        reach, end = min(limit, start + STRIDE, full_at or limit), next_review(start, zone)
        if start < self.rework_since:  # a stride is rewritten whole, so it must not reach far back
            reach = min(reach, self.rework_since)
        while (review := next_review(end, zone)) <= reach:
            end = review
        return min(end, limit)
