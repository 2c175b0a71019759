"""Approximate inference for households too large for `Joint`, at a cost in proportion to their size.

Each resident keeps a belief of their own (Boyen and Koller 1998). They meet in the places where something happened:
the likelier the others are to have been there, the less a place asks of this resident (belief propagation through a
noisy-OR, as in Murphy and Weiss 2001). All that happens in one place in one tick is put down to one person, or else
three sensors in a bathroom would call three people into it.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .channels import Cue, Cues
from .noisy_or import TEMPER, NoisyOr, grained
from .routine import Moves


class Factored:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64], places: NDArray[np.intp]) -> None:
        """`places` numbers the room or seat of each channel; the rest is as for `Joint`."""
        residents, size, cues = emissions.caused.shape
        self._shape = residents, size
        caused, uncaused = emissions.caused.reshape(residents * size, cues).T, emissions.uncaused[:, None]
        self._silent = grained(TEMPER * np.log1p(-caused.clip(0, 1 - 1e-6)))
        alone = np.hstack([1 - (1 - caused) * (1 - uncaused), uncaused])
        self._alone = grained(TEMPER * np.log(alone.clip(0, 0.99)))
        self._places = np.tile(places, len(Cue)) == np.unique(places)[:, None]
        self._own_terms = np.einsum("rrss->rs", coupling)
        others = coupling * ~np.eye(residents, dtype=bool)[:, :, None, None]
        self._pair_terms = others.swapaxes(1, 2).reshape(residents * size, -1)

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        return beliefs

    def filter(
        self, state: NDArray[np.float64], cues: Cues, moves: Moves, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        beliefs, _ = self._forward(state, cues, moves, np.zeros(1))
        return beliefs[-1].copy(), beliefs

    def smooth(
        self, first: NDArray[np.float64], cues: Cues, moves: Moves, hints: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        beliefs, fits = self._forward(first, cues, moves, hints)
        later = np.ones(self._shape)
        for tick in range(len(moves.of_tick) - 1, 0, -1):
            later = np.vecdot(moves.table[moves.of_tick[tick]], (later * fits[tick])[:, None])
            later /= later.sum(axis=1, keepdims=True)
            beliefs[tick - 1] *= later
        return beliefs / beliefs.sum(axis=2, keepdims=True)

    def _forward(self, belief: NDArray, cues: Cues, moves: Moves, hints: NDArray) -> tuple[NDArray, NDArray]:
        """The belief after each tick, and how well each situation fitted that tick: both (ticks, residents, K)."""
        fits = np.exp(
            ((cues.asked & ~cues.yes) @ self._silent).reshape(len(moves.of_tick), *self._shape)
            + self._own_terms
            + hints
        )
        ticks, places = np.nonzero(cues.yes @ self._places.T)
        alone = np.exp((cues.yes[ticks] & self._places[places]) @ self._alone, dtype=np.float64)
        uncaused = 1 - alone[:, -1:]
        misses = ((1 - alone[:, :-1]) / uncaused).reshape(len(ticks), *self._shape)
        bounds = np.searchsorted(ticks, np.arange(len(moves.of_tick) + 1)).tolist()
        beliefs = np.empty_like(fits)
        for tick, (fit, kind) in enumerate(zip(fits, moves.of_tick.tolist(), strict=True)):
            expected = (belief[:, None] @ moves.table[kind])[:, 0]
            fit *= np.exp(self._pair_terms.dot(expected.ravel())).reshape(self._shape)
            rows = slice(bounds[tick], bounds[tick + 1])
            if rows.start < rows.stop:
                quiet = expected * fit
                missed = (misses[rows] * quiet).sum(axis=2) / quiet.sum(axis=1)
                by_others = uncaused[rows] * missed.prod(axis=1, keepdims=True) / missed
                fit *= (1 + 1e-12 - by_others[:, :, None] * misses[rows]).prod(axis=0)
            belief = np.multiply(expected, fit, out=beliefs[tick])
            belief /= belief.sum(axis=1, keepdims=True)
        return beliefs, fits
