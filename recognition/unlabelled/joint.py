"""Exact inference over every combination of the residents' situations.

The transition of the combination is never built: each resident's own matrix is applied to their axis in turn
(Ghahramani and Jordan 1997), so a tick costs one small product a resident.
"""

from __future__ import annotations

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .channels import Cues
from .noisy_or import TEMPER, NoisyOr, grained
from .routine import Moves

RESCALE_TICKS = 8
WORST_FIT = -30.0  # nats below the best combination; it bounds what one tick can do, so that rescaling can be rare
STRIDE = 5  # with hindsight, so many ticks in which nothing changes are taken as one step


class Joint:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64]) -> None:
        """`moves` is (kinds of tick, residents, situations, situations); `coupling` is as its module gives it."""
        self._residents, self._size, _ = emissions.caused.shape
        grid = np.indices((self._size,) * self._residents).reshape(self._residents, -1)
        silent = (1 - emissions.uncaused).astype(np.float32)
        for own, situation in zip(1 - emissions.caused.astype(np.float32), grid, strict=True):
            silent = silent * own[situation]
        silent = silent.clip(1e-6, 1 - 1e-6).T
        pairs = sum(coupling[a, b][grid[a], grid[b]] for a in range(self._residents) for b in range(a + 1))
        self._members = np.eye(self._size)[grid.T].reshape(grid.shape[1], -1)
        self._pairs = grained(np.asarray(pairs))
        self._weights = grained(TEMPER * np.log(np.vstack([silent, 1 / silent - 1])))

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The state of a filter that believes (residents, situations)."""
        return reduce(np.multiply.outer, beliefs).reshape(self._size, -1)

    def filter(
        self, state: NDArray[np.float64], cues: Cues, moves: Moves, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The last state, and beliefs (ticks, residents, situations). `tick` numbers the first tick since 1970."""
        answers = np.hstack(cues)
        new = _changes(answers)
        states = self._fits(self._log_fits(answers[new]))[new.cumsum() - 1]
        _sweep(state, states, _steps(moves.table, moves.of_tick), tick)
        return states[-1].copy(), self._beliefs(states)

    def smooth(
        self, first: NDArray[np.float64], cues: Cues, moves: Moves, hints: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """(ticks, residents, situations), given all the ticks, the belief before them, and `hints` in nats."""
        answers, hints = np.hstack(cues), hints.reshape(len(hints), -1)
        starts, lengths = _strides(_changes(answers) | _changes(moves.of_tick[:, None]) | hints.any(axis=1))
        log_fits = self._log_fits(answers[starts]) * lengths[:, None].astype(np.float32)
        fits = self._fits(log_fits + (hints[starts] @ self._members.T).astype(np.float32))
        step, long = moves.of_tick[starts], lengths > 1
        quiet, quiet_step = np.unique(step[long], return_inverse=True)
        table = np.concatenate([moves.table, np.linalg.matrix_power(moves.table[quiet], STRIDE)])
        step[long] = len(moves.table) + quiet_step
        forward, backward = fits.copy(), fits[::-1].copy()
        _sweep(self.begin(first), forward, _steps(table, step), 0)
        _sweep(backward[0], backward[1:], _steps(table.swapaxes(2, 3), step[:0:-1]), 0)
        forward /= fits  # both sweeps have counted it
        forward *= backward[::-1]
        return self._beliefs(forward).repeat(lengths, axis=0)

    def _log_fits(self, answers: NDArray[np.bool_]) -> NDArray[np.float32]:
        return answers.astype(np.float32) @ self._weights + self._pairs

    def _fits(self, log_fits: NDArray[np.float32]) -> NDArray[np.float64]:
        log_fits -= log_fits.max(axis=1, keepdims=True)
        return np.exp(np.maximum(log_fits, WORST_FIT)).astype(np.float64).reshape(len(log_fits), self._size, -1)

    def _beliefs(self, states: NDArray[np.float64]) -> NDArray[np.float64]:
        beliefs = states.reshape(len(states), -1) @ self._members
        beliefs /= beliefs[:, : self._size].sum(axis=1, keepdims=True)
        return beliefs.reshape(-1, self._residents, self._size)


def _sweep(state: NDArray, fits: NDArray, steps: list[tuple[NDArray, ...]], tick: int) -> None:
    """Turns each row of `fits`, in place, into the unnormalised state after that step."""
    shape = state.shape
    for number, (row, moves) in enumerate(zip(fits, steps, strict=True), tick):
        if len(moves) == 2:  # the usual household needs no reshaping, which would cost as much as the products
            row *= state.T.dot(moves[0]).T.dot(moves[1])
        else:
            for move in moves:
                state = state.T.dot(move).reshape(shape)
            row *= state
        if not number % RESCALE_TICKS:
            row /= row.sum()
        state = row


def _changes(rows: NDArray) -> NDArray[np.bool_]:
    return np.append(True, (rows[1:] != rows[:-1]).any(axis=1))


def _strides(eventful: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first tick and the length of each step. An eventful tick is always a step of its own."""
    whole = len(eventful) // STRIDE * STRIDE
    begins = np.ones(len(eventful), bool)
    begins[:whole].reshape(-1, STRIDE)[~eventful[:whole].reshape(-1, STRIDE).any(axis=1), 1:] = False
    starts = np.flatnonzero(begins)
    return starts, np.diff(starts, append=len(eventful))


def _steps(table: NDArray[np.float64], order: NDArray[np.intp]) -> list[tuple[NDArray, ...]]:
    moves = list(zip(*table.swapaxes(0, 1), strict=True))
    return [moves[step] for step in order.tolist()]
