"""A layered HMM (Oliver, Horvitz and Garg 2002): two layers, trained apart and joined by their results.

The lower is a bank of small HMMs, one for each tuple of labels, which know the sensors and nothing of the order of
activities. The upper knows that order, and which activities the bank confuses. It sees no sensor, only the bank's whole
distribution: the paper's distributional approach. The bank forgets gradually, where the paper's has a fixed window.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from ..hmm import emissions, inference
from ..hmm.baum_welch import LabelledSteps, Parameters, baum_welch
from ..hmm.hierarchical import Hierarchical
from ..hmm.transitions import Array, Dense
from .chain import ChainRecogniser
from .label_tuples import LabelTuples
from .markov import chances_by_tuple, leaning_on, recent_sensor_states
from .recogniser import Labelled, Probabilities, Recogniser

STATES = 3  # of each HMM in the bank
STAY = 0.8  # a first guess, worth one row
PIECE = 1_000  # rows whose results the upper layer learns from at once


class LayerBeliefs(NamedTuple):
    lower: Array | None = None
    upper: Array | None = None


class LayeredHmm(Recogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        self._bank = _Bank(self.seed).fit(sequences, len(taught.tuples))
        self._tuples, self._prior = taught.tuples, taught.shares
        self._transitions = Dense(leaning_on(taught.moves, taught.shares))
        said, state = np.zeros((len(taught.tuples), len(taught.tuples))), None
        for first in range(0, len(taught.classes), PIECE):
            beliefs, state = self._bank.filter(taught.rows[first : first + PIECE], state)
            np.add.at(said, taught.classes[first : first + PIECE], beliefs[:, 0])
        said = leaning_on(said, taught.shares)
        self._confusion = said / (taught.shares @ said)  # (true, said): how much likelier than usual

    def filter(self, rows: Rows, state: LayerBeliefs | None = None) -> tuple[Probabilities, LayerBeliefs]:
        prior, likelihoods, lower = self._from_below(rows, state)
        beliefs, upper = inference.forward(self._transitions, prior, likelihoods)
        return self.by_resident(beliefs, self._tuples), LayerBeliefs(lower, upper)

    def smooth(self, rows: Rows, state: LayerBeliefs | None = None) -> Probabilities:
        return self.by_resident(self._recall(rows, state), self._tuples)

    def decode(self, rows: Rows, state: LayerBeliefs | None = None) -> NDArray[np.intp]:
        return self.likeliest(self._recall(rows, state), self._tuples)

    def _recall(self, rows: Rows, state: LayerBeliefs | None) -> Array:
        return inference.smooth(self._transitions, *self._from_below(rows, state)[:2])

    def _from_below(self, rows: Rows, state: LayerBeliefs | None) -> tuple[Array, Array, Array]:
        """The upper layer's prior and (rows, tuples) likelihoods, and the bank's state."""
        lower, upper = state or LayerBeliefs()
        said, lower = self._bank.filter(rows, lower)
        return self._prior if upper is None else upper, said[:, 0] @ self._confusion.T, lower


class _Bank(ChainRecogniser):
    """It answers as for one resident, whose activities are the tuples."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught, self.residents = LabelTuples.of(sequences), 1
        shape, stay = (self.activities, STATES), STAY * (taught.rows.unit != "segment")
        observed = recent_sensor_states(taught.rows)
        anew = np.tile(taught.shares, (self.activities, 1))
        transitions = Hierarchical(
            np.full((*shape, STATES), stay / STATES), np.full(shape, 1 - stay), anew, np.full(shape, 1 / STATES)
        )
        guess = Parameters(transitions, chances_by_tuple(taught, *observed)[:, None].repeat(STATES, axis=1))
        steps = LabelledSteps(taught.classes, taught.follows, np.ones((len(taught.classes), STATES), bool), *observed)
        # Rows that look alike start in the same state: those on the same side of some random planes.
        planes = np.random.default_rng(self.seed).normal(size=(steps.shown.shape[1], STATES))
        fitted = baum_welch(guess, steps, np.eye(STATES)[((steps.shown * steps.weights) @ planes).argmax(axis=1)])

        self._labels = np.arange(self.activities).repeat(STATES)[:, None]
        self._transitions, self._chances = fitted.transitions, np.concatenate(fitted.chances)
        self._prior = (taught.shares[:, None] * fitted.transitions.entries).ravel()

    def _log_likelihoods(self, rows: Rows) -> Array:
        return emissions.log_likelihoods(self._chances, *recent_sensor_states(rows))

    def _by_resident(self, beliefs: Array) -> Probabilities:
        """As a sum, since a large household has thousands of tuples."""
        return beliefs.reshape(len(beliefs), 1, self.activities, STATES).sum(axis=3)
