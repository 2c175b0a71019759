"""Finds the few times that lie far from all the rest, each of which would start months of empty ticks."""

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY

_FAR = 90 * DAY
_FEW, _FEW_SHARE = 10, 0.01


def stray(time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For times in order: which belong to a small group, months away from any other. Ties go to no group."""
    sizes = np.diff(np.flatnonzero(np.diff(time) > _FAR) + 1, prepend=0, append=len(time))
    return np.repeat((sizes <= max(_FEW, _FEW_SHARE * len(time))) & (sizes < sizes.max()), sizes)
