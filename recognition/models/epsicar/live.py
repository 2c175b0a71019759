"""epSICAR's scores with no look-ahead. The paper waits for a whole window, which for sleep is hours.

Each rival of the current activity has a boundary where their running difference in relevance peaked, as in Page's
cumulative sum. It is scored on the steps since, by what it has gained in place of coverage, and may then take over.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...hmm.transitions import Array
from .profiles import NEVER, NONE, Profiles

TAKEOVER = 0.5  # above what patterns and a transition can score, so the steps must have a say


class Watch(NamedTuple):
    current: int
    gains: Array  # (activities,): the relevance that each has gained on `current` since its boundary
    since: NDArray[np.intp]  # (activities,): the steps since then
    ages: NDArray[np.intp]  # (items,): the steps since each was met


def follow(profiles: Profiles, steps: NDArray[np.bool_], watch: Watch | None) -> tuple[NDArray[np.intp], Watch]:
    """The main activity at each of the (steps, items), and the `watch` to pass with those that follow."""
    level = np.zeros(len(profiles.labels)), np.zeros_like(profiles.labels)
    current, gains, since, ages = watch or Watch(NONE, *level, np.full(steps.shape[1], NEVER))
    main = np.empty(len(steps), np.intp)
    for number, (items, relevance) in enumerate(zip(steps, profiles.relevance(steps), strict=True)):
        ages = np.where(items, 0, ages + 1)
        gains = np.maximum(gains + relevance - (0 if current == NONE else relevance[current]), 0)
        since = np.where(gains > 0, since + 1, 0)
        if len(rivals := np.flatnonzero(gains)):
            patterns = profiles.pattern_scores(ages, rivals, np.minimum(since, profiles.lengths)[rivals])
            scores = profiles.total(gains[rivals], patterns, profiles.follows[current, rivals])
            if current == NONE or scores.max() > TAKEOVER:
                current, (gains, since) = int(rivals[scores.argmax()]), level
        main[number] = current
    return main, Watch(current, gains, since, ages)
