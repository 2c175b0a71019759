"""Which inputs the networks and trees are shown. Most of a large home's say little, and would cost most of a fit."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

RAREST = 0.002  # the share of the examples below which an activity asks for no inputs of its own
LEAST_SPREAD = 0.05  # so that an input which hardly varies does not stand out by chance


def select_inputs(inputs: NDArray[np.float32], weights: NDArray[np.floating], most: int) -> NDArray[np.intp]:
    """The columns of `inputs` that best set each activity apart, from `weights` (examples, residents, activities).

    The activities choose in turn, by the standardised difference of means, so a rare one keeps its own sensors.
    """
    if inputs.shape[1] <= most:
        return np.arange(inputs.shape[1])
    weights = (weights / weights.sum()).reshape(len(inputs), -1).astype(np.float32)
    known = np.fmax(inputs, np.float32(0))  # a missing input counts as silent
    overall, shares = weights.sum(axis=1), weights.sum(axis=0)
    mean, common = overall @ known, shares >= min(RAREST, shares.max())
    during = weights[:, common].T @ known / shares[common, None]
    spread = np.sqrt(np.maximum(overall @ np.square(known, out=known) - mean**2, 0))
    ranks = np.argsort(-np.abs(during - mean) / (spread + LEAST_SPREAD), kind="stable").argsort()
    return np.sort(ranks.min(axis=0).argsort(kind="stable")[:most])
