"""A home's own past silences, kept as life tables by time of day and by the sensor that spoke last."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ....home.clock import DAY, HOUR, MINUTE

SLOT = 15 * MINUTE
SLOTS = DAY // SLOT
LONGEST = 16 * HOUR  # a longer silence is an absence or an emergency, and no part of the rhythm
AGES = np.array([0, 10, 25, 40, 60, 90, 120, 180, 240, 330, 450, 600]) * MINUTE
LENGTHS = np.array([0, 5, 15, 45, 90, 180]) * MINUTE
_KEPT_A_DAY = 0.98
_FEWEST_DAYS = 5


def _circular_blur(size: int, width: float) -> NDArray[np.float64]:
    apart = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    return np.exp(-0.5 * (np.minimum(apart, size - apart) / width) ** 2)


_NARROW, _WIDE = (blur / blur[0].sum() for blur in (_circular_blur(SLOTS, 1.5), _circular_blur(SLOTS, 6)))
_HOURS = _circular_blur(24, 1.5)


class LifeTables:
    """Silences are noted as they end, and count from the next day on."""

    def __init__(self, sensors: int) -> None:
        self.days = 0.0
        # (2, SLOTS, AGES): of silences at least this old as the slot began, those that outlasted it, and the others.
        self._tables = np.zeros((2, SLOTS, len(AGES)))
        self.narrow = self.wide = self._tables
        # (sensors, hours, LENGTHS): signs that were followed by a silence at least this long.
        self._after = np.zeros((sensors, 24, len(LENGTHS)))
        self.after = self._after
        self._pending: list[NDArray[np.int64]] = []
        self._censored: list[int] = []

    def note(self, clock: NDArray[np.int64], length: NDArray[np.int64], sensor: NDArray[np.intp]) -> None:
        """Silences indoors: the time of day at which each began, its seconds, and the sensor that preceded it."""
        if len(clock):
            self._pending.append(np.stack([clock, length, sensor])[:, length <= LONGEST])

    def censor(self, clocks: NDArray[np.int64]) -> None:
        """The silences that ended at these times today were cut short by a check-in, and would have gone on."""
        self._censored += clocks.tolist()

    def usual_length(self, clock: float) -> int | None:
        """A length that at most one silence in ten days passes, of those that begin near this time of day."""
        if self.days < _FEWEST_DAYS:
            return None
        slots = ((clock + AGES) // SLOT).astype(np.intp) % SLOTS
        common = self.narrow[:, slots, np.arange(len(AGES))].sum(axis=0) > 0.1 * self.days
        beyond = int(np.flatnonzero(common).max(initial=0)) + 1
        return int(AGES[beyond]) if beyond < len(AGES) else None

    def close_day(self) -> None:
        censored, self._censored = self._censored, []
        if not self._pending:
            return
        clock, length, sensor = np.concatenate(self._pending, axis=1)
        self._pending = []
        self.days = _KEPT_A_DAY * self.days + length.sum() / DAY

        self._after = _KEPT_A_DAY * self._after + _at_least(self._after, sensor, clock // HOUR, length, LENGTHS)
        self.after = _HOURS @ self._after

        first, last = -(-clock // SLOT), (clock + length - 1) // SLOT
        spans = last - first + 1
        silence = np.repeat(np.arange(len(spans)), spans)
        slot = last[silence] - (spans.cumsum()[silence] - 1 - np.arange(len(silence)))
        ended = ((slot == last[silence]) & ~np.isin((clock + length) % DAY, censored)[silence]).astype(np.intp)
        self._tables = _KEPT_A_DAY * self._tables
        self._tables += _at_least(self._tables, ended, slot % SLOTS, slot * SLOT - clock[silence], AGES)
        self.narrow, self.wide = _NARROW @ self._tables, _WIDE @ self._tables


def _at_least(like: NDArray, rows: NDArray, columns: NDArray, values: NDArray, marks: NDArray) -> NDArray[np.int64]:
    """(rows, columns, marks): how many of the values in each cell reach each mark."""
    cells = np.ravel_multi_index((rows, columns, np.searchsorted(marks, values, side="right") - 1), like.shape)
    return np.bincount(cells, minlength=like.size).reshape(like.shape)[..., ::-1].cumsum(axis=2)[..., ::-1]
