"""Finds times that no home gives: strays, which would start months of empty ticks, and floods, which fill memory."""

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY
from ..home.limits import MAX_EVENTS_A_DAY

_FAR = 90 * DAY
_FEW, _FEW_SHARE = 10, 0.01


def stray(time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For times in order: which belong to a small group, months away from any other. Ties go to no group."""
    sizes = np.diff(np.flatnonzero(np.diff(time) > _FAR) + 1, prepend=0, append=len(time))
    return np.repeat((sizes <= max(_FEW, _FEW_SHARE * len(time))) & (sizes < sizes.max()), sizes)


def flood(time: NDArray[np.float64]) -> int | None:
    """For times in order: the first that is one too many for its 24 hours."""
    crowded = time[MAX_EVENTS_A_DAY:] - time[:-MAX_EVENTS_A_DAY] < DAY
    return MAX_EVENTS_A_DAY + int(crowded.argmax()) if crowded.any() else None
