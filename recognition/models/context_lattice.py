"""A context lattice (Ye and Dobson 2010): each node is a conjunction of facts, with the activities seen while it held.

A row gives one fact in each of a few dimensions, such as "the latest sensor is the fridge". Every subset of those is a
node, from the empty one at the top down to the row's whole context. That most specific node answers, leaning on the
nodes just above it as far as its own examples are few; so a context that was never seen gets what its parts suggest.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from ..features import history, segments
from ..features.rows import AGE, LONG_AGO, Rows
from ..hmm.transitions import Array
from .label_tuples import LabelTuples
from .recogniser import Labelled, Probabilities, Recogniser

NOTHING = -1  # the fact that no trusted sensor fits a dimension
LEANING = {"segment": 3, "event": 3, "tick": 30}  # the rows that the nodes above are worth
BAND_HOURS = 3
FIVE_MINUTES = {"event": history.FIRST_COUNT + 2, "tick": history.FIRST_COUNT + 1}  # the measure that counts changes
PIECE_CELLS = 100_000  # rows times tuples that are answered at once


class Nodes(NamedTuple):
    """Those of one subset of the dimensions."""

    keys: NDArray[np.void]  # sorted
    counts: csr_array  # (nodes, tuples)

    def look_up(self, keys: NDArray[np.void]) -> Array:
        """(rows, tuples), with no counts for a conjunction that was never seen."""
        node = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return self.counts[node].toarray() * (self.keys[node] == keys)[:, None]


class ContextLattice(Recogniser):
    def learn(self, sequences: Sequence[Labelled]) -> None:
        taught = LabelTuples.of(sequences)
        self._tuples, self._top, facts = taught.tuples, taught.shares, facts_of(taught.rows)
        dimensions = range(facts.shape[1])
        self._levels: list[dict[tuple[int, ...], Nodes]] = [{} for _ in dimensions]
        for size, level in enumerate(self._levels, 1):
            for subset in combinations(dimensions, size):
                keys, node = np.unique(_keys(facts, subset), return_inverse=True)
                level[subset] = Nodes(keys, csr_array((np.ones(len(node), np.float32), (node, taught.classes))))

    def filter(self, rows: Rows, state: None = None) -> tuple[Probabilities, None]:
        return self.by_resident(self._beliefs(rows), self._tuples), None

    def decode(self, rows: Rows, state: None = None) -> NDArray[np.intp]:
        return self.likeliest(self._beliefs(rows), self._tuples)

    def _beliefs(self, rows: Rows) -> Array:
        """(rows, tuples)"""
        pieces = np.array_split(facts_of(rows), len(rows) * len(self._tuples) // PIECE_CELLS + 1)
        return np.concatenate([self._descend(facts, LEANING[rows.unit]) for facts in pieces])

    def _descend(self, facts: NDArray[np.int16], leaning: float) -> Array:
        beliefs: dict[tuple[int, ...], Array] = {(): self._top[None]}
        for level in self._levels:
            above, beliefs = beliefs, {}
            for subset, nodes in level.items():
                wider = np.log([above[part] for part in combinations(subset, len(subset) - 1)])
                general = softmax(wider.mean(axis=0), axis=1)  # geometric, so what any of them rules out stays out
                counts = nodes.look_up(_keys(facts, subset))
                beliefs[subset] = (counts + leaning * general) / (counts.sum(axis=1, keepdims=True) + leaning)
        (most_specific,) = beliefs.values()
        return most_specific


def facts_of(rows: Rows) -> NDArray[np.int16]:
    """(rows, dimensions): a sensor in each, or a part of the day."""

    def first(scores: NDArray, count: int = 1) -> NDArray[np.intp]:
        scores = scores * rows.trusted
        ranked = np.argsort(-scores, axis=1, kind="stable")[:, :count]
        return np.where(np.take_along_axis(scores, ranked, axis=1) > 0, ranked, NOTHING)

    measures, part_of_day = rows.measures, rows.context[:, 0] // BAND_HOURS
    recency = LONG_AGO - measures[:, :, AGE].astype(float)
    if rows.unit == "segment":
        ends = [first(measures[:, :, end]) for end in (segments.VERY_FIRST, segments.VERY_LAST)]
        facts = [first(rows.counts.sum(axis=2), 2), first(measures[:, :, segments.DWELL]), *ends, part_of_day]
    elif rows.unit == "event":
        facts = [first(recency, 3), first(measures[:, :, FIVE_MINUTES["event"]], 2)]
    else:
        still_on = first(measures[:, :, history.LEVEL] * (recency + 1), 2)
        facts = [first(recency, 2), still_on, first(measures[:, :, FIVE_MINUTES["tick"]]), part_of_day]
    return np.column_stack(facts).astype(np.int16)


def _keys(facts: NDArray[np.int16], subset: tuple[int, ...]) -> NDArray[np.void]:
    """(rows,): each row's facts in those dimensions, as one value that can be sorted."""
    return np.ascontiguousarray(facts[:, subset]).view(f"V{facts.itemsize * len(subset)}").ravel()
