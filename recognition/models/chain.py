"""Inference for every model that is a chain of states, each of which stands for one activity of each resident."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ..features.rows import Rows
from ..hmm import inference
from ..hmm.transitions import Array, Transitions
from .recogniser import UNLABELLED, Probabilities, Recogniser

PIECE_CELLS, MOST_CELLS = 4_000_000, 50_000_000  # rows times states: filtered at once, and held for hindsight


class ChainRecogniser(Recogniser):
    """`learn` sets the three attributes below. The state between calls is the belief about the next row."""

    _labels: NDArray[np.intp]  # (states, residents)
    _prior: Array  # (states,)
    _transitions: Transitions

    @abstractmethod
    def _log_likelihoods(self, rows: Rows) -> Array:
        """(rows, states), up to a term for each row."""

    def filter(self, rows: Rows, state: Array | None = None) -> tuple[Probabilities, Array]:
        state, parts, step = self._start(state), [], max(PIECE_CELLS // len(self._prior), 1)
        for first in range(0, max(len(rows), 1), step):
            beliefs, state = inference.forward(self._transitions, state, self._likelihoods(rows[first : first + step]))
            parts.append(self._by_resident(beliefs))
        return np.concatenate(parts), state

    def smooth(self, rows: Rows, state: Array | None = None) -> Probabilities:
        return self._by_resident(inference.smooth(self._transitions, self._start(state), self._likelihoods(rows)))

    def decode(self, rows: Rows, state: Array | None = None) -> NDArray[np.intp]:
        return self._activities(inference.viterbi(self._transitions, self._start(state), self._likelihoods(rows)))

    def _start(self, state: Array | None) -> Array:
        return self._prior if state is None else state

    def _likelihoods(self, rows: Rows) -> Array:
        if len(rows) * len(self._prior) > MOST_CELLS:
            raise InputError(
                f"with {len(self._prior):,} combinations of activities this model can look back over "
                f"{MOST_CELLS // len(self._prior):,} rows, not {len(rows):,}; pass fewer at a time, or use `filter`"
            )
        return inference.rescaled(self._log_likelihoods(rows))

    def _by_resident(self, beliefs: Array) -> Probabilities:
        return self.by_resident(beliefs, self._labels)

    def _activities(self, path: NDArray[np.intp]) -> NDArray[np.intp]:
        usual = self._by_resident(self._prior[None])[0].argmax(axis=1)
        return np.where(self._labels == UNLABELLED, usual, self._labels)[path]


def check_combinations(sizes: list[int], most: int) -> None:
    """For a model with a chain of `sizes[m]` states for each resident, whose inference visits every combination."""
    if math.prod(sizes) > most:
        raise InputError(
            f"the residents' activities make {math.prod(sizes):,} combinations and this model can follow "
            f"{most:,}; use the model joint-hmm or default"
        )


def combinations(activities: Sequence[NDArray[np.intp]]) -> NDArray[np.intp]:
    """(joint states, residents), from each resident's activities."""
    return np.stack(np.meshgrid(*activities, indexing="ij"), axis=-1).reshape(-1, len(activities))
