"""A subnet of the hidden-node network: sensors that agree, under a hidden node that stands for what they all sense.

It needs only its own sensors' readings, and tells the decision node no more than one message for each row.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.transitions import Array
from .markov import leaning_on

LEVELS = 4  # of a reading
MISSING = LEVELS  # the reading of a sensor that is not to be believed
MOST_HIDDEN, EM_ROUNDS = 12, 20
STRAY = 0.02  # the chance that a reading has nothing to do with the hidden node


class SensorCluster(NamedTuple):
    sensors: NDArray[np.intp]  # (members,)
    given_class: Array  # (classes, hidden states)
    given_hidden: Array  # (members, LEVELS + 1, hidden states); MISSING is as likely in all
    prior: Array  # (hidden states,)

    @classmethod
    def fit(cls, sensors: NDArray[np.intp], readings: NDArray[np.intp], classes: NDArray[np.intp]) -> SensorCluster:
        """Expectation maximisation, where the paper propagates errors back. `readings` is (rows, all sensors).

        The hidden states start as the commonest patterns of the members' readings.
        """
        patterns, pattern = np.unique(readings[:, sensors], axis=0, return_inverse=True)
        counts = np.zeros((classes.max() + 1, len(patterns)))
        np.add.at(counts, (classes, pattern.ravel()), 1)
        shown = np.eye(LEVELS + 1, LEVELS)[patterns]  # (patterns, members, LEVELS)
        centres = shown[np.argsort(-counts.sum(axis=0), kind="stable")[:MOST_HIDDEN]]
        given_hidden = _with_missing(leaning_on(centres, np.full(LEVELS, 1 / LEVELS)))
        prior = np.full(len(centres), 1 / len(centres))
        cluster = cls(sensors, np.tile(prior, (len(counts), 1)), given_hidden, prior)
        for _ in range(EM_ROUNDS):
            support = cluster._support(patterns).prod(axis=1)
            share = counts / (cluster.given_class @ support.T)
            by_class, by_pattern = cluster.given_class * (share @ support), support * (share.T @ cluster.given_class)
            prior = leaning_on(by_class.sum(axis=0), np.full(len(prior), 1 / len(prior)))
            given_hidden = leaning_on(np.einsum("ph,pml->hml", by_pattern, shown), np.full(LEVELS, 1 / LEVELS))
            cluster = cls(sensors, leaning_on(by_class, prior), _with_missing(given_hidden), prior)
        return cluster

    def message(self, readings: NDArray[np.intp]) -> Array:
        """(rows, classes): Pearl's lambda message, the chance of the (rows, members) readings in each class."""
        return self._support(readings).prod(axis=1) @ self.given_class.T

    def agreement(self, readings: NDArray[np.intp]) -> Array:
        """(rows, members): the log of how much better than a blind guess the others foretell each one's reading."""
        support = self._support(readings)
        hidden = self.prior * support.prod(axis=1, keepdims=True)
        foretold = hidden.sum(axis=2) / (hidden / support).sum(axis=2)
        has_others = (readings != MISSING).sum(axis=1, keepdims=True) > 1
        return np.log(foretold * LEVELS) * ((readings != MISSING) & has_others)

    def _support(self, readings: NDArray[np.intp]) -> Array:
        """(rows, members, hidden states): each member's message to the hidden node."""
        return self.given_hidden[np.arange(len(self.sensors)), readings]


def _with_missing(chances: Array) -> Array:
    """From (hidden states, members, LEVELS) to the form of `given_hidden`."""
    chances = (1 - STRAY) * chances + STRAY / LEVELS
    return np.pad(chances, ((0, 0), (0, 0), (0, 1)), constant_values=1).transpose(1, 2, 0)
