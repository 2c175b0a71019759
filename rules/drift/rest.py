"""Finds a night's rest: the one stretch in which the signs of rest most outweigh the signs of being up.

Each tick scores for or against, and the best stretch is the maximum subarray (Bentley, Programming Pearls, 1984). It is
the likeliest path of an awake, asleep, awake model: a trip to the bathroom does not end the night, but breakfast does.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, TICK
from ...sensors.roles import Mask
from .stretch import Stretch

SHORTEST_REST = 2 * HOUR // TICK
# What a still minute says for rest, by the hour: little in the evening's armchair, most in the small hours.
HOURS, STILLNESS = (-6, -2, 6, 10, 18), (0.2, 1.0, 1.0, 0.4, 0.2)
# What a minute of activity says against it, in still minutes.
IN_BEDROOM, ON_THE_WAY, IN_DAY_ROOM = 3.0, 12.0, 30.0
OUT = 1.0
# In the small hours even a snack in the kitchen only breaks the night.
SMALL_HOURS, WEIGHT = (-1, 1, 4, 6), (1.0, 0.2, 0.2, 1.0)
# And what a minute with an empty bed says, while something stirs and while nothing does.
UP, ROLLED_OFF = 3.0, 0.15


def rest_from_stillness(night: Stretch) -> slice | None:
    """When the whole home was at rest."""
    roles = night.roles
    score = np.interp(night.hours, HOURS, STILLNESS)
    score[night.out] = -OUT
    score[night.stirred] = -IN_DAY_ROOM
    night_rooms = roles.bedroom | roles.bathroom | roles.hall
    quiet_elsewhere = ~night.active(roles.activity & ~night_rooms)
    score[night.stirred & quiet_elsewhere] = -IN_BEDROOM
    score[night.active(roles.bathroom | roles.hall) & quiet_elsewhere] = -ON_THE_WAY
    return _best_stretch(np.where(score < 0, score * np.interp(night.hours, SMALL_HOURS, WEIGHT), score))


def rest_from_lying(night: Stretch, lying: Mask) -> slice | None:
    """When someone was in bed. A mat that clears in a still home may only have been rolled off."""
    against = np.where(night.stirred | night.out, -UP, -ROLLED_OFF)
    return _best_stretch(np.where(lying, np.interp(night.hours, HOURS, STILLNESS), against))


def _best_stretch(score: NDArray[np.float64]) -> slice | None:
    total = np.concatenate([[0], score.cumsum()])
    end = int((total - np.minimum.accumulate(total)).argmax())
    start = int(total[: end + 1].argmin())
    return slice(start, end) if end - start >= SHORTEST_REST else None
