"""A row for each event, for recordings in which each event has its own label."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, MINUTE
from ...home.frame import Edges
from .history import EdgeHistory
from .rows import Rows

WINDOWS = (10, MINUTE, 5 * MINUTE)
PAUSE = 2  # a column of the context


def event_rows(edges: Edges, sensors: int, time_of_day: NDArray[np.float64]) -> Rows:
    """Each row knows of its own event, of others at that instant and of all before.

    The measures are those of `EdgeHistory`. The context is the hour, whether the event is an "on", and the seconds
    since the event before.
    """
    counts = np.zeros((len(edges), sensors, 2), np.int32)
    counts[np.arange(len(edges)), edges.sensor, edges.on.astype(np.intp)] = 1
    return Rows(
        unit="event",
        counts=counts,
        measures=EdgeHistory(sensors, WINDOWS).advance(edges, np.nextafter(edges.time, np.inf)),
        context=np.stack(
            [time_of_day / HOUR, edges.on, np.diff(edges.time, prepend=edges.time[:1])], axis=1, dtype=np.float32
        ),
        trusted=np.ones((len(edges), sensors), bool),
    )
