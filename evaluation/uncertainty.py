"""How far an accuracy could be off, where the rows of one fold tend to be right or wrong together."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

CONFIDENCE = 0.95


def accuracy_interval(right: NDArray[np.intp], rows: NDArray[np.intp]) -> tuple[float, float] | None:
    """From each fold's right answers and rows. None for a single fold, which says nothing of how folds differ.

    Korn and Graubard's interval for a proportion in a clustered sample: that of Clopper and Pearson, for the number of
    independent rows that would vary as much as these folds do, and never for more rows than there are.
    """
    folds, total, tail = len(rows), int(rows.sum()), (1 - CONFIDENCE) / 2
    if folds < 2:
        return None
    share = right.sum() / total
    variance = folds / (folds - 1) * np.square(right - share * rows).sum() / total**2
    independent = total
    if variance > 0:
        widening = (stdtrit(folds - 1, tail) / stdtrit(total - 1, tail)) ** 2
        independent = min(total, share * (1 - share) / variance / widening)
    hits, misses = independent * share, independent * (1 - share)
    low = betaincinv(hits, misses + 1, tail) if hits else 0
    high = betaincinv(hits + 1, misses, 1 - tail) if misses else 1
    return float(low), float(high)
