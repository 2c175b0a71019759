"""Approximate inference for three or more residents, at a cost in proportion to their number.

Each resident keeps a belief of their own (Boyen and Koller 1998). They meet in the places where something happened:
the likelier the others are to have been there, the less a place asks of this resident (one round of belief
propagation, as in Murphy and Weiss 2001). All that happens in one place at one time is put down to one person, or else
three sensors in a bathroom would call three people into it.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .channels import Cue, Cues
from .gates import Moves
from .noisy_or import TEMPER, NoisyOr, grained
from .steps import Steps

MOST_UNCAUSED = 0.99
EXPLAINS = 0.3
LEAST_FIT = 1e-30


class Factored:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64], places: NDArray[np.intp]) -> None:
        """`places` numbers the room or seat of each channel."""
        residents, size, cues = emissions.caused.shape
        self._shape, self._others = (residents, size), 1 - np.eye(residents)
        caused, uncaused = emissions.caused.reshape(residents * size, cues).T, emissions.uncaused[:, None]
        self._silent = grained(TEMPER * np.log1p(-caused))
        self._alone = grained(TEMPER * np.log(np.hstack([1 - (1 - caused) * (1 - uncaused), uncaused])))
        self._places = np.tile(places, len(Cue)) == np.unique(places)[:, None]
        self._own_terms = np.einsum("rrss->rs", coupling)
        self._pair_terms = (coupling * self._others[:, :, None, None]).swapaxes(1, 2).reshape(residents * size, -1)

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        return beliefs

    def filter(
        self, state: NDArray[np.float64], cues: Cues, moves: Moves, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        ticks = np.arange(len(moves.order))
        beliefs, _ = self._forward(state, Steps(ticks, np.ones_like(ticks), cues, moves), np.zeros(1))
        return beliefs[-1].copy(), beliefs

    def smooth(self, first: NDArray[np.float64], steps: Steps, hints: NDArray[np.float64]) -> NDArray[np.float64]:
        beliefs, fits = self._forward(first, steps, hints)
        later, (table, order) = np.ones(self._shape), steps.moves
        for step in range(len(order) - 1, 0, -1):
            later = np.vecdot(table[order[step]], (later * fits[step])[:, None])
            later /= later.sum(axis=1, keepdims=True)
            beliefs[step - 1] *= later
        return beliefs / beliefs.sum(axis=2, keepdims=True)

    def _forward(self, belief: NDArray, steps: Steps, hints: NDArray) -> tuple[NDArray, NDArray]:
        """The belief after each step, and how well each situation fitted it: both (steps, residents, situations)."""
        (asked, yes), (table, order) = (answers.astype(np.float32) for answers in steps.cues), steps.moves
        silence = ((asked - yes) @ self._silent).reshape(len(order), *self._shape)
        fits = np.exp(silence + steps.lengths[:, None, None] * self._own_terms + hints)
        eventful, places = np.nonzero(yes @ self._places.T)
        alone = np.exp((yes[eventful] * self._places[places]) @ self._alone, dtype=np.float64) + LEAST_FIT
        uncaused = np.minimum(alone[:, -1:], MOST_UNCAUSED)
        alone = ((alone[:, :-1] - uncaused) / (1 - uncaused)).reshape(len(places), *self._shape)
        bounds = np.searchsorted(eventful, np.arange(len(order) + 1)).tolist()
        beliefs = np.empty_like(fits)
        for step, (fit, move, length) in enumerate(zip(fits, order.tolist(), steps.lengths.tolist(), strict=True)):
            expected = (belief[:, None] @ table[move])[:, 0]
            fit *= np.exp(self._pair_terms.dot(belief.ravel()) * length).reshape(self._shape)
            rows = slice(bounds[step], bounds[step + 1])
            if rows.start < rows.stop:
                quiet = expected * fit
                by_each = np.vecdot(alone[rows], quiet) / quiet.sum(axis=1)
                by_others = np.minimum(EXPLAINS * by_each.dot(self._others) + uncaused[rows], 1)[:, :, None]
                fit *= (by_others + (1 - by_others) * alone[rows]).prod(axis=0)
            belief = np.multiply(expected, fit, out=beliefs[step])
            belief /= belief.sum(axis=1, keepdims=True)
        return beliefs, fits
