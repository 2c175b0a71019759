"""Exact inference for one or two residents, over every pair of their situations.

The transition of the pair is never built: each resident's own matrix is applied to their side of the belief
(Ghahramani and Jordan 1997), so a tick costs two small products. Somebody who lives alone is paired with nobody,
who has one situation.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .gates import Moves
from .noisy_or import TEMPER, NoisyOr, grained
from .steps import Steps, differs

RESCALE_TICKS = 8
WORST_FIT = -30.0  # nats below the best pair; it bounds what one tick can do, so that rescaling can be rare


class Joint:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64]) -> None:
        self._residents, self._size, _ = emissions.caused.shape
        grid = np.indices((self._size,) * self._residents).reshape(self._residents, -1)
        self._telling = np.flatnonzero(emissions.caused.any(axis=(0, 1)))  # other cues fit every pair alike
        spared = (1 - emissions.caused[:, :, self._telling]).astype(np.float32)
        silent = spared[np.arange(self._residents)[:, None], grid].prod(axis=0) * (
            1 - emissions.uncaused[self._telling]
        )
        silent = silent.clip(1e-6, 1 - 1e-6).T.astype(np.float32)
        pairs = np.sum([coupling[a, b][grid[a], grid[b]] for a in range(self._residents) for b in range(a + 1)], axis=0)
        self._weights = grained(np.vstack([TEMPER * np.log(silent), TEMPER * np.log(1 / silent - 1), pairs]))
        self._members = np.eye(self._size)[grid.T].reshape(grid.shape[1], -1)

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The state of a filter that believes (residents, situations)."""
        return beliefs[0][:, None] * beliefs[1] if self._residents == 2 else beliefs.T

    def filter(
        self, state: NDArray[np.float64], ticks: Steps, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The last state, and beliefs (ticks, residents, situations). `tick` numbers the first tick since 1970."""
        answers = self._answers(ticks)
        new = differs(answers)
        states = self._fits(answers[new].astype(np.float32) @ self._weights)[new.cumsum() - 1].astype(np.float64)
        _sweep(state, states, ticks.moves, tick)
        return states[-1].copy(), self._beliefs(states)

    def smooth(self, first: NDArray[np.float64], steps: Steps, hints: NDArray[np.float64]) -> NDArray[np.float64]:
        """(steps, residents, situations), given all the steps, the belief before them, and `hints` in nats."""
        log_fits = self._answers(steps).astype(np.float32) @ self._weights
        if hints.any():
            log_fits += hints.reshape(len(hints), -1) @ self._members.T
        fits, (table, order) = self._fits(log_fits), steps.moves
        forward, backward = fits.astype(np.float64), fits[::-1].astype(np.float64)
        _sweep(self.begin(first), forward, steps.moves, 0)
        _sweep(backward[0], backward[1:], Moves(table.swapaxes(2, 3), order[:0:-1]), 0)
        forward /= fits  # both sweeps have counted it
        forward *= backward[::-1]
        return self._beliefs(forward)

    def _answers(self, steps: Steps) -> NDArray[np.int8]:
        """What the weights multiply."""
        asked, yes = (answers.take(self._telling, axis=1) for answers in steps.cues)
        return np.column_stack([asked, yes, steps.lengths.astype(np.int8)])

    def _fits(self, log_fits: NDArray[np.float32]) -> NDArray[np.float32]:
        log_fits -= log_fits.max(axis=1, keepdims=True)
        np.exp(np.maximum(log_fits, WORST_FIT, out=log_fits), out=log_fits)
        return log_fits.reshape(len(log_fits), self._size, -1)

    def _beliefs(self, states: NDArray[np.float64]) -> NDArray[np.float64]:
        beliefs = states.reshape(len(states), -1) @ self._members
        beliefs /= beliefs[:, : self._size].sum(axis=1, keepdims=True)
        return beliefs.reshape(-1, self._residents, self._size)


def _sweep(state: NDArray[np.float64], fits: NDArray[np.float64], moves: Moves, tick: int) -> None:
    """Turns each row of `fits`, in place, into the unnormalised state after it."""
    table = moves.table
    firsts = list(table[:, 0].swapaxes(1, 2))
    seconds = list(table[:, 1]) if table.shape[1] == 2 else [np.ones((1, 1))] * len(table)
    half, moved, ones = np.empty_like(state), np.empty_like(state), np.ones(state.size)
    for number, (row, move) in enumerate(zip(fits, moves.order.tolist(), strict=True), tick):
        firsts[move].dot(state, half).dot(seconds[move], moved)
        state = np.multiply(row, moved, row)
        if not number % RESCALE_TICKS:
            row *= 1 / ones.dot(row.ravel())
