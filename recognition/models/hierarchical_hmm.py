"""A hierarchical HMM with durations, after the switching hidden semi-Markov model of Duong and others 2005.

A parent is what everyone is engaged in. Its children are phases, which are passed in order and may each be the last,
so its duration has a Coxian distribution and not a geometric one. Each phase has its own sensors. Where rows are
events, a child also says who took part, and so the parent remembers the activity of someone who is silent for a while.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from ..features.rows import Rows
from ..hmm import emissions, inference
from ..hmm.baum_welch import LabelledSteps, Parameters, baum_welch
from ..hmm.hierarchical import Hierarchical
from ..hmm.transitions import Array
from .chain import ChainRecogniser
from .label_tuples import LabelTuples
from .markov import chances_by_tuple, leaning_on, recent_sensor_states
from .recogniser import NOT_INVOLVED, Labelled

PHASES = 3
STAY, ADVANCE = 0.8, 0.1  # a first guess, worth one row; what is left is the chance to exit


class HierarchicalHmm(ChainRecogniser):
    """A child is `phase * variants + variant`, where a parent's variants are the tuples of labels seen under it."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        parents = _engagements(taught) if taught.rows.unit == "event" else taught
        together = coo_array((np.ones(len(taught.classes)), (parents.classes, taught.classes))).toarray()
        variants = np.argsort(-together, axis=1, kind="stable")[:, : (together > 0).sum(axis=1).max()]
        tuple_of = np.tile(variants, PHASES)  # (parents, children)

        observed = recent_sensor_states(taught.rows)
        allowed = tuple_of[parents.classes] == taught.classes[:, None]
        steps = LabelledSteps(parents.classes, taught.follows, allowed, *observed)
        transitions = _left_to_right(parents, np.take_along_axis(together, variants, axis=1))
        guess = Parameters(transitions, chances_by_tuple(taught, *observed)[tuple_of])
        phase = np.arange(PHASES).repeat(variants.shape[1])
        fitted = baum_welch(guess, steps, 1.0 * (allowed & (phase == _equal_phases(steps.starts)[:, None])))

        self._tuples, self._tuple_of, self._labels = taught.tuples, tuple_of.ravel(), taught.tuples[tuple_of.ravel()]
        self._transitions, self._chances = fitted.transitions, np.concatenate(fitted.chances)
        self._prior = (parents.shares[:, None] * fitted.transitions.entries).ravel()

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        """Summed over the phases, where Viterbi would have to pick one."""
        beliefs = inference.smooth(self._transitions, self._start(state), self._likelihoods(rows))
        return self.likeliest(beliefs @ np.eye(len(self._tuples))[self._tuple_of], self._tuples)

    def _log_likelihoods(self, rows: Rows) -> Array:
        return emissions.log_likelihoods(self._chances, *recent_sensor_states(rows))


def _engagements(events: LabelTuples) -> LabelTuples:
    """The same events, in which someone who had no part keeps the activity that they last had."""
    labels = events.tuples[events.classes]
    is_fresh = (labels != NOT_INVOLVED) | ~events.follows[:, None]
    latest = np.maximum.accumulate(is_fresh * np.arange(len(labels))[:, None])
    tuples, classes = np.unique(np.take_along_axis(labels, latest, axis=0), axis=0, return_inverse=True)
    return events._replace(tuples=tuples, classes=classes.ravel())


def _left_to_right(parents: LabelTuples, variant_rows: Array) -> Hierarchical:
    """From the (parents, variants) numbers of rows. A segment is a whole activity, so there every step exits."""
    phases = (STAY * np.eye(PHASES) + ADVANCE * np.eye(PHASES, k=1)) * (parents.rows.unit != "segment")
    shares = variant_rows / variant_rows.sum(axis=1, keepdims=True)
    within = np.kron(phases[None], shares[:, None].repeat(shares.shape[1], axis=1))
    between = leaning_on(parents.moves * (1 - np.eye(len(shares))), parents.shares)
    return Hierarchical(within, 1 - within.sum(axis=2), between, np.kron(np.eye(PHASES)[:1], shares))


def _equal_phases(starts: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each row's phase, if every run is cut into equal parts. A short one does not reach the last."""
    run = starts.cumsum() - 1
    position = np.arange(len(run)) - np.flatnonzero(starts)[run]
    return position * PHASES // np.maximum(np.bincount(run)[run], PHASES)
