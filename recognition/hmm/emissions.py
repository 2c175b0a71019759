"""What sensors report in each hidden state: independent yes-or-no items, of which untrusted ones say nothing.

With several residents an item shows if any of them sets it off (noisy-OR, Pearl 1988), so nobody needs to be told who
caused an event, in training or later.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .transitions import Array

PSEUDO_COUNT = 0.1  # keeps every chance away from 0 and 1: no observation is ever impossible
EM_ROUNDS = 50


def log_likelihoods(chances: Array, shown: NDArray[np.bool_], known: NDArray[np.bool_]) -> Array:
    """(steps, states), from `chances` (states, items) and the (steps, items) observations."""
    return (shown & known) @ np.log(chances).T + (~shown & known) @ np.log1p(-chances).T


def estimate(shown: Array, trials: Array) -> Array:
    """(states, items) chances from counts. Few trials lean on the item's overall rate, which tells no state apart."""
    overall = (shown.sum(axis=0) + PSEUDO_COUNT) / (trials.sum(axis=0) + 2 * PSEUDO_COUNT)
    return (shown + overall) / (trials + 1)


def fit_noisy_or(states: NDArray[np.intp], sizes: Sequence[int], shown: Array, trials: Array) -> Array:
    """(all joint states, items) chances, by expectation maximisation over who set off each item.

    `states` is (seen joint states, residents), and `shown` and `trials` are their (seen joint states, items) counts.
    """
    members = [np.eye(size)[own].T for size, own in zip(sizes, states.T, strict=True)]
    causes = [estimate(member @ shown, member @ trials) / len(sizes) for member in members]
    for _ in range(EM_ROUNDS):
        each = np.stack([cause[own] for cause, own in zip(causes, states.T, strict=True)])
        credit = shown * each / (1 - (1 - each).prod(axis=0))
        causes = [estimate(member @ own, member @ trials) for member, own in zip(members, credit, strict=True)]
    quiet = np.ones((1, shown.shape[1]))
    for cause in causes:
        quiet = (quiet[:, None] * (1 - cause)).reshape(len(quiet) * len(cause), -1)
    return 1 - np.maximum(quiet, np.finfo(float).eps)
