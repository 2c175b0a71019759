"""Exact inference for one or two residents, over every pair of their states.

Somebody who lives alone is paired with nobody, who has one state.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import ChainPair, StepLikelihoods, differs, marginals
from .history import Steps
from .noisy_or import TEMPER, NoisyOr, grained

WORST_FIT = -30.0  # nats below the best pair; it bounds what one tick can do, so that rescaling can be rare


class ExactInference:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64]) -> None:
        self._residents, self._size, _ = emissions.caused.shape
        self._telling = np.flatnonzero(emissions.caused.any(axis=(0, 1)))  # other cues fit every pair alike
        spared = (1 - emissions.caused.transpose(0, 2, 1)[:, self._telling]).astype(np.float32, order="C")
        by_all = spared[0, :, :, None] * spared[1, :, None] if self._residents == 2 else spared[0]
        silent = by_all.reshape(-1, self._size**self._residents) * (1 - emissions.uncaused[self._telling, None])
        silent = silent.clip(1e-6, 1 - 1e-6, out=silent).astype(np.float32)
        pairs = coupling[0, 0].diagonal()
        if self._residents == 2:
            pairs = pairs[:, None] + coupling[1, 0].T + coupling[1, 1].diagonal()
        parts = TEMPER * np.log(silent), TEMPER * np.log(1 / silent - 1), pairs.reshape(1, -1)
        self._weights = np.concatenate([grained(part) for part in parts])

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
        asked, yes = (answers.T[self._telling] for answers in steps.cues)
        answers = np.concatenate([asked, yes, steps.lengths[None]], dtype=np.int8, casting="unsafe")
        is_new = differs(answers.T)  # most ticks repeat the one before; to find other repeats costs more than it saves
        log_fits = answers.compress(is_new, axis=1).T.astype(np.float32) @ self._weights
        which = is_new.cumsum() - 1
        if hints is not None:
            of_pairs = hints[:, 0, :, None] + hints[:, 1, None, :] if self._residents == 2 else hints
            log_fits = log_fits[which] + of_pairs.reshape(len(which), -1)
            which = np.arange(len(which))
        log_fits -= log_fits[np.arange(len(log_fits)), log_fits.argmax(axis=1), None]
        np.exp(log_fits.clip(WORST_FIT, 0, out=log_fits), out=log_fits)  # `clip` is thrice as fast as `maximum`
        return StepLikelihoods(log_fits.astype(np.float64, copy=False).reshape(len(log_fits), self._size, -1), which)
