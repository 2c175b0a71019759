"""Tracking for a window that grows by the minute, without going over all of it each time.

The window is tracked whole up to the last half hour of the clock, and that is cached. Only its end is tracked afresh,
from the filter's belief a little before. The answer depends on the window alone, and not on what was asked earlier.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE, TICK
from .active_intervals import SensorWindow
from .tracker import LocationEstimate, Tracker

CACHED_EVERY = 30 * MINUTE
RUN_UP, REVISED = (
    30 * MINUTE,
    20 * MINUTE,
)  # before the end of what is cached: where the rest starts, and where it counts


class _Cached(NamedTuple):
    span: tuple[int, int]
    tracked: LocationEstimate
    belief: NDArray[np.float64]  # (tracks, states), a RUN_UP before its end


class IncrementalTracker:
    """Good until the tracker learns."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._cached: _Cached | None = None

    def track(self, window: SensorWindow) -> LocationEstimate:
        end = window.end - window.end % CACHED_EVERY
        if end <= window.start + RUN_UP:
            return self._tracker.track(window)[0]
        if not self._cached or self._cached.span != (window.start, end):
            tracked, trace = self._tracker.track(window.between(window.start, end))
            self._cached = _Cached((window.start, end), tracked, trace.belief(end - RUN_UP))
        _, early, belief = self._cached
        if end == window.end:
            return early

        rest = window.between(end - RUN_UP, window.end)
        late, _ = self._tracker.track(rest, belief)
        ticks, overlap = (end - REVISED - window.start) // TICK, (RUN_UP - REVISED) // TICK
        followed = late.followed + len(window.edges) - len(rest.edges)
        cut = window.edges.time.searchsorted(end - REVISED)
        before, after = early.followed < cut, followed >= cut
        return LocationEstimate(
            places=np.concatenate([early.places[:ticks], late.places[overlap:]]),
            followed=np.concatenate([early.followed[before], followed[after]]),
            who=np.concatenate([early.who[before], late.who[after]]),
            unexplained=np.concatenate([early.unexplained[:ticks], late.unexplained[overlap:]]),
        )
