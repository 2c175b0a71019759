"""A row for each tick: what the daemon's models learn from and run on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.frame import Frame
from .history import LEVEL, EdgeHistory
from .rows import Rows

WINDOWS = (MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR)
_THURSDAY = 3  # 1 January 1970, with Monday as 0


class TickFeatures:
    """Feed it frames that follow one another. `windows` are whole ticks, in seconds.

    A sensor's measures are those of `EdgeHistory`, then the share of each window for which it was on. The context is
    the hour, the hour counted from noon (so that one cut can select the night) and whether it is the weekend.
    """

    def __init__(self, sensors: int, windows: Sequence[int] = WINDOWS) -> None:
        self._history = EdgeHistory(sensors, windows)
        self._window_ticks = [window // TICK for window in windows]
        self._seconds_on = np.zeros((max(self._window_ticks), sensors), np.int16)

    def advance(self, frame: Frame) -> Rows:
        history = self._history.advance(frame.edges, frame.ends.astype(np.float64))
        history[:, :, LEVEL] = frame.level  # edges alone know nothing of pulses, or of levels found after a restart
        hour = frame.time_of_day / HOUR
        weekend = (frame.wall_clock // DAY + _THURSDAY) % 7 >= 5
        return Rows(
            unit="tick",
            # A mat that stays pressed says "on" in every tick.
            counts=np.stack([frame.falls, np.maximum(frame.rises, frame.level)], axis=2),
            measures=np.concatenate([history, self._shares_on(frame)], axis=2),
            context=np.stack([hour, (hour + 12) % 24, weekend], axis=1, dtype=np.float32),
            trusted=frame.trusted,
        )

    def _shares_on(self, frame: Frame) -> NDArray[np.float32]:
        """(ticks, sensors, windows). Whole seconds keep the sums exact."""
        kept = len(self._seconds_on)
        seconds = np.concatenate([self._seconds_on, np.rint(frame.held * TICK).astype(np.int16)])
        self._seconds_on = seconds[-kept:].copy()
        total = seconds.cumsum(axis=0, dtype=np.int32)
        shares = [(total[kept:] - total[kept - ticks : -ticks]) / (ticks * TICK) for ticks in self._window_ticks]
        return np.stack(shares, axis=2, dtype=np.float32)
