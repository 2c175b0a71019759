"""What one call of the engine has to go over, and which results it may write on the way."""

from __future__ import annotations

from datetime import tzinfo
from typing import NamedTuple

from ..home.clock import DAY, next_review

STRIDE = 14 * DAY  # the most that is worked through, and held in memory, between two commits


class Course(NamedTuple):
    """Four times, in this order. Before the first, the pipeline only regains the state that it had."""

    rework_since: float  # estimates and measures are written from here
    written: int  # the stored results reach this far
    speak_from: int  # beliefs and alerts are said from here
    until: int

    @property
    def is_empty(self) -> bool:
        return self.rework_since >= self.until

    def stride_end(self, start: int, zone: tzinfo) -> int:
        """The last review within reach, where a checkpoint can be taken, or else the next change of manner."""
        limit, end = self.speak_from if start < self.speak_from else self.until, start
        while (review := next_review(end, zone)) <= min(limit, start + STRIDE):
            end = review
        return end if end > start else limit
