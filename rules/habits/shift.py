"""Tests whether the latest days stand apart from a baseline, trying each day on which they may have begun to.

A window-limited generalised likelihood ratio test for a shift in the mean (Lai 1995), made robust: the baseline's
spread ignores its outliers, and no few days can carry the test however wild they are.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ...home.alerts import Direction
from .concerns import Concern

CLIP = 3.0  # spreads: the most that one day can say
HEADROOM = 0.5  # spreads: how far the wildest days may count beyond the last one that the change needs
WANDER = 0.45  # spreads: how far a week's mean strays in a home where nothing is wrong
USUAL_SHARE = 0.8  # of the baseline's days lie in its usual range
SIGN: dict[Direction, int] = {"up": 1, "down": -1}


class Day(NamedTuple):
    date: date
    value: float  # as people read it
    score: float  # as it is tested


class Baseline(NamedTuple):
    centre: float  # of the scores
    spread: float
    days: int
    low: float  # of the values
    typical: float
    high: float

    @classmethod
    def of(cls, days: Sequence[Day], concern: Concern) -> Baseline:
        """A winsorised mean and deviation, which unlike the median's do not collapse on small counts."""
        scores, values = sorted(day.score for day in days), sorted(day.value for day in days)
        cut = int(len(days) * (1 - USUAL_SHARE) / 2 + 0.25)
        scores = [scores[cut]] * cut + scores[cut : len(days) - cut] + [scores[-1 - cut]] * cut
        centre = sum(scores) / len(days)
        deviation = math.dist(scores, [centre] * len(days)) / math.sqrt(max(len(days) - 1, 1)) / USUAL_SHARE
        spread = math.hypot(deviation, concern.least_spread)
        return cls(centre, spread, len(days), values[cut], _middle(values), values[-1 - cut])


class Shift(NamedTuple):
    strength: float  # in standard errors
    direction: Direction
    days: Sequence[Day]
    baseline: Baseline
    slow: bool = False

    @property
    def typical(self) -> float:
        return _middle([day.value for day in self.days])


def _middle(values: Sequence[float]) -> float:
    """A trimmed mean: the median of small counts, or of a measure that is often nothing, moves only in jumps."""
    cut = (len(values) + 1) // 5
    kept = sorted(values)[cut : len(values) - cut]
    return sum(kept) / len(kept)


def strongest_shift(
    recent: Sequence[Day], baseline: Baseline, concern: Concern, direction: Direction, shortest: int
) -> Shift | None:
    """Among the runs of at least `shortest` days that end `recent`, and whose change matters."""
    sign, best = SIGN[direction], None
    latest_first = [max(min(sign * (day.score - baseline.centre) / baseline.spread, CLIP), -CLIP) for day in recent][
        ::-1
    ]
    if not latest_first or latest_first[0] <= 0:
        return None
    for length in range(shortest, len(recent) + 1):
        run = sorted(latest_first[:length], reverse=True)
        cap = run[concern.days - 1] + HEADROOM
        mean = sum(min(score, cap) for score in run) / length
        strength = mean / math.sqrt(1 / length + 1 / baseline.days + WANDER**2)
        if strength > (best.strength if best else 0):
            shift = Shift(strength, direction, recent[-length:], baseline)
            if sign * (shift.typical - baseline.typical) > 0 and concern.matters(baseline.typical, shift.typical):
                best = shift
    return best
