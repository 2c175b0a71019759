"""A run of low likelihood marks an activity that the model does not know.

Surprise is counted beyond what the model itself expects, or every busy kitchen would be news; and a run must stand out
from this home's own worst runs, or every flapping sensor would be.

A new pastime may be made of minutes that are each ordinary, and a Markov chain has no eye for how many there are. So a
run is also novel when somebody is on their feet in a room for far more of it than this home has known there.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .activity_states import StateSpace
from .channels import Cue
from .history import Steps
from .noisy_or import NoisyOr

RUN_TICKS = 20
MOST_NATS = 4  # of one tick, so that one odd minute makes no run
FIRST_WORST_RUN, LEAST_WORST_RUN = 0.7, 0.3  # nats a tick
STANDS_OUT = 2
MEMORY_REVIEWS = 10

AFOOT_TICKS = 30
LEAST_AFOOT = 0.7  # a share of those ticks
BEATS_RECORD = 1.4
GETTING_TO_KNOW = 10  # reviews, during which every record counts in full and none is news
CATCHES_UP, FADES = 0.3, 0.99  # a record at each later review, so that the first few occasions are all novel


class NoveltyDetector:
    def __init__(self) -> None:
        self._worst_run = FIRST_WORST_RUN  # of a usual half day
        self._most_afoot, self._reviews = np.zeros(1), 0  # for each room

    def ticks(self, surprise: NDArray[np.float64], afoot: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """From (ticks,) and (ticks, rooms)."""
        novel = _sustained(surprise, RUN_TICKS, STANDS_OUT * self._worst_run)
        if self._reviews >= GETTING_TO_KNOW:
            limits = np.maximum(BEATS_RECORD * self._most_afoot, LEAST_AFOOT)
            for room in np.flatnonzero(_highest_mean(afoot, AFOOT_TICKS) > limits):
                novel |= _sustained(afoot[:, room], AFOOT_TICKS, limits[room])
        return novel

    def learn(self, surprise: NDArray[np.float64], afoot: NDArray[np.bool_]) -> None:
        if surprise.any():
            worst = max(float(_highest_mean(surprise, RUN_TICKS)), LEAST_WORST_RUN)
            self._worst_run += (worst - self._worst_run) / MEMORY_REVIEWS
            gain = _highest_mean(afoot, AFOOT_TICKS) - self._most_afoot
            gain *= CATCHES_UP if self._reviews >= GETTING_TO_KNOW else 1
            self._most_afoot = np.where(gain > 0, self._most_afoot + gain, FADES * self._most_afoot)
            self._reviews += 1


def misfit(space: StateSpace, emissions: NoisyOr, steps: Steps, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(2, ticks), from the beliefs (steps, residents, states): surprise in nats, and the surplus of movement."""
    chance = emissions.expected(beliefs).astype(np.float32)
    surplus = steps.cues.yes - chance * steps.cues.asked
    surprise = (-np.vecdot(surplus, np.log(chance)) / steps.lengths).clip(0, MOST_NATS)
    movement = surplus @ np.tile(space.is_motion, len(Cue)).astype(np.float32) / steps.lengths
    return np.stack([surprise, movement]).repeat(steps.lengths, axis=1)


def _sustained(values: NDArray, ticks: int, mean: float) -> NDArray[np.bool_]:
    """The ticks in any window of `ticks` whose values exceed `mean` on average, without the lower ones at the ends."""
    window = np.ones(ticks)
    exceeds = np.convolve(values, window) > mean * ticks
    if not exceeds.any():
        return np.zeros(len(values), bool)
    inside = np.convolve(exceeds, window, "valid") > 0
    high_nearby = np.convolve(inside & (values > mean), window) > 0
    return inside & high_nearby[: len(values)] & high_nearby[ticks - 1 :]


def _highest_mean(values: NDArray, ticks: int) -> NDArray[np.float64]:
    """Over any so many ticks in a row, for each column."""
    so_far = values.cumsum(axis=0, dtype=np.float64)
    return np.concatenate([so_far[:ticks], so_far[ticks:] - so_far[:-ticks]]).max(axis=0) / ticks
