"""Decides which emerged pattern is a change of habit, and whose, and follows it until it has gone back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from ....home.alerts import Direction, MeasureName, PatternPhase
from ....home.clock import HOUR
from ....home.config import Home
from ....home.day_parts import NIGHT
from ....home.measures import MEASURES
from ....home.roles import SensorRoles
from .. import priors
from ..mean_shift import SIGN
from ..measure_tests import standing_out
from .counts import VISITORS, DayCounts, Occurrence
from .search import ALL_DAY, BANDS, EmergedPattern, Pattern, SupportTable, score

KEPT_DAYS = priors.BASELINE_DAYS + max(priors.WINDOWS)


@dataclass
class PatternChange:
    """It is part of the stored form."""

    key: str  # it stays the same when a room or a sensor is renamed
    pattern: Pattern
    direction: Direction
    resident: str | None
    sensors: list[str]
    before: dict[date, int]  # its support on the usual days
    after: dict[date, int]  # and on those that showed the change
    told: bool = False  # else a measure's alert accounted for it, or visitors did
    remind_on: date | None = None  # set when a caregiver said that it was expected
    accepted: bool = False  # as the new normal; it is kept while its first days are

    @property
    def topic(self) -> str:
        return f"drift:{self.key}:{self.resident or ''}"

    @property
    def since(self) -> date:
        return min(self.after)

    @property
    def noticed(self) -> date:
        return max(self.after)

    @property
    def stands(self) -> bool:
        """It has been told of, and not answered."""
        return self.told and not (self.remind_on or self.accepted)

    def concerns(self, resident: str | None) -> bool:
        return self.resident == resident or None in (self.resident, resident)

    def remains_in(self, support: Sequence[int]) -> bool:
        usual, level = score(list(self.before.values())), score(list(self.after.values()))
        return (score(support) - usual) / (level - usual) > priors.RECOVERED


class PatternUpdate(NamedTuple):
    change: PatternChange
    phase: PatternPhase
    lately: dict[date, int]  # the last week's support, since the change


class PatternChanges:
    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, SensorRoles(home)
        self.days: list[DayCounts] = []
        self.changes: list[PatternChange] = []

    def add(self, day: DayCounts) -> Iterator[PatternUpdate]:
        """Takes in an ordinary day, and says what has become of each change."""
        self.days = [*self.days[1 - KEPT_DAYS :], day]
        self.changes = [each for each in self.changes if not each.accepted or each.noticed >= self.days[0].day]
        followed = [change for change in self.changes if not change.accepted]
        if not followed:
            return
        table = SupportTable(self.days)
        for change in followed:
            seen = [each.day for each in self.days if each.working.keys() >= set(change.sensors)]
            daily = table.daily(change.pattern) if day.day in seen else {}
            week = sorted(each for each in daily if each >= change.since)[-priors.RECOVERY_DAYS :]
            lately = {each: daily[each] for each in week}
            if (day.day - max(seen, default=date.min)).days >= priors.GIVEN_UP_AFTER:
                self.changes.remove(change)
                yield PatternUpdate(change, "withdrawn", {})
            elif (
                len(week) == priors.RECOVERY_DAYS
                and week[0] > change.noticed
                and not change.remains_in([*lately.values()])
            ):
                self.changes.remove(change)
                self.days = [each for each in self.days if not change.since <= each.day < week[len(week) // 2]]
                yield PatternUpdate(change, "over", lately)
            elif lately:
                yield PatternUpdate(change, "after", lately)

    def find(self, clocks_changed: bool, told: Sequence[tuple[date, date]]) -> PatternChange | None:
        """The best new change, if any. `told` has the first and last days behind each alert that a measure gave."""
        if len(self.days) < priors.FEWEST_USUAL_DAYS + min(priors.WINDOWS):
            return None
        table, budget = SupportTable(self.days), self._home.alerts.drift_alerts_per_month * priors.PATTERNS_SHARE
        # For a while people keep to the old clock, which empties one band of hours and fills the next.
        emerged = table.mine(budget, by_the_clock=not clocks_changed)
        for each in sorted(emerged, key=self._precedence):
            change = self._change(table, each)
            if not change or self._is_known(table, change):
                continue
            pills = self._is_pills(change.pattern)
            if not pills and (callers := _callers(table, each)):
                change = self._change(table, callers)
                if not change or self._is_known(table, change):
                    continue
            else:
                change.told = pills or not any(_showed(table, change, *days) for days in told)
            return change
        return None

    def accept(self, first: date, last: date, topic: str | None) -> None:
        """The change behind an alert is the new normal, and so is whatever else has begun on its days."""
        if all(change.topic != topic for change in self.changes):  # as the measure does, start again from the change
            self.days = [day for day in self.days if day.day >= first]
        for change in self.changes:
            change.accepted |= change.topic == topic or (not change.told and change.since - last <= priors.FRESH)

    def disown(self, sensor: str, since: date) -> list[PatternChange]:
        """Leaves a faulty sensor out of the days since then. Drops and returns the changes that rested on it."""
        for number, day in enumerate(self.days):
            if day.day >= since:
                self.days[number] = replace(
                    day, working={key: room for key, room in day.working.items() if key != sensor}
                )
        void = [change for change in self.changes if sensor in change.sensors and change.noticed >= since]
        self.changes = [change for change in self.changes if change not in void]
        return void

    def telling_measures(self, change: PatternChange) -> list[tuple[MeasureName, Direction]]:
        """Those that would tell of this very change, if they have moved too."""
        roles, (what, (start, length)), same = self._roles, change.pattern, change.direction
        opposite, middle = "down" if same == "up" else "up", (start + length / 2) % 24
        at_night = length < 24 and _is_night(middle)
        sensors = set(change.sensors) if what.manner != "walk" else self._in_room(what.name)
        resting = what.kind == "mat" or what.name == "sleeping"
        if resting:
            same, opposite = opposite, same
        likely: dict[tuple[MeasureName, Direction], bool] = {
            ("medication_time", "up"): sensors <= roles.pillboxes and length < 24,
            ("night_bathroom", same): at_night and not sensors <= roles.kitchen | roles.living | roles.exits,
            ("wake_time", opposite): length < 24 and 4 <= middle <= 11,
            ("bed_time", same): length < 24 and not 3 <= middle < 19,
            ("kitchen_use", same): not at_night and (sensors <= roles.kitchen or what.name == "cooking"),
            ("day_bathroom", same): not at_night and sensors <= roles.bathroom,
        }
        return [measure for measure, holds in likely.items() if holds]

    def accounts_for(self, change: PatternChange, name: MeasureName, direction: Direction) -> bool:
        """Whether a change in this measure may be no more than that of the pattern."""
        if change.pattern.what == VISITORS:
            return not MEASURES[name].nightly and name != "medication_time"
        if not change.told:
            return False
        telling = self.telling_measures(change)
        if (name, direction) in telling or name in ("movement", "routine", "day_rest"):
            return True
        if name in ("sleep_duration", "night_up"):
            return any(MEASURES[other].nightly for other, _ in telling) or any(
                map(_is_night, _hours(change.pattern.band))
            )
        return not MEASURES[name].nightly and set(change.sensors) <= self._roles.behind(name, change.resident)

    def _change(self, table: SupportTable, emerged: EmergedPattern) -> PatternChange | None:
        """None if it is recognition changing its mind."""
        pattern, direction, window, _ = emerged
        what, band = pattern
        whole = Pattern(what._replace(resident=None), band)
        if what.kind == "activity" and table.strongest_of_sensors(band, window) < priors.BACKS_A_PATTERN:
            return None
        if what.resident and table.strength(whole, direction, window) < priors.BACKS_A_NAME:
            return None
        sensors = table.sensors(what)
        resident = self._owner(what)
        if not resident:
            shares = {key: Pattern(what._replace(resident=key), band) for key in self._home.residents}
            resident = standing_out({key: table.strength(own, direction, window) for key, own in shares.items()})
            if what.resident not in (None, resident):
                return None
            pattern = shares[resident] if resident else whole
        elif what.resident:
            return None
        daily, first = table.daily(pattern), self.days[-window].day
        before = {day: support for day, support in daily.items() if day < first}
        usual, sign = score(list(before.values())), SIGN[direction]
        moved = {day: sign * (score([support]) - usual) for day, support in daily.items() if day >= first}
        typical = sum(moved.values()) / len(moved)
        since = next(day for day, size in moved.items() if size >= priors.RECOVERED * typical)
        before = dict([(day, support) for day, support in daily.items() if day < since][-priors.BASELINE_DAYS :])
        after = {day: support for day, support in daily.items() if day >= since}
        key = "-".join(str(part) for part in ("pattern", *what[:4], *band, direction) if part != "")
        return PatternChange(key, pattern, direction, resident, sensors, before, after)

    def _owner(self, what: Occurrence) -> str | None:
        """Someone who lives alone, or whose own bed or pillbox it is."""
        roles = self._roles
        if len(roles.owned) == 1:
            return next(iter(roles.owned))
        personal = what.kind in ("object", "mat") and what.name in roles.beds | roles.pillboxes
        return next((key for key, own in roles.owned.items() if personal and what.name in own), None)

    def _precedence(self, emerged: EmergedPattern) -> tuple[bool, bool, float]:
        """The pillbox first, and activities last: what the sensors show is surer than what is made of it."""
        return not self._is_pills(emerged.pattern), emerged.pattern.what.kind == "activity", -emerged.margin

    def _is_known(self, table: SupportTable, change: PatternChange) -> bool:
        def is_part_of(known: PatternChange) -> bool:
            if self._is_pills(change.pattern) and change.pattern != known.pattern:
                return False
            if known.pattern.what == VISITORS and not _overlap(change.pattern.band, known.pattern.band):
                return False
            alike = change.pattern.what[:2] == known.pattern.what[:2] and change.direction == known.direction
            adjoins = alike and bool(_hours(change.pattern.band) & _hours(known.pattern.band))
            showed = adjoins or _showed(table, change, known.since, known.noticed)
            return showed and known.concerns(change.resident)

        return any(map(is_part_of, self.changes))

    def _is_pills(self, pattern: Pattern) -> bool:
        """How often a pillbox is opened in a day is told whatever else has changed with it."""
        return pattern.what.kind == "object" and pattern.what.name in self._roles.pillboxes and pattern.band == ALL_DAY

    def _in_room(self, room: str) -> set[str]:
        return {key for key in self._roles.activity - self._roles.exits if self._home.sensors[key].room == room}


def _callers(table: SupportTable, emerged: EmergedPattern) -> EmergedPattern | None:
    """Someone, such as a carer, has begun to come in a pattern's hours."""
    calls = [Pattern(VISITORS, band) for band in BANDS if _overlap(band, emerged.pattern.band)]
    strength, best = max((table.strength(call, "up", emerged.window), call) for call in calls)
    return emerged._replace(pattern=best, direction="up") if strength >= priors.CALLERS else None


def _hours(band: tuple[int, int]) -> set[int]:
    return {hour % 24 for hour in range(band[0], sum(band))}


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Most of the shorter lies in the longer."""
    return 2 * len(_hours(one) & _hours(other)) > min(one[1], other[1])


def _is_night(hour: float) -> bool:
    return bool(NIGHT.holds(np.array(hour * HOUR)))


def _showed(table: SupportTable, change: PatternChange, first: date, last: date) -> bool:
    """Whether it already showed on those days. Then it is a part of whatever changed on them."""
    then = [support for day, support in table.daily(change.pattern).items() if first <= day <= last]
    return change.since <= last or (bool(then) and change.remains_in(then))
