"""Tracking for a record that grows by the minute, without going over all of it each time.

The record is tracked whole up to the last half hour of the clock, and that is kept. Only its end is tracked afresh,
from the filter's belief a little before. The answer depends on the record alone, and not on what was asked earlier.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE, TICK
from .tracker import LocationEstimate, Tracker
from .witnesses import SensorWindow

KEPT_EVERY = 30 * MINUTE
RUN_UP, REVISED = 30 * MINUTE, 20 * MINUTE  # before the end of what is kept: where the rest starts, and where it counts


class _Kept(NamedTuple):
    span: tuple[int, int]
    tracked: LocationEstimate
    belief: NDArray[np.float64]  # (tracks, spots), a RUN_UP before its end


class IncrementalTracker:
    """Good until the tracker learns."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._kept: _Kept | None = None

    def track(self, record: SensorWindow) -> LocationEstimate:
        end = record.end - record.end % KEPT_EVERY
        if end <= record.start + RUN_UP:
            return self._tracker.track(record)[0]
        if not self._kept or self._kept.span != (record.start, end):
            tracked, trace = self._tracker.track(record.between(record.start, end))
            self._kept = _Kept((record.start, end), tracked, trace.belief(end - RUN_UP))
        _, early, belief = self._kept
        if end == record.end:
            return early

        rest = record.between(end - RUN_UP, record.end)
        late, _ = self._tracker.track(rest, belief)
        ticks, overlap = (end - REVISED - record.start) // TICK, (RUN_UP - REVISED) // TICK
        followed = late.followed + len(record.edges) - len(rest.edges)
        cut = record.edges.time.searchsorted(end - REVISED)
        before, after = early.followed < cut, followed >= cut
        return LocationEstimate(
            places=np.concatenate([early.places[:ticks], late.places[overlap:]]),
            followed=np.concatenate([early.followed[before], followed[after]]),
            who=np.concatenate([early.who[before], late.who[after]]),
            unexplained=np.concatenate([early.unexplained[:ticks], late.unexplained[overlap:]]),
        )
