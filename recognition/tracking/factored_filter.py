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
    start, moves, detection, caused, uncaused, soft_evidence = problem
    caused = caused.astype(np.float32)[detection]
    sets_off, others = -np.expm1(-caused), 1 - np.eye(len(start), dtype=np.float32)
    spares, ones = 1 - sets_off, np.ones((start.shape[1], 1), np.float32)
    # (steps, tracks, 1): the chance that the background or, once the step is reached, another track set it off
    by_others = -np.expm1(-uncaused[detection, None, None]).astype(np.float32).repeat(len(start), axis=1)

    def interact(step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
        expected += LEAST
        explained = by_others[step]
        explained += others.dot((expected * fit).dot(ones) / expected.dot(ones))
        fit += np.minimum(explained, 1) * spares[step]
        if soft_evidence is not None:
            fit *= soft_evidence[step]

    trellis = FactoredChains(moves, sets_off, interact)
    smoothed = trellis.forward(start.astype(np.float32))
    filtered = smoothed.copy()
    trellis.backward(smoothed)
    smoothed /= smoothed.sum(axis=2, keepdims=True)

    # Each track has its own view of who caused a detection, and those views need not add up.
    per_cause = smoothed / (caused + by_others)
    causing = per_cause * caused
    by_nobody = uncaused[detection] * per_cause.sum(axis=2).min(axis=1)
    causing /= (causing.sum(axis=(1, 2)) + by_nobody)[:, None, None]
    return TrackPosterior(filtered, smoothed, causing, causing.sum(axis=2, dtype=np.float64), {})
