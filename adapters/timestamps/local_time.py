"""From the time on a home's clocks to UTC, through the nights on which the clocks change."""

from __future__ import annotations

from datetime import UTC, datetime, tzinfo

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, MINUTE

_LEAST_STEP_BACK = MINUTE  # loggers write lines a few seconds out of order on any night


def offsets(wall: NDArray[np.int64], zone: tzinfo) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Seconds ahead of UTC for wall-clock seconds, on the first and on the second time that clocks show them.

    The first is the larger in an hour that comes twice, and the smaller in one that is skipped.
    """
    day = wall // DAY
    days = np.flatnonzero(np.bincount(day))
    around = np.zeros((days[-1] + 1, 2), np.int32)
    around[days] = [(_offset((d - 1) * DAY, zone), _offset((d + 2) * DAY, zone)) for d in days.tolist()]
    first = around[day, 0]
    second = first.copy()
    near_change = np.flatnonzero((around[:, 0] != around[:, 1])[day])
    minutes, minute_of = np.unique(wall[near_change] // MINUTE, return_inverse=True)
    for fold, column in enumerate((first, second)):
        column[near_change] = np.array([_offset(m * MINUTE, zone, fold) for m in minutes.tolist()])[minute_of]
    return first, second


def second_pass(wall: NDArray[np.int64]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For times in hours that come twice, in the order written: which follow the clocks' going back, and which
    belong to a night on which no such step shows."""
    later, unsure = np.zeros(len(wall), bool), np.zeros(len(wall), bool)
    for night in np.split(np.arange(len(wall)), np.flatnonzero(abs(np.diff(wall)) > DAY) + 1):
        steps = np.diff(wall[night])
        back = np.flatnonzero(steps < -_LEAST_STEP_BACK)
        if len(back) == 1:
            later[night[back[0] + 1 :]] = True
        else:
            unsure[night] = True
    return later, unsure


def not_before(start: float, end: float, zone: tzinfo) -> float:
    """The end of a span. If it seems to be before the start, it may be after the clocks went back."""
    return datetime.fromtimestamp(end, zone).replace(fold=1).timestamp() if end < start else end


def _offset(wall: int, zone: tzinfo, fold: int = 0) -> int:
    offset = datetime.fromtimestamp(wall, UTC).replace(tzinfo=zone, fold=fold).utcoffset()
    return int(offset.total_seconds()) if offset else 0
