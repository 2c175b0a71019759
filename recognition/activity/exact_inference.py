"""Exact inference for one or two residents, over every pair of their states.

Somebody who lives alone is paired with nobody, who has one state.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import ChainPair, StepLikelihoods, distinct, marginals
from .history import Steps
from .noisy_or import TEMPER, NoisyOr, grained

WORST_FIT = -30.0  # nats below the best pair; it bounds what one tick can do, so that rescaling can be rare


class ExactInference:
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

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The state of a filter that believes (residents, states)."""
        return beliefs[0][:, None] * beliefs[1] if self._residents == 2 else beliefs.T

    def filter(
        self, state: NDArray[np.float64], ticks: Steps, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The last state, and beliefs (ticks, residents, states). `tick` numbers the first tick since 1970."""
        states = ChainPair(ticks.moves, self._fits(ticks), tick).forward(state)
        return states[-1].copy(), marginals(states)

    def smooth(
        self, first: NDArray[np.float64], steps: Steps, hints: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        """(steps, residents, states), given all the steps, the belief before them, and `hints` in nats."""
        trellis = ChainPair(steps.moves, self._fits(steps, hints))
        states = trellis.forward(self.begin(first))
        trellis.backward(states)
        return marginals(states)

    def _fits(self, steps: Steps, hints: NDArray[np.float64] | None = None) -> StepLikelihoods:
        asked, yes = (answers.take(self._telling, axis=1) for answers in steps.cues)
        answers = np.column_stack([asked, yes, steps.lengths.astype(np.int8)])
        first, which = distinct(answers)
        log_fits = answers[first].astype(np.float32) @ self._weights
        if hints is not None:
            of_pairs = hints[:, 0, :, None] + hints[:, 1, None, :] if self._residents == 2 else hints
            log_fits = log_fits[which] + of_pairs.reshape(len(which), -1)
            which = np.arange(len(which))
        log_fits -= log_fits.max(axis=1, keepdims=True)
        np.exp(np.maximum(log_fits, WORST_FIT, out=log_fits), out=log_fits)
        return StepLikelihoods(log_fits.astype(np.float64).reshape(len(log_fits), self._size, -1), which)
