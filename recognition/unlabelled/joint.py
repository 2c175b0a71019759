"""Exact inference over every combination of the residents' situations.

The transition of the combination is never built: each resident's own matrix is applied to their axis in turn
(Ghahramani and Jordan 1997), so a tick costs one small product a resident.
"""

from __future__ import annotations

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .channels import Cues
from .noisy_or import NoisyOr

RESCALE_TICKS = 8
WORST_FIT = -30.0  # nats below the best combination; it bounds what one tick can do, so that rescaling can be rare
TEMPER = 0.8
GRAIN = 256  # weights are whole 256ths of a nat: their sums are exact, and so the same however ticks are batched


class Joint:
    def __init__(self, emissions: NoisyOr, moves: NDArray[np.float64], coupling: NDArray[np.float64]) -> None:
        """`moves` is (kinds of tick, residents, K, K); `coupling` (residents, residents, K, K) is in nats a tick."""
        self._residents, self._size, cues = emissions.caused.shape
        silent = (1 - emissions.uncaused)[None]
        for own in 1 - emissions.caused:
            silent = (silent[:, None] * own).reshape(len(silent) * self._size, cues)
        silent = silent.clip(1e-6, 1 - 1e-6).astype(np.float32).T
        grid = np.indices((self._size,) * self._residents).reshape(self._residents, -1)
        pairs = (coupling[a, b][grid[a], grid[b]] for a in range(self._residents) for b in range(a + 1))
        weights = np.vstack(
            [TEMPER * np.log(silent), TEMPER * np.log(1 / silent - 1), sum(pairs, np.zeros(grid.shape[1]))]
        )
        self._weights = (np.round(weights * GRAIN) / GRAIN).astype(np.float32)
        self._members = np.eye(self._size)[grid.T].reshape(grid.shape[1], -1)
        self._moves = moves

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The state of a filter that believes (residents, K)."""
        return reduce(np.multiply.outer, beliefs).reshape(self._size, -1)

    def filter(
        self, state: NDArray[np.float64], cues: Cues, kinds: NDArray[np.intp], tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The state after each tick, and its beliefs (ticks, residents, K). `tick` numbers the first since 1970."""
        states = self._sweep(state, self._fits(cues), self._moves, kinds, tick)
        return states, self._beliefs(states)

    def smooth(self, state: NDArray[np.float64], cues: Cues, kinds: NDArray[np.intp]) -> NDArray[np.float64]:
        """(ticks, residents, K), given all the ticks."""
        fits = self._fits(cues)
        forward = self._sweep(state, fits.copy(), self._moves, kinds, 0)
        backward = fits[::-1].copy()
        self._sweep(backward[0], backward[1:], self._moves.swapaxes(2, 3), kinds[:0:-1], 0)
        filtered = self._beliefs(forward)
        forward /= fits  # both sweeps have counted it
        forward *= backward[::-1]
        return filtered, self._beliefs(forward)

    def _fits(self, cues: Cues) -> NDArray[np.float64]:
        fits = np.hstack([cues.asked, cues.yes, np.ones((len(cues.yes), 1), bool)]).astype(np.float32) @ self._weights
        fits -= fits.max(axis=1, keepdims=True)
        np.exp(np.maximum(fits, WORST_FIT, out=fits), out=fits)
        return fits.astype(np.float64).reshape(len(fits), self._size, self._size ** (self._residents - 1))

    def _sweep(
        self, state: NDArray, fits: NDArray, moves: NDArray, kinds: NDArray[np.intp], tick: int
    ) -> NDArray[np.float64]:
        """Turns each row of `fits`, in place, into the unnormalised state after that tick."""
        steps = {kind: tuple(np.ascontiguousarray(moves[kind])) for kind in set(kinds.tolist())}
        shape, two = state.shape, self._residents == 2
        for number, (row, kind) in enumerate(zip(fits, kinds.tolist(), strict=True), tick):
            if two:
                first, second = steps[kind]
                state = state.T.dot(first).T.dot(second)
            else:
                for move in steps[kind]:
                    state = state.T.dot(move).reshape(shape)
            row *= state
            if not number % RESCALE_TICKS:
                row /= row.sum()
            state = row
        return fits

    def _beliefs(self, states: NDArray[np.float64]) -> NDArray[np.float64]:
        beliefs = (states.reshape(len(states), len(self._members)) @ self._members).reshape(
            -1, self._residents, self._size
        )
        return beliefs / beliefs.sum(axis=2, keepdims=True)
