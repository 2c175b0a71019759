"""Picks from a home's edges the few that show where somebody was."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ...home.frame import Edges

FLICKER_SECONDS = 20  # a mat that is pressed again this soon was never left
BURST_SECONDS = 30  # of one sensor's sightings in a row within this, the first and last are enough


class Sightings(NamedTuple):
    time: NDArray[np.float64]
    sensor: NDArray[np.intp]
    odds: NDArray[np.float64]  # (sightings, people): what other evidence says of who caused each
    crowding: NDArray[np.float64]  # (sightings,): the odds against its being somebody other than the one seen last


def pick(home: Home, edges: Edges) -> NDArray[np.intp]:
    """The rows of `edges` worth tracking: motion beginning, doors and things moved, seats taken and left."""
    kind = np.array([sensor.kind for sensor in home.sensors.values()], str)
    placed = np.array([sensor.room is not None for sensor in home.sensors.values()], bool)
    handled, mat = np.isin(kind, ("door", "item")), kind == "pressure"
    entered = (kind == "motion") | ((kind == "presence") & placed)
    order = np.argsort(edges.sensor, kind="stable")
    apart = (np.diff(edges.time[order]) > FLICKER_SECONDS) | (np.diff(edges.sensor[order]) != 0)
    after_pause, before_pause = np.ones((2, len(edges)), bool)
    after_pause[order[1:]] = before_pause[order[:-1]] = apart
    settled = np.where(edges.on, after_pause, before_pause)
    sensor = edges.sensor
    rows = np.flatnonzero((entered[sensor] & edges.on) | ((mat | handled)[sensor] & settled))
    repeats = (np.diff(sensor[rows]) == 0) & (np.diff(edges.time[rows] // BURST_SECONDS) == 0)
    inside_burst = np.zeros(len(rows), bool)
    inside_burst[1:-1] = repeats[1:] & repeats[:-1]
    return rows[~inside_burst]
