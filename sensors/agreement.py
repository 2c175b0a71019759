"""Which sensors agree, and what each should be saying given the others.

Sensors whose activity is correlated are clustered, and a hidden binary node is put over each cluster: "something is
going on there". Members are independent given their node, which is fitted by EM. A member is then predicted from the
rest of its cluster, so one that has failed shows as a long disagreement.

After Thiemjarus et al., "A noise resilient distributed inference framework for body sensor networks".
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LEAST_CORRELATION = 0.15  # the mean correlation at which two clusters still merge
EM_ROUNDS = 4


@dataclass(frozen=True)
class Agreement:
    cluster: NDArray[np.intp]  # (sensors,)
    prior: NDArray[np.float64]  # (clusters,): the chance that the node is on
    when_on: NDArray[np.float64]  # (sensors,): the chance of being active while the node is on
    when_off: NDArray[np.float64]  # (sensors,)

    @classmethod
    def fit(cls, active: NDArray[np.bool_], known: NDArray[np.bool_]) -> Agreement:
        """Both are (slots, sensors). A sensor is left out of the slots in which it is not `known`."""
        on, off = (active & known).astype(np.float64), (~active & known).astype(np.float64)
        cluster = cluster_by_agreement(on, off)
        members = np.eye(cluster.max() + 1)[cluster]
        node = 0.05 + 0.9 * np.minimum(on @ members / np.minimum(members.sum(axis=0), 2), 1)
        network = cls._maximise(cluster, node, on, off)
        for _ in range(EM_ROUNDS):
            node = _sigmoid(network._log_odds(on, off))
            network = cls._maximise(cluster, node, on, off)
        return network

    def expect(self, active: NDArray[np.bool_], known: NDArray[np.bool_]) -> NDArray[np.float64]:
        """(slots, sensors): the chance that each sensor is active, given only the other members of its cluster."""
        on, off = active & known, ~active & known
        for_on, for_off = self._evidence()
        node = _sigmoid(self._log_odds(on, off)[:, self.cluster] - on * for_on - off * for_off)
        return node * self.when_on + (1 - node) * self.when_off

    def _evidence(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return np.log(self.when_on / self.when_off), np.log((1 - self.when_on) / (1 - self.when_off))

    def _log_odds(self, on: NDArray, off: NDArray) -> NDArray[np.float64]:
        members = np.eye(len(self.prior))[self.cluster]
        for_on, for_off = self._evidence()
        return (
            np.log(self.prior / (1 - self.prior))
            + on @ (for_on[:, None] * members)
            + off @ (for_off[:, None] * members)
        )

    @classmethod
    def _maximise(cls, cluster: NDArray[np.intp], node: NDArray, on: NDArray, off: NDArray) -> Agreement:
        own = cluster, np.arange(len(cluster))
        hits, misses = (node.T @ on)[own], (node.T @ off)[own]
        other_hits, other_misses = on.sum(axis=0) - hits, off.sum(axis=0) - misses
        return cls(
            cluster,
            prior=(node.sum(axis=0) + 1) / (len(node) + 2),
            when_on=(hits + 0.1) / (hits + misses + 2),
            when_off=(other_hits + 0.1) / (other_hits + other_misses + 2),
        )


def cluster_by_agreement(on: NDArray[np.float64], off: NDArray[np.float64]) -> NDArray[np.intp]:
    """Average linkage on the correlation of activity. Returns each sensor's cluster, numbered from 0."""
    rate = on.sum(axis=0) / np.maximum((on + off).sum(axis=0), 1)
    deviation = on * (1 - rate) - off * rate
    covariance = deviation.T @ deviation
    spread = np.sqrt(covariance.diagonal() + 1)
    link = covariance / np.outer(spread, spread)
    np.fill_diagonal(link, -np.inf)
    cluster, size = np.arange(len(link)), np.ones(len(link))
    while link.max() >= LEAST_CORRELATION:
        kept, merged = divmod(int(link.argmax()), len(link))
        link[kept] = link[:, kept] = (size[kept] * link[kept] + size[merged] * link[merged]) / size[
            [kept, merged]
        ].sum()
        link[merged] = link[:, merged] = -np.inf
        size[kept] += size[merged]
        cluster[cluster == merged] = kept
    return np.unique(cluster, return_inverse=True)[1]


def _sigmoid(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
