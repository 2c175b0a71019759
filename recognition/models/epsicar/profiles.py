"""What epSICAR (Gu and others 2009) learns of one resident's activities, from labels of the main activity alone.

A step is a row of items. An instance is a run of steps with one label, and holds every item that any of them does.
Emerging patterns are mined from the instances, and the relevance of each item to each activity from the steps.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ....home.pattern_mining import LONGEST
from ...hmm.transitions import Array
from ..caep import Caep, choose_growth
from ..folds import dealt

NONE = -1  # no activity, which is also the row of `follows` for a start
NEVER = 1 << 30  # the wait for an item that is not met
PATTERN_WEIGHT, TRANSITION_WEIGHT = 0.2, 0.2  # beside 1 for coverage
FOLDS = 3
MOST_INSTANCES = 2_000  # only the last are mined, which bounds the time
TEMPER = 0.2  # the items of a step overlap, so at full weight the same evidence counts several times
PRIOR_STEPS = 5  # an activity is taken to have had this many more steps, like those of all activities together


@dataclass(frozen=True)
class Profiles:
    """Activities are numbered by their place in `labels`."""

    labels: NDArray[np.intp]  # (activities,)
    lengths: NDArray[np.intp]  # (activities,): the mean, in steps
    follows: Array  # (activities + 1, activities): the chance of each after each; the last row is for a start
    patterns: NDArray[np.intp]  # (activities, patterns, longest): items
    strengths: Array  # (activities, patterns): over the activity's usual score; zero pads the shorter lists
    weights: Array  # (items, activities): the log odds of an item in a step
    bias: Array  # (activities,)

    def relevance(self, steps: NDArray[np.bool_]) -> Array:
        """(steps, activities): each activity's share in explaining the items of a step."""
        return softmax(TEMPER * (steps @ self.weights + self.bias), axis=1)

    def window(self, one: NDArray[np.intp], other: NDArray[np.intp]) -> NDArray[np.intp]:
        """The summed mean lengths of pairs of activities. Paired with itself, an activity counts once."""
        return self.lengths[one] + self.lengths[other] * (one != other)

    def pattern_scores(self, waits: NDArray[np.intp], activities: NDArray[np.intp], lengths: NDArray[np.intp]) -> Array:
        """From 0 to 1, for each of `activities` in a window of its length, given each item's wait from their start."""
        held = waits[self.patterns].max(axis=2)[activities] < lengths[:, None]
        return np.minimum((held * self.strengths[activities]).sum(axis=-1), 1)

    @staticmethod
    def total(coverage: Array, patterns: Array, transition: Array) -> Array:
        return coverage + PATTERN_WEIGHT * patterns + TRANSITION_WEIGHT * transition


def learn_profiles(
    steps: NDArray[np.bool_], labels: NDArray[np.intp], joined: NDArray[np.bool_], seed: int
) -> Profiles:
    """`steps` is (steps, items), all labelled. `joined` says of each whether it comes straight after the one before."""
    names, activity = np.unique(labels, return_inverse=True)
    starts = np.flatnonzero(~joined | (np.diff(activity, prepend=NONE) != 0))
    kinds, sizes = activity[starts], np.diff(starts, append=len(steps))
    totals = np.bincount(activity)
    lengths = np.ceil(totals / np.bincount(kinds)).astype(np.intp)

    follows = np.full((len(names) + 1, len(names)), 1 / len(names))
    np.add.at(follows, (np.where(joined[starts], activity[starts - 1], NONE), kinds), 1)
    np.add.at(follows, (kinds, kinds), (sizes - 1) // lengths[kinds])  # a long instance takes several windows

    seen = np.array([steps[activity == kind].sum(axis=0) for kind in range(len(names))])
    anywhere = (seen.sum(axis=0) + 1) / (len(steps) + 2)
    chance = (seen + PRIOR_STEPS * anywhere) / (totals[:, None] + PRIOR_STEPS)
    instances = np.logical_or.reduceat(steps, starts)
    return Profiles(
        names,
        lengths,
        follows / follows.sum(axis=1, keepdims=True),
        *_mine(instances[-MOST_INSTANCES:], kinds[-MOST_INSTANCES:], len(names), seed),
        weights=np.log(chance / (1 - chance)).T,
        bias=np.log1p(-chance).sum(axis=1) + np.log(totals),
    )


def _mine(
    instances: NDArray[np.bool_], kinds: NDArray[np.intp], activities: int, seed: int
) -> tuple[NDArray[np.intp], Array]:
    """The `patterns` and `strengths` of `Profiles`."""
    growth = choose_growth(instances, kinds, dealt(kinds, FOLDS, seed)) if np.ptp(kinds) else np.inf
    model = Caep(growth).fit(instances, kinds)
    most = max(len(found.items) for found in model.patterns)
    patterns, strengths = np.zeros((activities, most, LONGEST), np.intp), np.zeros((activities, most))
    for kind, found, usual in zip(model.classes_, model.patterns, model.usual, strict=True):
        patterns[kind, : len(found.items)], strengths[kind, : len(found.items)] = found.items, found.strength / usual
    return patterns, strengths
