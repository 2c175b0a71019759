"""Exact tracking of two people, over every pair of their spots."""

from __future__ import annotations

import numpy as np

from ..hmm.pairs import Fits, marginals, margins, sweep, sweep_back
from .evidence import Evidence, Posterior


def track_pair(evidence: Evidence) -> Posterior:
    start, moves, sighting, caused, uncaused, leanings = evidence
    expected = caused[:, 0, :, None] + caused[:, 1, None, :] + uncaused[:, None, None]
    fit = -np.expm1(-expected)
    fits = Fits(fit / fit.max(axis=(1, 2), keepdims=True), sighting)
    if leanings is not None:
        fits = Fits(fits.table[sighting] * leanings[:, 0, :, None] * leanings[:, 1, None, :], np.arange(len(sighting)))
    pairs = sweep(np.outer(*start), fits, moves)
    filtered = marginals(pairs)
    sweep_back(pairs, fits, moves)
    smoothed = margins(pairs)
    total = smoothed[:, :1].sum(axis=2, keepdims=True)

    # In each pair of spots, a sighting is shared out in proportion to the rates.
    pairs *= (1 / expected).astype(np.float32).take(sighting, axis=0)
    causing = margins(pairs) * caused[sighting] / total
    return Posterior(filtered, smoothed / total, causing, causing.sum(axis=2))
