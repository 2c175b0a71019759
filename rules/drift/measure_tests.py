"""Decides which changes to tell of: one alert for one change, however many measures it moves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from ...home.alerts import Direction, MeasureName
from .mean_shift import SIGN, Shift
from .period import Reading
from .priors import AHEAD, BACKS, BASE, CORROBORATES, CRITERIA, FRESH, HIGHEST, SLOPE, STAYS
from .series import MeasureSeries

Key = TypeVar("Key")
# Whether an alert on a pattern has already told of a change in this series.
Accounted = Callable[[MeasureSeries, Shift], bool]


class Announcement(NamedTuple):
    series: MeasureSeries
    shift: Shift | None  # None when the habit is back to what is usual


class AlertBudget:
    """Shares one rate of false alerts among the measures being watched, and each one's share among its people."""

    def __init__(self, per_month: float, watched: Sequence[MeasureName]) -> None:
        """`watched` has a measure once for each resident, or household, of whom it is taken."""
        self._copies = Counter(watched)
        self._per_weight = per_month / (sum(CRITERIA[name].up + CRITERIA[name].down for name in self._copies) or 1)

    def threshold(self, name: MeasureName, direction: Direction) -> float:
        rate = self._per_weight * CRITERIA[name].weight(direction) / max(self._copies[name], 1)
        return min(BASE - SLOPE * math.log(rate), HIGHEST) if rate > 0 else math.inf


class MeasureTests:
    def __init__(self, per_month: float) -> None:
        self._per_month = per_month
        self.series: dict[tuple[MeasureName, str | None], MeasureSeries] = {}

    @property
    def told(self) -> list[tuple[date, date]]:
        """The first and last days behind each alert whose change has not gone back."""
        episodes = (series.episode for series in self.series.values())
        return [(episode.since, episode.noticed) for episode in episodes if episode and episode.told]

    def series_of(self, reading: Reading) -> MeasureSeries:
        key = reading.name, reading.resident
        if key not in self.series:
            self.series[key] = MeasureSeries(reading)
        return self.series[key]

    def judge(
        self, updated: Sequence[MeasureSeries], today: date, accounted: Accounted | None = None
    ) -> Iterator[Announcement]:
        """Looks at the series that have just been given a day."""
        # Recognition's shares are left out: they are the household's own days again, and need its word to count.
        watched = [series for series in self.series.values() if series.usual and not series.latest.inferred]
        budget = AlertBudget(self._per_month, [series.name for series in watched])
        for series in updated:
            episode = series.episode
            if episode and series.has_recovered():
                series.recover()
                if episode.told:
                    yield Announcement(series, None)
            elif episode and episode.remind_on and today >= episode.remind_on:
                episode.remind_on, episode.told = None, True
                yield Announcement(series, series.ongoing())
        for name in CRITERIA:
            candidates = [series for series in updated if series.name == name]
            for direction in SIGN:
                threshold = budget.threshold(name, direction)
                changed = {series: shift for series in candidates if (shift := series.shift(direction, threshold))}
                if changed:
                    yield from self._tell(changed, today, accounted)

    def leans(self, name: MeasureName, direction: Direction, since: date) -> bool:
        return any(series.leans(direction, since) for series in self.series.values() if series.name == name)

    def corroborate(self, name: MeasureName, direction: Direction, since: date, today: date) -> list[Announcement]:
        """Tells of a change in this measure on less evidence, since a pattern has shown that there is one."""
        unchanged = (series for series in self.series.values() if series.name == name and not series.episode)
        shifts = {series: series.shift(direction, CORROBORATES) for series in unchanged}
        changed = {series: shift for series, shift in shifts.items() if shift and shift.days[-1].date > since}
        return list(self._tell(changed, today, None)) if changed else []

    def _tell(
        self, changed: dict[MeasureSeries, Shift], today: date, accounted: Accounted | None
    ) -> Iterator[Announcement]:
        """The changes are of one measure, in one direction."""
        name = next(iter(changed)).name
        named, involved = whose(changed, [series for series in self.series.values() if series.name == name])
        for series in sorted(involved, key=lambda series: not series.told):  # an open alert accounts for the others
            if series.episode and series not in changed:
                continue  # its own change is known, and has gone no further
            shift = involved[series]
            is_known = self._accounted_for(series, shift.direction, today) or (accounted and accounted(series, shift))
            tell = series.told or (series in named and not is_known)
            series.begin(shift, told=tell)
            if tell:
                yield Announcement(series, shift)

    def _accounted_for(self, series: MeasureSeries, direction: Direction, today: date) -> bool:
        return any(
            cause.episode.told and today - cause.episode.noticed <= FRESH and _explains(cause, series, direction)
            for cause in self.series.values()
            if cause.episode
        )

    def followers(self, cause: MeasureSeries) -> list[MeasureSeries]:
        """Those whose changes were not told of because this one's was."""
        return [
            series
            for series in self.series.values()
            if series.episode and not series.episode.told and _explains(cause, series, series.episode.direction)
        ]


def _explains(cause: MeasureSeries, series: MeasureSeries, direction: Direction) -> bool:
    twin = cause.name == series.name and cause.episode is not None and cause.episode.direction == direction
    same_people = cause.resident == series.resident or None in (cause.resident, series.resident)
    return cause is not series and same_people and (twin or cause.name in series.criteria.follows)


class Attribution(NamedTuple):
    named: list[MeasureSeries]  # to be told of
    involved: dict[MeasureSeries, Shift]  # those, and the others that show the same change


def whose(changed: dict[MeasureSeries, Shift], candidates: Sequence[MeasureSeries]) -> Attribution:
    """`candidates` are all those of one measure, and `changed` those that have passed the test in one direction.

    A wrong name is worse than none, so in doubt the change is the household's.
    """
    if certain := [series for series in changed if series.resident and not series.latest.inferred]:
        return Attribution(certain, changed)
    strongest = max(changed.values(), key=lambda shift: shift.strength)
    moves = {series: move for series in candidates if (move := series.alongside(strongest))}
    shifts = moves | changed
    household = next((series for series in shifts if series.resident is None), None)
    # A share that grows while the whole stays put is recognition changing its mind, not a resident their habits.
    if not household or (household not in changed and shifts[household].strength < BACKS):
        return Attribution([], {})
    residents = [series for series in candidates if series.resident]
    known = moves.keys() >= set(residents)
    named = standing_out({series: moves[series].strength for series in residents if known}) or household
    return Attribution([named], {named: shifts[named], household: shifts[household]} | changed)


def standing_out(strengths: Mapping[Key, float]) -> Key | None:
    """The one resident who has moved far more than any other, if there is one."""
    if len(strengths) < 2:
        return None
    first, second, *_ = sorted(strengths, key=lambda key: -strengths[key])
    return first if strengths[second] < STAYS and strengths[first] - strengths[second] >= AHEAD else None
