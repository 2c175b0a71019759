"""How long each sensor stays off and on, and at what hours its longer spells end: a proportional hazards model.

Arrays that begin (sensors, 2) hold "off" and then "on". Hours are those of UTC, since a change of the clocks moves a
habit by no more than the blur.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home

Array = NDArray[np.float64]

LASTING = 10 * MINUTE  # shorter spells are mostly flickers, which keep no hours
MEMORY = 0.99  # from one review to the next
FEWEST_SPELLS = 5  # that sensors of a kind must have shown before their habits are relied on
BORROWED_SPELLS = 2  # imagined, and as long as those of the other sensors of its kind
STRAY_SPELLS = 0.003  # imagined in every bin, so that no length is impossible
PRIOR_ENDINGS, PRIOR_SECONDS = 1 / 3, 200 * MINUTE  # imagined of lasting spells

_BOUNDS = 2 ** np.arange(0, 18.5, 0.5)  # seconds: spells are counted in bins that end here, the last at three days
_HOURS = np.arange(0, DAY, HOUR)


def _blur(distances: NDArray) -> Array:
    weights = np.exp(-0.5 * distances**2)
    return weights / weights.sum(axis=1, keepdims=True)


_OVER_BINS = _blur(np.subtract.outer(np.arange(len(_BOUNDS)), np.arange(len(_BOUNDS))))
_OVER_HOURS = _blur((np.subtract.outer(_HOURS, _HOURS) / HOUR + 12) % 24 - 12)


class Hazards(NamedTuple):
    by_age: Array  # (sensors, 2, bins): -log of the share of spells that reach the bin
    by_hour: Array  # (sensors, 2, hours): how much likelier than at other hours a lasting spell is to end
    steady: Array  # (sensors, 2): the rate at which lasting spells end, per second
    known: NDArray[np.bool_]  # (sensors,)

    def up_to(self, sensor: NDArray[np.intp], on: NDArray[np.intp], age: Array | float) -> Array:
        """-log of the share of such spells that last for `age` seconds."""
        place = np.clip(2 * np.log2(np.maximum(age, 0.5)) + 1, 0, len(_BOUNDS) - 1.001)
        below = place.astype(np.intp)
        low, high = self.by_age[sensor, on, below], self.by_age[sensor, on, below + 1]
        return low + (place - below) * (high - low)


class Spells:
    def __init__(self, home: Home) -> None:
        kinds = [(sensor.kind, sensor.object == "bed") for sensor in home.sensors.values()]
        self._kind = np.array([kinds.index(kind) for kind in kinds], np.intp)
        self._lengths = np.zeros((len(kinds), 2, len(_BOUNDS)))
        self._endings, self._seconds = np.zeros((2, len(kinds), 2, len(_HOURS)))  # of lasting spells

    def learn(self, sensor: NDArray[np.intp], on: NDArray[np.intp], start: Array, end: Array, loss: float) -> None:
        """Call once a review, with the spells whose two ends were heard, and the share of edges that go unheard."""
        weight = np.ones(len(sensor))
        if loss:  # a spell of unheard-of length is more likely three, with two edges lost between them
            weight /= 1 + loss**2 * np.exp(self.hazards().up_to(sensor, on, end - start))
        for tally in (self._lengths, self._endings, self._seconds):
            tally *= MEMORY
        bins = (2 * sensor + on) * len(_BOUNDS) + _BOUNDS[:-1].searchsorted(end - start)
        np.add.at(self._lengths.reshape(-1), bins, weight)  # which is far faster with one index than with three
        (lasting,) = (end - start > LASTING).nonzero()
        sensor, on, start, end, weight = sensor[lasting], on[lasting], start[lasting], end[lasting], weight[lasting]
        np.add.at(self._endings, (sensor, on, hour_of(end)), weight)
        seconds = _seconds_by_hour(end) - _seconds_by_hour(start + LASTING)
        np.add.at(self._seconds, (sensor, on), weight[:, None] * seconds)

    def hazards(self) -> Hazards:
        alike = self._kind[:, None] == self._kind
        own_counts = self._lengths.sum(axis=2, keepdims=True)
        typical = np.tensordot(alike, self._lengths / (own_counts + FEWEST_SPELLS), 1)
        typical /= typical.sum(axis=2, keepdims=True).clip(1e-9)
        lengths = (self._lengths + BORROWED_SPELLS * typical + STRAY_SPELLS) @ _OVER_BINS
        reaching = lengths[:, :, ::-1].cumsum(axis=2)[:, :, ::-1]

        steady = (self._endings.sum(axis=2) + PRIOR_ENDINGS) / (self._seconds.sum(axis=2) + PRIOR_SECONDS)
        expected = self._seconds @ _OVER_HOURS * steady[:, :, None]
        by_hour = (self._endings @ _OVER_HOURS + PRIOR_ENDINGS) / (expected + PRIOR_ENDINGS)
        known = (alike @ own_counts[:, :, 0]).min(axis=1) >= FEWEST_SPELLS
        return Hazards(np.log(reaching[:, :, :1] / reaching), by_hour, steady, known)


def hour_of(times: NDArray) -> NDArray[np.intp]:
    return (times % DAY // HOUR).astype(np.intp)


def _seconds_by_hour(times: Array) -> NDArray:
    """(times, hours): how many seconds of each hour of the day had passed by then, since 1970."""
    days, rest = np.divmod(times[:, None], DAY)
    return days * HOUR + np.clip(rest - _HOURS, 0, HOUR)
