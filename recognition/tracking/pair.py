"""Exact tracking of two people, over every pair of their spots."""

from __future__ import annotations

import numpy as np

from ..hmm.pairs import marginals, margins, sweep_both_ways
from .evidence import Evidence, Posterior


def track_pair(evidence: Evidence) -> Posterior:
    start, moves, sighting, caused, uncaused, leanings = evidence
    expected = caused[:, 0, :, None] + caused[:, 1, None, :] + uncaused[:, None, None]
    fit = -np.expm1(-expected)
    fits = (fit / fit.max(axis=(1, 2), keepdims=True)).take(sighting, axis=0)
    if leanings is not None:
        fits *= leanings[:, 0, :, None] * leanings[:, 1, None, :]
    forward, both_ways = sweep_both_ways(np.outer(*start), fits, moves)
    filtered, smoothed = marginals(forward), marginals(both_ways)

    total = both_ways.reshape(len(fits), -1) @ np.ones(fits[0].size)
    both_ways *= np.take(1 / expected, sighting, axis=0, out=forward)
    causing = margins(both_ways) * caused[sighting] / total[:, None, None]
    return Posterior(filtered, smoothed, causing, causing.sum(axis=2))
