"""One HMM whose states are the tuples of residents' activities seen in training (Singla, Cook and others 2010).

hmmlearn smooths and decodes. It has no filter that can be carried on from call to call, so our engine does that.
"""

from __future__ import annotations

import numpy as np
from hmmlearn.base import BaseHMM
from numpy.typing import NDArray

from ..features.rows import Rows
from ..hmm import emissions
from ..hmm.transitions import Array, Dense, log
from .markov import MarkovRecogniser, Observations, TupleCounts, leaning_on, recent_sensor_states
from .recogniser import Probabilities


class GivenLikelihoods(BaseHMM):
    """An hmmlearn model whose observations are the (steps, states) likelihoods themselves."""

    @classmethod
    def of(cls, prior: Array, matrix: Array) -> GivenLikelihoods:
        model = cls(len(prior), implementation="scaling")
        model.startprob_, model.transmat_ = prior, matrix
        return model

    def _compute_likelihood(self, X: Array) -> Array:  # noqa: N803
        return X

    def _compute_log_likelihood(self, X: Array) -> Array:  # noqa: N803
        return log(X)


class JointHmm(MarkovRecogniser):
    def _build(self, tally: TupleCounts) -> None:
        self._labels = tally.tuples
        self._prior = tally.rows / tally.rows.sum()
        self._matrix = leaning_on(tally.moves, self._prior)
        self._transitions = Dense(self._matrix)
        self._chances = emissions.estimate(tally.shown, tally.trials)

    def smooth(self, rows: Rows, state: Array | None = None) -> Probabilities:
        if not len(rows):  # which hmmlearn refuses
            return super().smooth(rows, state)
        return self._by_resident(self._hmm(state).predict_proba(self._likelihoods(rows)))

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        if not len(rows):
            return super().decode(rows, state)
        return self._activities(self._hmm(state).predict(self._likelihoods(rows)))

    def _observe(self, rows: Rows) -> Observations:
        return recent_sensor_states(rows)

    def _hmm(self, state: Array | None) -> GivenLikelihoods:
        return GivenLikelihoods.of(self._start(state), self._matrix)
