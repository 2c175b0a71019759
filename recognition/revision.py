"""How much of the past hindsight may still change."""

from __future__ import annotations

from datetime import tzinfo

from ..home.clock import HOUR, TICK, next_review

REVISED = 15 * HOUR  # the half day since the last review, and the end of that review's time, which had no future yet


def revised_from(now: int, zone: tzinfo) -> int:
    """Where the account given at the tick `now` starts. It stays put up to and including the next review."""
    return next_review(now - TICK, zone) - REVISED
