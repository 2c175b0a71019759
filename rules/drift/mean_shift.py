"""Tests whether the latest days stand apart from a baseline, trying each day on which they may have begun to.

A window-limited generalised likelihood ratio test for a shift in the mean (Lai 1995), made robust: the baseline's
spread ignores its outliers, and no few days can carry the test however wild they are.
"""

from __future__ import annotations

import datetime
import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ...home.alerts import Direction
from .priors import CLIP, HEADROOM, USUAL_SHARE, WILD, Criteria

SIGN: dict[Direction, int] = {"up": 1, "down": -1}


class DailyValue(NamedTuple):
    date: datetime.date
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
    def of(cls, days: Sequence[DailyValue], criteria: Criteria) -> Baseline:
        """A winsorised mean and deviation, which unlike the median's do not collapse on small counts."""
        scores, values = sorted([day.score for day in days]), sorted([day.value for day in days])
        cut = int(len(days) * (1 - USUAL_SHARE) / 2 + 0.25)
        tamed = [scores[cut]] * cut + scores[cut : len(days) - cut] + [scores[-1 - cut]] * cut
        # Dividing makes up for the tails that were cut. A measure that has none would be given too much.
        deviation = min(_deviation(tamed) / USUAL_SHARE, _deviation(scores))
        centre, spread = fmean(tamed), math.hypot(deviation, criteria.least_spread)
        return cls(centre, spread, len(days), values[cut], middle(values), values[-1 - cut])


class Shift(NamedTuple):
    strength: float  # in standard errors
    direction: Direction
    days: Sequence[DailyValue]
    baseline: Baseline
    slow: bool = False

    @property
    def typical(self) -> float:
        return middle([day.value for day in self.days])


def middle(values: Sequence[float]) -> float:
    """A trimmed mean: the median of small counts, or of a measure that is often nothing, moves only in jumps."""
    cut = (len(values) + 1) // 5
    kept = sorted(values)[cut : len(values) - cut]
    return sum(kept) / len(kept)


def _deviation(scores: Sequence[float]) -> float:
    return math.dist(scores, [fmean(scores)] * len(scores)) / math.sqrt(max(len(scores) - 1, 1))


class ShiftTest(NamedTuple):
    """For one measure, in one direction."""

    criteria: Criteria
    direction: Direction

    def over(self, days: Sequence[DailyValue], baseline: Baseline) -> Shift:
        """Over all of `days`, at least `criteria.days` of them. The strength is negative if they went the other way."""
        return Shift(self._strength(self._sizes(days, baseline), baseline), self.direction, days, baseline)

    def strongest(
        self, recent: Sequence[DailyValue], baseline: Baseline, shortest: int, threshold: float
    ) -> Shift | None:
        """Among the runs of at least `shortest` days that end `recent`, pass the threshold, and matter."""
        sign, best = SIGN[self.direction], None
        if len(recent) < shortest or sign * (recent[-1].score - baseline.centre) <= 0:
            return None
        sizes = self._sizes(recent, baseline)
        if self._cap(sizes) < threshold * self._error(len(sizes), baseline):  # as on most days: no run can pass
            return None
        for length in range(shortest, len(recent) + 1):
            alike = self._without_wild(sizes[-length:])
            strength = self._strength(alike, baseline) if len(alike) >= self.criteria.days else 0
            if strength >= (best.strength if best else threshold):
                shift = Shift(strength, self.direction, recent[-length:], baseline)
                usual, now = baseline.typical, shift.typical
                if sign * (now - usual) > 0 and self.criteria.matters(usual, now):
                    best = shift
        return best

    def _sizes(self, days: Sequence[DailyValue], baseline: Baseline) -> list[float]:
        """How far each day went in this direction, in spreads."""
        centre, scale = baseline.centre, SIGN[self.direction] / baseline.spread
        return [size if (size := (day.score - centre) * scale) > -CLIP else -CLIP for day in days]

    def _without_wild(self, sizes: Sequence[float]) -> Sequence[float]:
        """Else two wild days and two that were a little off by chance would pass for four."""
        needed = sorted(sizes)[-self.criteria.days]
        return sizes if needed >= CLIP else [size for size in sizes if size <= needed + WILD]

    def _strength(self, sizes: Sequence[float], baseline: Baseline) -> float:
        cap = self._cap(sizes)
        return fmean([min(size, cap) for size in sizes]) / self._error(len(sizes), baseline)

    def _cap(self, sizes: Sequence[float]) -> float:
        return min(sorted(sizes)[-self.criteria.days] + HEADROOM, CLIP)

    def _error(self, days: int, baseline: Baseline) -> float:
        return math.sqrt(1 / days + 1 / baseline.days + self.criteria.wander**2)
