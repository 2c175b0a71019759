"""What sensors report in each hidden state: independent yes-or-no items, of which untrusted ones say nothing.

With several residents an item shows if any of them sets it off (noisy-OR, Pearl 1988), so nobody needs to be told who
caused it, in training or later. Where each step is one event and the labels say whose it was, the states themselves
can attribute it, and then inference sums over the attributions.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .transitions import Array

PSEUDO_COUNT = 0.1  # keeps every chance away from 0 and 1: no observation is ever impossible
EM_ROUNDS = 50
HARDLY_EVER = 1e-12


def log_likelihoods(chances: Array, shown: NDArray[np.bool_], weights: Array) -> Array:
    """(steps, states), from (states, items) `chances` and (steps, items) observations. A weight of 0 hides one."""
    return (shown * weights) @ np.log(chances).T + (~shown * weights) @ np.log1p(-chances).T


def estimate(shown: Array, trials: Array) -> Array:
    """(states, items) chances from counts. Few trials lean on the item's overall rate, which tells no state apart."""
    overall = (shown.sum(axis=0) + PSEUDO_COUNT) / (trials.sum(axis=0) + 2 * PSEUDO_COUNT)
    return (shown + overall) / (trials + 1)


def fit_noisy_or(states: NDArray[np.intp], sizes: Sequence[int], shown: Array, trials: Array) -> Array:
    """(all joint states, items) chances, by expectation maximisation over who set off each item.

    `states` is (seen joint states, residents), and `shown` and `trials` are their (seen joint states, items) counts.
    """
    members = _members(states, sizes)
    causes = [estimate(member @ shown, member @ trials) / len(sizes) for member in members]
    for _ in range(EM_ROUNDS):
        each = np.stack([cause[own] for cause, own in zip(causes, states.T, strict=True)])
        credit = shown * each / (1 - (1 - each).prod(axis=0))
        causes = [estimate(member @ own, member @ trials) for member, own in zip(members, credit, strict=True)]
    return (1 - _product([1 - cause for cause in causes])).clip(HARDLY_EVER, 1 - HARDLY_EVER)


def fit_attributed(states: NDArray[np.intp], idle: Sequence[NDArray[np.bool_]], shown: Array, trials: Array) -> Array:
    """(all joint states, items): the chance that every chain which is not idle reports the item.

    `idle[m]` marks the states in which resident m has no part in the event. Someone always has.
    """
    members = _members(states, [len(own) for own in idle])
    reports = [estimate(member @ shown, member @ trials) for member in members]
    chances = _product([np.where(own[:, None], 1, report) for own, report in zip(idle, reports, strict=True)])
    return np.where(chances < 1, chances, HARDLY_EVER)


def _members(states: NDArray[np.intp], sizes: Sequence[int]) -> list[Array]:
    """For each chain, (its states, seen joint states): one where the joint state holds that state."""
    return [np.eye(size)[own].T for size, own in zip(sizes, states.T, strict=True)]


def _product(tables: Sequence[Array]) -> Array:
    """(all joint states, items), from each chain's (states, items)."""
    return reduce(lambda left, right: (left[:, None] * right).reshape(len(left) * len(right), -1), tables)
