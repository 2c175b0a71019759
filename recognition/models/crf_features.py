"""What the conditional random fields see of a row. The features may overlap, as an HMM's observations may not."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...home.clock import MINUTE
from ..features import history, segments
from ..features.rows import AGE, Rows

FADING = {"event": (4, 30, 10 * MINUTE), "tick": (MINUTE, 10 * MINUTE)}  # seconds for a change to fade by a factor of e
FAINTEST = 0.1  # less is taken as nothing, which keeps the features sparse
PENALTY = {"segment": 0.03, "event": 2.0, "tick": 1.0}  # on the squares of the weights that these features get
ITERATIONS = 80  # of L-BFGS
HOURS, DURATIONS = np.arange(0, 24, 2), MINUTE * 2.0 ** np.arange(-1, 9)  # where each band starts


def crf_features(rows: Rows) -> csr_array:
    """(rows, features), each from 0 to 1. All of an untrusted sensor's are 0, and the last is always 1."""
    measures, hour = rows.measures, _bands(rows.context[:, 0], HOURS)
    if rows.unit == "segment":
        counts = rows.counts * rows.trusted[:, :, None]
        shares = counts / np.maximum(counts.sum(axis=(1, 2), keepdims=True), 1)
        own = [np.sqrt(shares), np.sqrt(measures[:, :, segments.DWELL :])]
        shared = [hour, _bands(rows.context[:, segments.DURATION], DURATIONS)]
    else:
        fading = np.exp(-measures[:, :, [AGE]] / np.array(FADING[rows.unit], np.float32))
        own = [rows.counts > 0, measures[:, :, [history.LEVEL]], fading]
        shared = [hour] if rows.unit == "tick" else []  # in recorded sessions it tells only which session this is
    sensors = np.concatenate(own, axis=2, dtype=np.float32)
    sensors *= (sensors >= FAINTEST) & rows.trusted[:, :, None]
    flat = sensors.reshape(len(rows), sensors.shape[1] * sensors.shape[2])
    return csr_array(np.column_stack([flat, *shared, np.ones(len(rows), np.float32)]))


def feature_count(rows: Rows) -> int:
    return crf_features(rows[:0]).toarray().shape[1]


def _bands(values: NDArray[np.float32], starts: NDArray) -> NDArray[np.bool_]:
    return np.digitize(values, starts)[:, None] == np.arange(len(starts) + 1)
