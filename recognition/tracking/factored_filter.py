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
CERTAIN = np.array(1, np.float32)  # an array, since numpy is slow to convert a number at each step


def track_factored(problem: TrackingProblem) -> TrackPosterior:
    start, moves, detection, caused, uncaused, soft_evidence = problem
    caused, kinds = caused.astype(np.float32), detection.tolist()
    sets_off, others = -np.expm1(-caused), 1 - np.eye(len(start), dtype=np.float32)
    ones = np.ones((start.shape[1], 1), np.float32)
    by_background = -np.expm1(-uncaused[:, None, None]).astype(np.float32).repeat(len(start), axis=1)
    of_kind = list(zip(sets_off, 1 - sets_off, by_background, strict=True))
    by_others = np.empty((len(kinds), len(start), 1), np.float32)  # the chance that it was not this track alone
    predicted = np.empty((len(kinds), *start.shape), np.float32)

    def complete(step: int, belief: NDArray, fit: NDArray) -> None:
        """`belief` leaves out the step's own detection."""
        sets_off, spares, by_background = of_kind[kinds[step]]
        by_each = (belief * sets_off).dot(ones) / belief.dot(ones)
        explained = np.minimum(others.dot(by_each) + by_background, CERTAIN, out=by_others[step])
        np.add(sets_off, explained * spares, fit)
        if soft_evidence is not None:
            fit *= soft_evidence[step]

    def interact(step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
        expected += LEAST
        predicted[step] = expected
        complete(step, expected, fit)

    fit, future = np.empty(start.shape, np.float32), np.ones(start.shape, np.float32)
    trellis = FactoredChains(moves, [fit] * len(kinds), interact)  # the way back works each fit out afresh
    filtered = trellis.forward(start.astype(np.float32))
    for step in reversed(range(len(kinds))):
        belief = predicted[step]
        complete(step, belief * future, fit)
        future *= fit
        trellis.normalise(future)
        belief *= future
        future = trellis.pull(step, future)
        future += LEAST
    smoothed = np.divide(predicted, predicted @ ones, out=predicted)

    # Each track has its own view of who caused a detection, and those views need not add up.
    rates = caused[detection]
    per_cause = smoothed / (rates + by_others)
    causing = np.multiply(per_cause, rates, out=rates)
    who, by_nobody = causing @ ones, uncaused[detection, None] * (per_cause @ ones).min(axis=1)
    totals = (who.sum(axis=1) + by_nobody)[:, None]
    causing /= totals.astype(np.float32)
    return TrackPosterior(filtered, smoothed, causing, (who / totals)[:, :, 0], {})
