"""The default where each event has its own labels: extra trees (Geurts and others 2006) that name everyone's at once.

One forest sees only the past and answers live. Another also sees what followed, and answers with hindsight.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter
from sklearn.ensemble import ExtraTreesClassifier

from ...home.clock import HOUR
from ..features import events, history
from ..features.rows import BLANK, Rows
from ..hmm.transitions import Array
from .recogniser import UNLABELLED, Labelled, Probabilities, Recogniser

LIVE_TREES, HINDSIGHT_TREES = 30, 60
GROWTH: dict[str, Any] = {"min_samples_leaf": 2, "max_features": 0.25}
TRAIL_LENGTHS = (3, 12)  # in events
MOST_ROWS = 40_000  # past it a seeded sample bounds the forests' size


class EventTrees(Recogniser):
    """The state between calls is each sensor's share of the latest events, (trails, sensors)."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        labels = np.concatenate([sequence.labels for sequence in sequences])
        taught = np.flatnonzero((labels != UNLABELLED).any(axis=1))
        taught = np.random.default_rng(self.seed).permutation(taught)[:MOST_ROWS]
        self._tuples, classes = np.unique(labels[taught], axis=0, return_inverse=True)
        past = np.concatenate([_past(rows, None)[0] for rows, _ in sequences])[taught]
        future = np.concatenate([_future(rows) for rows, _ in sequences])[taught]
        self._live = self._forest(LIVE_TREES).fit(past, classes.ravel())
        self._hindsight = self._forest(HINDSIGHT_TREES).fit(np.c_[past, future], classes.ravel())

    def filter(self, rows: Rows, state: Array | None = None) -> tuple[Probabilities, Array | None]:
        if not len(rows):
            return np.empty((0, self.residents, self.activities)), state
        past, state = _past(rows, state)
        return self.by_resident(self._live.predict_proba(past), self._tuples), state

    def smooth(self, rows: Rows, state: Array | None = None) -> Probabilities:
        return self.by_resident(self._recall(rows, state), self._tuples)

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        """The likeliest labels for all residents together, which need not be each one's likeliest."""
        chances = self._recall(rows, state)
        best = self._tuples[chances.argmax(axis=1)]
        return np.where(best == UNLABELLED, self.by_resident(chances, self._tuples).argmax(axis=2), best)

    def _recall(self, rows: Rows, state: Array | None) -> Array:
        """(rows, tuples)"""
        if not len(rows):
            return np.empty((0, len(self._tuples)))
        return np.asarray(self._hindsight.predict_proba(np.c_[_past(rows, state)[0], _future(rows)]))

    def _forest(self, trees: int) -> ExtraTreesClassifier:
        return ExtraTreesClassifier(trees, random_state=self.seed, **GROWTH)


def _past(rows: Rows, state: Array | None) -> tuple[NDArray[np.float32], Array]:
    """(rows, features). The hour is left out: in recorded sessions it tells only which session this is."""
    fired = _fired(rows)
    measures = np.where(rows.trusted[:, :, None], rows.measures, BLANK)
    own = np.log1p(np.einsum("rs,rsm->rm", fired, measures))
    trails, state = _trails(fired, state)
    ages, levels = measures[:, :, history.SINCE_EDGE], measures[:, :, history.LEVEL]
    return np.concatenate([fired, own, ages, levels, trails], axis=1, dtype=np.float32), state


def _future(rows: Rows) -> NDArray[np.float32]:
    """(rows, features): the trails run backwards, and how soon each sensor speaks again."""
    fired = _fired(rows)
    time = rows.context[:, [events.PAUSE]].cumsum(axis=0, dtype=float)
    speaks = np.append(np.where(fired, time, np.inf), np.full((1, fired.shape[1]), np.inf), axis=0)[1:]
    waits = np.minimum.accumulate(speaks[::-1], axis=0)[::-1] - time
    trails = _trails(fired[::-1], None)[0][::-1]
    return np.concatenate([np.log1p(np.minimum(waits, HOUR)), trails], axis=1, dtype=np.float32)


def _fired(rows: Rows) -> Array:
    """(rows, sensors): one for the event's sensor, if it is trusted."""
    return (rows.counts.any(axis=2) & rows.trusted).astype(float)


def _trails(fired: Array, state: Array | None) -> tuple[Array, Array]:
    """(rows, trails * sensors): exponentially weighted shares of the events so far, and the state to go on from."""
    state = np.zeros((len(TRAIL_LENGTHS), fired.shape[1])) if state is None else state
    runs = [
        lfilter([1 / length], [1, 1 / length - 1], fired, axis=0, zi=before[None])
        for length, before in zip(TRAIL_LENGTHS, state, strict=True)
    ]
    return np.concatenate([trail for trail, _ in runs], axis=1), np.concatenate([after for _, after in runs])
