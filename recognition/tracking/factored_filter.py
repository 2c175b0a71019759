"""Tracking of a crowd by assumed-density filtering, at a small cost in proportion to its size.

Each track keeps one belief. The likelier the others are to have set a sensor off, the less its detection asks of this
one. On the way back each detection is shared out again, with hindsight, as in expectation propagation (Minka 2001).
This forgets rival namings, which particles keep. But among five people there are more namings than particles.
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
    by_background = -np.expm1(-uncaused[detection]).astype(np.float32)
    by_others = np.empty((*caused.shape[:2], 1), np.float32)  # the chance that it was not this track alone
    predicted = np.empty_like(caused)

    def complete(step: int, belief: NDArray, fit: NDArray) -> None:
        """`belief` leaves out the step's own detection."""
        by_each = (belief * sets_off[step]).dot(ones) / belief.dot(ones)
        explained = np.minimum(others.dot(by_each) + by_background[step], 1, out=by_others[step])
        np.add(sets_off[step], explained * spares[step], out=fit)
        if soft_evidence is not None:
            fit *= soft_evidence[step]

    def interact(step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
        expected += LEAST
        predicted[step] = expected
        complete(step, expected, fit)

    fits, futures = np.empty_like(caused), np.empty_like(caused)
    trellis, future = FactoredChains(moves, fits, interact), np.ones(start.shape, np.float32)
    filtered = trellis.forward(start.astype(np.float32))
    for step in reversed(range(len(detection))):
        complete(step, predicted[step] * future, fits[step])
        trellis.normalise(np.multiply(future, fits[step], out=futures[step]))
        future = trellis.pull(step, futures[step]) + LEAST
    smoothed = predicted * futures
    smoothed /= smoothed.sum(axis=2, keepdims=True)

    # Each track has its own view of who caused a detection, and those views need not add up.
    per_cause = smoothed / (caused + by_others)
    causing = per_cause * caused
    by_nobody = uncaused[detection] * per_cause.sum(axis=2).min(axis=1)
    causing /= (causing.sum(axis=(1, 2)) + by_nobody)[:, None, None]
    return TrackPosterior(filtered, smoothed, causing, causing.sum(axis=2, dtype=np.float64), {})
