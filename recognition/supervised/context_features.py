"""What the networks and trees are shown of one instant: the sensors before it and, with hindsight, after it.

Every value lies between 0 and about 1, a silent sensor gives zeros, and nothing further off than `REACH` counts. So
the inputs depend on a short frame alone, and the future is described by the same code as the past, run backwards.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, TICK
from ...home.frame import Frame
from ..occupancy_evidence import OccupancyEvidence

REACH = 4 * HOUR
MEASURES = 11  # for each sensor and direction in time
FREQUENCIES = (3, 7)  # those that say how much it is in use: in the last minutes, and in the last forty

_ALL = slice(None)
_REACH_TICKS = REACH // TICK
_MOST_EDGES = 12  # in a tick; more only means that the sensor flaps
_AGES = np.arange(_REACH_TICKS + 1)
_JUST_NOW = np.exp(-_AGES / 3).astype(np.float32)
_LENGTH = (np.log1p(_AGES) / np.log1p(_REACH_TICKS)).astype(np.float32)
_BUSY = (np.log1p(np.arange(_MOST_EDGES + 1)) / 2).astype(np.float32)
_ANGLES = np.outer(np.arange(0, DAY, TICK), [1, 2, 3]) * 2 * np.pi / DAY
_CLOCK = 1.5 * np.hstack([np.sin(_ANGLES), np.cos(_ANGLES)]).astype(np.float32)


class Scene(NamedTuple):
    """Instants that follow one another. Instant `i` is `frame.start + (first + i) * TICK`."""

    frame: Frame  # reaches `REACH` to either side, as far as that is known
    occupancy: OccupancyEvidence  # of the same ticks
    first: int
    beliefs: NDArray[np.float64]  # (instants, residents, CATEGORIES): those of the label-free model
    hindsight: bool

    @property
    def instants(self) -> NDArray[np.intp]:
        return np.arange(self.first, self.first + len(self.beliefs))

    @property
    def ticks(self) -> NDArray[np.intp]:
        """The row of the frame that ends at each instant; the frame's very start borrows the first."""
        return np.maximum(self.instants - 1, 0)


def context_features(scene: Scene, chosen: NDArray[np.intp] | slice = _ALL) -> NDArray[np.float32]:
    """(instants, inputs): each sensor's measures, NaN while it is not trusted, then the time of day and the beliefs."""
    frame, ticks = scene.frame, scene.ticks[chosen]
    seconds = np.rint(frame.held * TICK).astype(np.int32) * frame.trusted
    edges = np.minimum(frame.rises + frame.falls, _MOST_EDGES) * frame.trusted
    level = frame.level & frame.trusted
    first_edge, last_edge = _edge_times(frame)
    sides = [_looking_back(seconds, edges, level, TICK - last_edge, ticks)]
    if scene.hindsight:
        # Beyond the present, expect things to stay as they are.
        unseen = np.tile(level[-1], (max(scene.instants[-1] + _REACH_TICKS - len(frame), 0), 1))
        future = [
            (seconds, unseen * np.int32(TICK)),
            (edges, unseen * np.int32(0)),
            (level, unseen),
            (first_edge, unseen * 0.0),
        ]
        backwards = [np.concatenate(parts)[::-1] for parts in future]
        sides.append(_looking_back(*backwards, rows=len(backwards[0]) - 1 - scene.instants[chosen]))
    measures = np.stack([measure for side in sides for measure in side], axis=2, dtype=np.float32)
    measures[~frame.trusted[ticks]] = np.nan
    parts = (measures, _CLOCK[frame.time_of_day[ticks] // TICK], 2 * np.sqrt(scene.beliefs[chosen]))
    return np.hstack([part.reshape(len(ticks), math.prod(part.shape[1:])) for part in parts], dtype=np.float32)


def _edge_times(frame: Frame) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(ticks, sensors): the seconds into each tick of its first edge, and of its last."""
    first, last = np.full(frame.held.shape, float(TICK)), np.zeros(frame.held.shape)
    cells, seconds = (frame.edge_ticks, frame.edges.sensor), (frame.edges.time - frame.start) % TICK
    np.minimum.at(first, cells, seconds)
    np.maximum.at(last, cells, seconds)
    return first, last


def _looking_back(
    seconds: NDArray[np.int32],
    edges: NDArray[np.int32],
    level: NDArray[np.bool_],
    lag: NDArray[np.float64],
    rows: NDArray[np.intp],
) -> list[NDArray]:
    """`MEASURES` arrays of (rows, sensors), each from that row of the (ticks, sensors) arguments and those before.

    `lag` is the seconds from a tick's last edge to its end. It tells a door that was shut on the way out from one that
    was shut on the way in, though all happened within a tick.
    """
    active = (seconds > 0) | (edges > 0)

    def mean(values: NDArray, window: int) -> NDArray[np.floating]:
        total = np.zeros((window + len(values), values.shape[1]), np.int32)  # whole numbers keep the sums exact
        np.cumsum(values, axis=0, out=total[window:])
        return (total[rows + window] - total[rows]).astype(np.float32) / window

    lasted = np.minimum(_since(np.diff(active, axis=0, prepend=active[:1]), rows) + 1, _REACH_TICKS)
    silence, spell = lasted * ~active[rows], lasted * active[rows]
    unchanged = _since(edges > 0, rows)
    age = np.minimum(unchanged * TICK + np.take_along_axis(lag, np.maximum(rows[:, None] - unchanged, 0), 0), REACH)
    behind = np.where(age < REACH, age - age.min(axis=1, keepdims=True), REACH)  # the sensor that spoke last
    return [
        level[rows],
        seconds[rows] / np.float32(TICK),
        _BUSY[edges[rows]],
        _JUST_NOW[silence],
        1 - _LENGTH[silence],
        _LENGTH[spell],
        mean(seconds, 8) / TICK,
        np.sqrt(mean(active, 40)),
        np.sqrt(mean(np.minimum(edges, 4), 12) / 4),
        1 - np.log1p(age) / np.log1p(REACH),
        1 - np.log1p(behind) / np.log1p(REACH),
    ]


def _since(happened: NDArray[np.bool_], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """(rows, sensors): the ticks since it last happened, up to the reach. It is seldom, so only those ticks are read."""
    ticks, sensors = happened.shape
    marked = happened.T.copy()
    marked[:, 0] = True
    places = np.flatnonzero(marked)
    latest = np.where(happened.T.flat[places], places % ticks, -_REACH_TICKS).astype(np.int32)
    latest = latest.repeat(np.diff(places, append=marked.size)).reshape(sensors, ticks)
    return np.minimum(rows[:, None] - latest.T[rows], _REACH_TICKS)
