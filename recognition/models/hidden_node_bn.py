"""A Bayesian network with hidden nodes (Thiemjarus, King, Lo, Gillies and Yang, on body sensor networks).

Naive Bayes counts the same fact once for each sensor that reports it. Here complete-link clustering on Pearson's
correlation groups such sensors under a hidden node, which leaves a tree, so messages from the clusters give the exact
answer. A member that stops agreeing with its cluster is taken to have failed, and is left out until it agrees again.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.signal import lfilter
from scipy.special import log_softmax, softmax

from ...home.clock import MINUTE
from ..features.rows import AGE, Rows
from ..hmm.transitions import Array
from .label_tuples import LabelTuples
from .recogniser import Labelled, Probabilities, Recogniser
from .sensor_cluster import MISSING, SensorCluster

COUNTS = (1, 4, 16)  # where the levels of a segment's reading start
AGES = {"event": (MINUTE, 10, 0), "tick": (30 * MINUTE, 5 * MINUTE, 0)}  # and otherwise, in seconds since a change
MEMORY = 200  # rows over which a sensor's agreement is averaged
MOST_CELLS = 2_000_000  # rows times tuples: past it, a seeded sample chooses the features


class HiddenNodeBn(Recogniser):
    """The decision node is the tuple of labels. The state between calls is each sensor's recent agreement."""

    least_correlation = 0.4  # between any two members of a cluster

    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        readings = readings_of(taught.rows)
        self.tuples, self.prior = taught.tuples, taught.shares
        clusters = [SensorCluster.fit(own, readings, taught.classes) for own in self._agreeing(readings)]
        sample = np.random.default_rng(self.seed).permutation(len(readings))[: MOST_CELLS // len(self.tuples)]
        self.clusters = self._representative(clusters, readings[sample], taught.classes[sample])

    def filter(self, rows: Rows, state: Array | None = None) -> tuple[Probabilities, Array | None]:
        readings, state = self.believed(rows, state)
        return self.by_resident(self.beliefs(readings), self.tuples), state

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        return self.likeliest(self.beliefs(self.believed(rows, state)[0]), self.tuples)

    def beliefs(self, readings: NDArray[np.intp]) -> Array:
        """(rows, tuples): the decision node's prior times the clusters' messages."""
        scores = np.tile(np.log(self.prior), (len(readings), 1))
        for cluster in self.clusters:
            scores += np.log(cluster.message(readings[:, cluster.sensors]))
        return softmax(scores, axis=1)

    def believed(self, rows: Rows, state: Array | None = None) -> tuple[NDArray[np.intp], Array | None]:
        """The readings, with those of failed sensors MISSING, and the state to go on from."""
        readings = readings_of(rows)
        if rows.unit == "segment" or not len(rows):  # segments have no order, so nothing can be said to stop
            return readings, state
        agreement = np.zeros(readings.shape)
        for cluster in self.clusters:
            agreement[:, cluster.sensors] = cluster.agreement(readings[:, cluster.sensors])
        before = np.ones((1, readings.shape[1])) if state is None else state
        lately, state = lfilter([1 / MEMORY], [1, 1 / MEMORY - 1], agreement, axis=0, zi=before)
        return np.where(lately < 0, MISSING, readings), state

    def _agreeing(self, readings: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """Groups of sensors. A missing reading counts as the sensor's mean."""
        known = readings != MISSING
        centred = known * (readings - (readings * known).sum(axis=0) / np.maximum(known.sum(axis=0), 1))
        varying = np.flatnonzero(centred.any(axis=0))
        if len(varying) < 2:
            return list(varying[:, None])
        tree = linkage(centred[:, varying].T, "complete", "correlation")
        group = fcluster(tree, 1 - self.least_correlation, "distance")
        return [varying[group == number] for number in np.unique(group)]

    def _representative(
        self, clusters: list[SensorCluster], readings: NDArray[np.intp], classes: NDArray[np.intp]
    ) -> list[SensorCluster]:
        """Feature selection: from the most telling down, a cluster is kept if it adds to those before it.

        Its members are kept with it, although they repeat one another: they are what outvotes a noisy one.
        """

        def with_message(scores: Array, cluster: SensorCluster) -> tuple[Array, float]:
            scores = log_softmax(scores + np.log(cluster.message(readings[:, cluster.sensors])), axis=1)
            return scores, _merit(scores, classes)

        scores, kept = np.log(self.prior)[None], []
        best = _merit(scores.repeat(len(classes), axis=0), classes)
        for cluster in sorted(clusters, key=lambda cluster: -with_message(scores, cluster)[1]):
            joined, merit = with_message(scores, cluster)
            if merit > best:
                scores, best = joined, merit
                kept.append(cluster)
        return kept


def readings_of(rows: Rows) -> NDArray[np.intp]:
    """(rows, sensors): how active each one is, from 0 up. The highest is for one that reports in this very row."""
    if rows.unit == "segment":
        levels = np.digitize(rows.counts.sum(axis=2), COUNTS)
    else:
        ages = np.where(rows.counts.any(axis=2), -1, rows.measures[:, :, AGE])
        levels = np.digitize(ages, AGES[rows.unit])
    return np.where(rows.trusted, levels, MISSING)


def _merit(log_beliefs: Array, classes: NDArray[np.intp]) -> float:
    """The mean belief in the true class."""
    return float(np.exp(log_beliefs[np.arange(len(classes)), classes]).mean())
