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
from ...home.stopwatch import carry_on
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
    trusted = frame.trusted.T  # here each sensor has a row, as in memory
    seconds = np.rint(frame.held.T * TICK).astype(np.int16) * trusted
    edges = np.minimum(frame.rises + frame.falls, _MOST_EDGES).T.astype(np.int16) * trusted
    level = frame.level.T & trusted
    into_tick = (frame.edges.time - frame.start) % TICK
    sides = [_looking_back(seconds, edges, level, _least(frame, TICK - into_tick), ticks)]
    if scene.hindsight:
        # Beyond the present, expect things to stay as they are.
        unseen = np.tile(level[:, -1:], max(scene.instants[-1] + _REACH_TICKS - len(frame), 0))
        future = [
            (seconds, unseen * np.int16(TICK)),
            (edges, unseen * np.int16(0)),
            (level, unseen),
            (_least(frame, into_tick), unseen * 0.0),
        ]
        backwards = [np.hstack([later[:, ::-1], known[:, ::-1]]) for known, later in future]
        sides.append(_looking_back(*backwards, ticks=backwards[0].shape[1] - 1 - scene.instants[chosen]))
    measures = np.stack([measure for side in sides for measure in side], axis=1, dtype=np.float32)
    sensor, instant = np.nonzero(~trusted.take(ticks, axis=1))
    measures[sensor, :, instant] = np.nan
    clock, beliefs = _CLOCK[frame.time_of_day[ticks] // TICK].T, np.moveaxis(2 * np.sqrt(scene.beliefs[chosen]), 0, -1)
    parts = [part.reshape(math.prod(part.shape[:-1]), len(ticks)) for part in (measures, clock, beliefs)]
    return np.vstack(parts, dtype=np.float32).T  # each input lies together, since only some are used


def _least(frame: Frame, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """(sensors, ticks): of the `seconds`, one for each edge, the least in each tick."""
    table = np.full(frame.held.T.shape, float(TICK))
    np.minimum.at(table.ravel(), frame.edges.sensor * len(frame) + frame.edge_ticks, seconds)
    return table


def _looking_back(
    seconds: NDArray[np.int16],
    edges: NDArray[np.int16],
    level: NDArray[np.bool_],
    lag: NDArray[np.float64],
    ticks: NDArray[np.intp],
) -> list[NDArray]:
    """`MEASURES` arrays, each of these `ticks` of the (sensors, ticks) arguments and from those before.

    `lag` is the seconds from a tick's last edge to its end. It tells a door that was shut on the way out from one that
    was shut on the way in, though all happened within a tick.
    """

    def mean(values: NDArray, window: int) -> NDArray[np.floating]:
        total = np.zeros((len(values), window + values.shape[1]), np.int32)  # whole numbers keep the sums exact
        np.cumsum(values, axis=1, out=total[:, window:])
        return (total.take(ticks + window, axis=1) - total.take(ticks, axis=1)).astype(np.float32) / window

    active = (seconds > 0) | (edges > 0)
    is_active = active.take(ticks, axis=1)
    lasted = np.minimum(_since(np.diff(active, prepend=active[:, :1]), ticks) + 1, _REACH_TICKS)
    silence, unchanged = lasted * ~is_active, _since(edges > 0, ticks)
    last_edge = np.maximum(ticks - unchanged, 0) + lag.shape[1] * np.arange(len(lag))[:, None]
    age = np.minimum(unchanged * TICK + lag.take(last_edge), REACH)
    behind = np.where(age < REACH, age - age.min(axis=0), REACH)  # the sensor that spoke last
    return [
        level.take(ticks, axis=1),
        seconds.take(ticks, axis=1) / np.float32(TICK),
        _BUSY.take(edges.take(ticks, axis=1)),
        _JUST_NOW.take(silence),
        1 - _LENGTH.take(silence),
        _LENGTH.take(lasted * is_active),
        mean(seconds, 8) / TICK,
        np.sqrt(mean(active, 40)),
        np.sqrt(mean(np.minimum(edges, 4), 12) / 4),
        1 - np.log1p(age) / np.log1p(REACH),
        1 - np.log1p(behind) / np.log1p(REACH),
    ]


def _since(happened: NDArray[np.bool_], ticks: NDArray[np.intp]) -> NDArray[np.intp]:
    """At each of `ticks`, how many have passed since it last happened, up to the reach. It seldom does."""
    numbers = np.broadcast_to(np.arange(happened.shape[1], dtype=np.int32), happened.shape)
    latest = carry_on(numbers.T, happened.T, -_REACH_TICKS).T
    return np.minimum(ticks - latest.take(ticks, axis=1), _REACH_TICKS)
