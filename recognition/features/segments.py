"""A row for each stretch of events whose beginning and end are given: the setting of Phua, Sim and Biswas 2011.

A row is made from its own events and its time of day alone. It knows nothing of its date or its neighbours.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...home.clock import DAY, HOUR
from ...home.frame import Edges
from .rows import AGE, LONG_AGO, Rows

DWELL, OPENING, CLOSING, VERY_FIRST, VERY_LAST = range(1, 6)  # the measures after AGE; each sums to one over sensors
START_HOUR, END_HOUR, DURATION = range(3)  # the context
NEAR_AN_END, AT_AN_END = 8, 2  # events over which the weight of an opening or a closing falls by a factor of e


def segment_rows(segments: Sequence[Edges], sensors: int, time_of_day: Sequence[float]) -> Rows:
    """`time_of_day` is the local time at which each segment starts, in seconds. A segment may be empty.

    Beside the sensor-state counts, each sensor has its share of the time as the latest to speak, and of the opening
    and the closing events: where someone came from and went to tells who they are.
    """
    counts = np.zeros((len(segments), sensors, 2), np.int32)
    measures = np.zeros((len(segments), sensors, VERY_LAST + 1), np.float32)
    measures[:, :, AGE] = LONG_AGO
    durations = np.array([np.ptp(edges.time) if len(edges) else 0 for edges in segments])
    for edges, own_counts, own in zip(segments, counts, measures, strict=True):
        if not len(edges):
            continue
        np.add.at(own_counts, (edges.sensor, edges.on.astype(np.intp)), 1)
        np.minimum.at(own[:, AGE], edges.sensor, (edges.time[-1] - edges.time).astype(np.float32))
        near, at = (np.exp(-np.arange(len(edges)) / reach) for reach in (NEAR_AN_END, AT_AN_END))
        dwell = np.diff(edges.time, append=edges.time[-1] + 1)
        weights = {DWELL: dwell, OPENING: near, CLOSING: near[::-1], VERY_FIRST: at, VERY_LAST: at[::-1]}
        for measure, weight in weights.items():
            own[:, measure] = np.bincount(edges.sensor, weight / weight.sum(), sensors)
    starts = np.array(time_of_day)
    context = np.stack([starts / HOUR, (starts + durations) % DAY / HOUR, durations], axis=1, dtype=np.float32)
    return Rows("segment", counts, measures, context, np.ones((len(segments), sensors), bool))
