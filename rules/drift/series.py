"""One measure of one resident, or of the household, from day to day."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import median

from ...home.alerts import Direction, MeasureName
from .mean_shift import SIGN, Baseline, DailyValue, Shift, ShiftTest, middle
from .period import Reading
from .priors import (
    BASELINE_DAYS,
    CRITERIA,
    FEWEST_BASELINE_DAYS,
    LEANS,
    PACE,
    RECOVERED,
    RECOVERY_DAYS,
    SLOW_DAYS,
    SUDDEN_DAYS,
)
from .seasons import WeeklyLevel, knows_seasons, seasonal_change, with_day


@dataclass
class DriftEpisode:
    """A change that has not gone back. While it lasts, the days before it remain what is usual."""

    direction: Direction
    usual: Baseline
    since: date
    level: Baseline  # what had been reached when it was last noticed
    noticed: date
    told: bool  # false if another alert accounted for it
    remind_on: date | None = None  # set when a caregiver said that it was expected

    def is_gone_from(self, days: Sequence[DailyValue]) -> bool:
        sign, usual = SIGN[self.direction], self.usual.centre
        remaining = sign * (middle([day.score for day in days]) - usual)
        return remaining <= RECOVERED * sign * (self.level.centre - usual)


class MeasureSeries:
    def __init__(self, reading: Reading) -> None:
        self.name: MeasureName = reading.name
        self.resident = reading.resident
        by_pace = self.name == "movement" and (reading.people > 1 or reading.inferred)
        self.criteria = (PACE if by_pace else CRITERIA[self.name]).among(reading.people)
        self.latest = reading
        self.episode: DriftEpisode | None = None
        self._days: list[DailyValue] = []
        self._reference: list[DailyValue] = []  # the first weeks, which a slow decline never drags along
        self._rolling: Baseline | None = None  # of the days before the last SUDDEN_DAYS
        self._earlier: Baseline | None = None  # of the days before the last SLOW_DAYS
        self._fixed: Baseline | None = None
        self.weeks: list[WeeklyLevel] = []

    @property
    def topic(self) -> str:
        return f"drift:{self.name}:{self.resident or ''}"

    @property
    def usual(self) -> Baseline | None:
        return self.episode.usual if self.episode else self._rolling

    @property
    def told(self) -> bool:
        return self.episode is not None and self.episode.told

    def remember(self) -> tuple[list[DailyValue], list[DailyValue], DriftEpisode | None]:
        """Copies of its days, its reference and its episode, from which all else follows."""
        return list(self._days), list(self._reference), self.episode and replace(self.episode)

    def recall(self, days: Sequence[DailyValue], reference: Sequence[DailyValue], episode: DriftEpisode | None) -> None:
        self._days, self._reference, self.episode = list(days), list(reference), episode and replace(episode)
        self._fixed = None
        self._refit()

    def add(self, day: date, reading: Reading, value: float, slack: float = 0) -> None:
        """`slack` is how far the value may be off for an innocent reason: the clocks have just changed."""
        self.latest = reading
        score = self.criteria.score(value if reading.steadied is None else reading.steadied)
        if self.usual:
            score -= min(max(score - self.usual.centre, min(slack, 0)), max(slack, 0))
        self._days = [*self._days[1 - BASELINE_DAYS - SLOW_DAYS :], DailyValue(day, value, score)]
        self.weeks = with_day(self.weeks, self._days[-1])
        if len(self._reference) < BASELINE_DAYS and not self.episode:
            self._reference.append(self._days[-1])
        self._refit()

    def amend(self, values: Mapping[date, float]) -> None:
        """Gives past days other values, and ends an episode that they no longer show."""
        changed = {
            day.date: self._revalued(day, values[day.date])
            for day in (*self._reference, *self._days)
            if day.date in values and values[day.date] != round(day.value, 2)
        }
        if not changed:
            return
        episode = self.episode
        days, reference = ([changed.get(day.date, day) for day in own] for own in (self._days, self._reference))
        during = [day for day in days if episode and day.date >= episode.since]
        is_disproved = episode and any(day.date in changed for day in during) and episode.is_gone_from(during)
        self.recall(days, reference, None if is_disproved else episode)

    def _revalued(self, day: DailyValue, value: float) -> DailyValue:
        """The score moves as the value does, so that it keeps its allowances, such as for a change of the clocks."""
        least = 1 if self.criteria.scale == "log" else -math.inf
        old, new = (self.criteria.score(max(each, least)) for each in (day.value, value))
        return DailyValue(day.date, value, day.score + new - old)

    def shift(self, direction: Direction, threshold: float) -> Shift | None:
        """The best evidence of a change, if it passes the threshold; during an episode, of a further one."""
        test, shortest, fortnight = ShiftTest(self.criteria, direction), self.criteria.days, self._days[-SLOW_DAYS:]
        if episode := self.episode:
            later = [day for day in fortnight if day.date > episode.noticed]
            return test.strongest(later, episode.level, shortest, threshold) if direction == episode.direction else None
        shifts = []
        if self._rolling:
            usual = self._in_season(self._rolling, self._days[: self._baseline_end], direction)
            shifts.append(test.strongest(self._days[self._baseline_end :], usual, shortest, threshold))
        if self._earlier:
            usual = self._in_season(self._earlier, self._days[:-SLOW_DAYS], direction)
            shifts.append(test.strongest(fortnight, usual, SUDDEN_DAYS + 1, threshold))
        if self._fixed and fortnight and fortnight[0].date > self._reference[-1].date:
            slow = test.strongest(
                fortnight, self._in_season(self._fixed, self._reference, direction), SLOW_DAYS, threshold
            )
            shifts.append(slow and slow._replace(slow=True))
        return max(filter(None, shifts), key=lambda shift: shift.strength, default=None)

    def leans(self, direction: Direction, since: date) -> bool:
        """Whether the days since then have gone this way, on too little evidence to tell of."""
        usual, scores = self.usual, [day.score for day in self._days if day.date >= since]
        if self.episode or not usual or not scores:
            return False
        return SIGN[direction] * (middle(scores) - usual.centre) >= LEANS * usual.spread

    def alongside(self, other: Shift) -> Shift | None:
        """How this series moved during another's shift, however little. None if too few of its days are known."""
        since = other.days[0].date
        before = [day for day in (self._reference if other.slow else self._days) if day.date < since]
        during = [day for day in self._days if day.date >= since]
        if len(before) < FEWEST_BASELINE_DAYS or len(during) < self.criteria.days:
            return None
        baseline = Baseline.of(before[-BASELINE_DAYS:], self.criteria)
        return ShiftTest(self.criteria, other.direction).over(during, baseline)._replace(slow=other.slow)

    def ongoing(self) -> Shift | None:
        """The episode's latest days, beside what was usual before it."""
        episode = self.episode
        return episode and Shift(0, episode.direction, self._days[-SUDDEN_DAYS:], episode.usual, slow=True)

    def begin(self, shift: Shift, told: bool) -> None:
        usual, since = (
            (self.episode.usual, self.episode.since) if self.episode else (shift.baseline, shift.days[0].date)
        )
        level = usual._replace(
            centre=median(day.score for day in shift.days), days=len(shift.days), typical=shift.typical
        )
        self.episode = DriftEpisode(shift.direction, usual, since, level, shift.days[-1].date, told)
        if not self._fixed:
            self._reference = [day for day in self._reference if day.date < since]

    def has_recovered(self) -> bool:
        episode, days = self.episode, self._days[-RECOVERY_DAYS:]
        if not episode or len(days) < RECOVERY_DAYS or days[0].date <= episode.noticed:
            return False
        return episode.is_gone_from(days)

    def recover(self) -> None:
        """Ends the episode, and leaves its days out of the baseline."""
        if self.episode:
            self.withdraw(self.episode.since, self._days[-RECOVERY_DAYS // 2].date)

    def withdraw(self, since: date, until: date = date.max) -> None:
        """Forgets days that should not have counted, and an episode that rested on them."""
        self._days = [day for day in self._days if not since <= day.date < until]
        self._reference = [day for day in self._reference if not since <= day.date < until]
        if self.episode and self.episode.noticed >= since:
            self.episode = None
        self._fixed = None
        self._refit()

    def accept(self) -> None:
        """Makes the episode's latest level the normal one."""
        if self.episode:
            self._days = [day for day in self._days[-SLOW_DAYS:] if day.date >= self.episode.since]
            self._reference, self.episode, self._fixed = list(self._days), None, None
            self._refit()

    def _in_season(self, baseline: Baseline, days: Sequence[DailyValue], direction: Direction) -> Baseline:
        """`days` end with those of the baseline. The season may excuse a change, but never makes one."""
        if not knows_seasons(self.weeks):
            return baseline
        start, sign, tested = days[-1 - baseline.days // 2].date, SIGN[direction], self._days[-SLOW_DAYS:]
        excused = max(sign * seasonal_change(self.weeks, start, day.date) for day in (tested[0], tested[-1]))
        return baseline._replace(centre=baseline.centre + sign * excused) if excused > 0 else baseline

    @property
    def _baseline_end(self) -> int:
        return max(len(self._days) - SUDDEN_DAYS, FEWEST_BASELINE_DAYS)

    def _refit(self) -> None:
        days, criteria = self._days, self.criteria
        before = days[: self._baseline_end][-BASELINE_DAYS:]
        self._rolling = Baseline.of(before, criteria) if len(days) >= FEWEST_BASELINE_DAYS else None
        self._earlier = Baseline.of(days[:-SLOW_DAYS], criteria) if len(days) >= 2 * SLOW_DAYS else None
        if not self._fixed and len(self._reference) == BASELINE_DAYS:
            self._fixed = Baseline.of(self._reference, self.criteria)
