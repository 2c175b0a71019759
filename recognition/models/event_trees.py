"""The default where each event has its own labels: extra trees (Geurts and others 2006) that name everyone's at once.

One forest sees only the past and answers live. Another also sees what followed, and answers with hindsight. The joint
HMM, which knows the order of the activities, settles close calls.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter
from sklearn.ensemble import ExtraTreesClassifier

from ...home.clock import HOUR
from ..features import events, history
from ..features.rows import BLANK, Rows
from ..hmm.transitions import Array
from .joint_hmm import JointHmm
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser, fired_in

LIVE_TREES, HINDSIGHT_TREES = 30, 60
GROWTH: dict[str, Any] = {"min_samples_leaf": 2, "max_features": 0.25}
TRAIL_LENGTHS = (3, 12)  # in events
PLACE_AXES, PLACE_COPIES = 8, 4  # with copies, a split is more often offered the place
HMM_WEIGHT = 0.15
MOST_ROWS = 40_000  # past it a seeded sample bounds the forests' size


class Memory(NamedTuple):
    trails: Array | None = None  # (trails, sensors): each sensor's share of the latest events
    belief: Array | None = None  # the HMM's


class EventTrees(Recogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        labels = np.concatenate([sequence.labels for sequence in sequences])
        taught = np.flatnonzero((labels != UNLABELLED).any(axis=1))
        taught = np.random.default_rng(self.seed).permutation(taught)[:MOST_ROWS]
        self._tuples, classes = np.unique(labels[taught], axis=0, return_inverse=True)
        self._places = _places([fired_in(rows) for rows, _ in sequences])
        past = np.concatenate([self._past(rows, None)[0] for rows, _ in sequences])[taught]
        future = np.concatenate([_future(rows) for rows, _ in sequences])[taught]
        self._live = self._forest(LIVE_TREES).fit(past, classes.ravel())
        self._hindsight = self._forest(HINDSIGHT_TREES).fit(np.c_[past, future], classes.ravel())
        self._hmm = JointHmm().fit(sequences, self.activities)

    def filter(self, rows: Rows, state: Memory | None = None) -> tuple[Probabilities, Memory | None]:
        if not len(rows):
            return np.empty((0, self.residents, self.activities)), state
        trails, belief = state or Memory()
        past, trails = self._past(rows, trails)
        opinion, belief = self._hmm.filter(rows, belief)
        return self.by_resident(self._blend(self._live, past, opinion), self._tuples), Memory(trails, belief)

    def smooth(self, rows: Rows, state: Memory | None = None) -> Probabilities:
        return self.by_resident(self._recall(rows, state), self._tuples)

    def decode(self, rows: Rows, state: Memory | None = None) -> NDArray[np.intp]:
        return self.likeliest(self._recall(rows, state), self._tuples)

    def _recall(self, rows: Rows, state: Memory | None) -> Array:
        """(rows, tuples)"""
        if not len(rows):
            return np.empty((0, len(self._tuples)))
        trails, belief = state or Memory()
        features = np.c_[self._past(rows, trails)[0], _future(rows)]
        return self._blend(self._hindsight, features, self._hmm.smooth(rows, belief))

    def _blend(self, forest: ExtraTreesClassifier, features: NDArray, opinion: Probabilities) -> Array:
        """(rows, tuples): the forest's answer, with a little of the HMM's."""
        each = np.where(self._tuples == UNLABELLED, 1, opinion[:, np.arange(self.residents), self._tuples])
        chances = forest.predict_proba(features) + HMM_WEIGHT * each.prod(axis=2)
        return chances / chances.sum(axis=1, keepdims=True)

    def _past(self, rows: Rows, trails: Array | None) -> tuple[NDArray[np.float32], Array]:
        """(rows, features). The hour is left out: in recorded sessions it tells only which session this is."""
        fired = fired_in(rows)
        measures = np.where(rows.trusted[:, :, None], rows.measures, BLANK)
        own = np.log1p(np.einsum("rs,rsm->rm", fired, measures))
        place = np.tile(fired @ self._places, PLACE_COPIES)
        shares, trails = _trails(fired, trails)
        ages, levels = measures[:, :, history.SINCE_EDGE], measures[:, :, history.LEVEL]
        return np.concatenate([fired, own, place, ages, levels, shares], axis=1, dtype=np.float32), trails

    def _forest(self, trees: int) -> ExtraTreesClassifier:
        return ExtraTreesClassifier(trees, random_state=self.seed, **GROWTH)


def _places(sequences: Sequence[Array]) -> Array:
    """(sensors, axes): a map on which sensors that follow one another lie close (Belkin and Niyogi 2003).

    On it one cut can part the kitchen from the living room, which would otherwise take a cut for each sensor.
    """
    follows = np.sum([fired[:-1].T @ fired[1:] for fired in sequences], axis=0)
    follows += follows.T
    scale = np.sqrt(np.maximum(follows.sum(axis=1, keepdims=True), 1))
    _, axes = np.linalg.eigh(follows / scale / scale.T)
    return (axes / scale)[:, -1 - PLACE_AXES : -1]  # the last is constant


def _future(rows: Rows) -> NDArray[np.float32]:
    """(rows, features): the trails run backwards, and how soon each sensor speaks again."""
    fired = fired_in(rows)
    time = rows.context[:, [events.PAUSE]].cumsum(axis=0, dtype=float)
    speaks = np.append(np.where(fired, time, np.inf), np.full((1, fired.shape[1]), np.inf), axis=0)[1:]
    waits = np.minimum.accumulate(speaks[::-1], axis=0)[::-1] - time
    trails = _trails(fired[::-1], None)[0][::-1]
    return np.concatenate([np.log1p(np.minimum(waits, HOUR)), trails], axis=1, dtype=np.float32)


def _trails(fired: Array, state: Array | None) -> tuple[Array, Array]:
    """(rows, trails * sensors): exponentially weighted shares of the events so far, and the state to go on from."""
    state = np.zeros((len(TRAIL_LENGTHS), fired.shape[1])) if state is None else state
    runs = [
        lfilter([1 / length], [1, 1 / length - 1], fired, axis=0, zi=before[None])
        for length, before in zip(TRAIL_LENGTHS, state, strict=True)
    ]
    return np.concatenate([trail for trail, _ in runs], axis=1), np.concatenate([after for _, after in runs])
