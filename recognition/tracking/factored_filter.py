"""Tracking of a crowd by assumed-density filtering, at a small cost in proportion to its size.

Each track keeps one belief. The likelier the others are to have set a sensor off, the less its detection asks of this
one. That forgets rival namings, which particles keep. But among five people there are more namings than particles.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.assumed_density import FactoredChains
from .problem import TrackingProblem, TrackPosterior

LEAST = np.array(1e-15, np.float32)  # of any state, so that nothing underflows


def track_factored(problem: TrackingProblem) -> TrackPosterior:
    trellis = _Crowd(problem)
    smoothed = trellis.forward(problem.start.astype(np.float32))
    filtered = smoothed.copy()
    trellis.backward(smoothed)
    smoothed /= smoothed.sum(axis=2, keepdims=True)

    # Each track has its own view of who caused a detection, and those views need not add up.
    caused = problem.caused.astype(np.float32)[problem.detection]
    per_cause = smoothed / (caused + trellis.by_others)
    causing = per_cause * caused
    uncaused = problem.uncaused[problem.detection] * per_cause.sum(axis=2).min(axis=1)
    causing /= (causing.sum(axis=(1, 2)) + uncaused)[:, None, None]
    return TrackPosterior(filtered, smoothed, causing, causing.sum(axis=2, dtype=np.float64), {})


class _Crowd(FactoredChains):
    def __init__(self, problem: TrackingProblem) -> None:
        start, moves, detection, caused, uncaused, self._soft_evidence = problem
        sets_off = -np.expm1(-caused).astype(np.float32)
        super().__init__(moves, sets_off[detection])
        self._detection, self._spares = detection.tolist(), list(1 - sets_off)
        self._others = 1 - np.eye(len(start), dtype=np.float32)
        # (steps, tracks, 1): the chance that the background or, once the step is reached, another track set it off
        self.by_others = -np.expm1(-uncaused[detection, None, None]).astype(np.float32).repeat(len(start), axis=1)

    def interact(self, step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
        by_others = self.by_others[step]
        by_others += self._others.dot((expected * fit).dot(self._ones) / expected.dot(self._ones))
        fit += np.minimum(by_others, 1) * self._spares[self._detection[step]]
        if self._soft_evidence is not None:
            fit *= self._soft_evidence[step]

    def normalise(self, values: NDArray) -> None:
        super().normalise(values)
        values += LEAST
