"""Finds the spells in a row of ticks."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def runs(mask: NDArray[np.bool_], bridge: int = 0) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of true values starts and ends. Runs at most `bridge` apart are one."""
    (rows,) = mask.nonzero()
    if not len(rows):
        return rows, rows
    breaks = rows[1:] - rows[:-1] > bridge + 1
    return np.concatenate([rows[:1], rows[1:][breaks]]), np.concatenate([rows[:-1][breaks], rows[-1:]]) + 1
