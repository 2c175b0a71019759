"""The measures of a night: bedtime, getting up, the length of the rest, and trips to the bathroom."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ...home.clock import HOUR, MINUTE, TICK
from ...home.day_parts import DAWN, SETTLING
from ...home.runs import runs
from ...sensors.roles import Mask
from .period import Period, Reading
from .priors import FRINGE, ONE_MOVE, UP_ANYWAY, WALK

MARGIN = SETTLING // TICK


class NightMeasures:
    """The readings of one night. Those with their own bed sensor are measured by it, the others by the home's quiet."""

    def __init__(self, period: Period, usual: tuple[float, float] | None) -> None:
        """`usual` is the hours at which the whole home's rest usually starts and ends."""
        self._period, self._roles, self._usual = period, period.roles, usual
        self._starts, self._ends = period.bathroom_visits
        self.over = True  # false while someone is still in bed
        self.lifeless = False  # with no bed sensor to say otherwise, nothing has stirred since the night
        self.absent: set[str] = set()  # residents of a shared home who did not sleep in it
        self.rest_hours: tuple[float, float] | None = None  # the whole home's, where that is what was measured
        self.readings = list(self._measure())

    def _measure(self) -> Iterator[Reading]:
        period, roles = self._period, self._roles
        beds = {key: roles.beds & owned for key, owned in roles.owned.items() if (roles.beds & owned).any()}
        lying = [period.in_bed(own) for own in beds.values()]
        # Each visit goes to the bed that was most plainly left for it, or to the last row if none was.
        claims = np.array([*map(self._vacated, lying), np.full(len(self._starts), 1e-6)]).argmax(axis=0)
        for number, (resident, own) in enumerate(beds.items()):
            rest = period.rest_from_lying(lying[number])
            if rest is None and not roles.lives_alone and period.seen[own].max() > 0.5:
                self.absent.add(resident)
            yield from self._sleep(resident, rest, ~lying[number] & period.stirred, own)
            yield from self._trips(resident, rest, self._during(rest) & (claims == number), own)
        others = [resident for resident in roles.residents if resident not in beds]
        if others or not beds:
            yield from self._household(others, claims == len(beds), by_bed=roles.beds.any() and not beds)

    def _household(self, residents: list[str], unclaimed: Mask, by_bed: bool | np.bool_) -> Iterator[Reading]:
        period, roles = self._period, self._roles
        sensors = roles.beds if by_bed else roles.activity
        if not sensors.any():
            return
        rest = period.rest_from_lying(period.in_bed(sensors)) if by_bed else period.rest_from_stillness()
        self.rest_hours = self._hours(rest) if rest else None
        self.lifeless = bool(rest and not roles.beds.any() and rest.stop == len(period.hours))
        trips = unclaimed & self._in_the_dead_of_night(rest)
        up = period.active(roles.activity & ~roles.bedroom) | period.out
        yield from self._sleep(roles.sole_resident, rest, up, sensors)
        yield from self._trips(roles.sole_resident, rest, trips, roles.bathroom)
        if not roles.lives_alone:
            for resident in residents:
                yield from self._by_recognition(resident, trips)

    def _by_recognition(self, resident: str, trips: Mask) -> Iterator[Reading]:
        """Without a bed sensor, only a bedroom of one's own tells one sleeper from another."""
        period, roles = self._period, self._roles
        bedroom = roles.bedroom & roles.owned[resident]
        if not bedroom.any():
            return
        asleep = period.log.is_doing(Category.SLEEPING)[:, roles.residents.index(resident)]
        rest = period.rest_from_lying(asleep)
        if rest is None and not period.active(bedroom).any():
            self.absent.add(resident)
        yield from self._sleep(resident, rest, ~asleep, bedroom)
        theirs = _count_between(period.active(roles.bathroom, resident), self._starts, self._ends) > 0
        for reading in self._trips(resident, rest, trips & theirs, bedroom):
            yield reading._replace(inferred=True)

    def _sleep(self, resident: str | None, rest: slice | None, up: Mask, sensors: Mask) -> Iterator[Reading]:
        bed_time = wake_time = minutes_up = None
        # With no rest, someone who lives alone was either up, or in a chair, or else spent the night elsewhere.
        before_dawn = (self._period.hours >= 0) & (self._period.hours < DAWN)
        duration = 0.0 if self._roles.lives_alone and self._period.stirred[before_dawn].any() else None
        if rest:
            self.over &= rest.stop < len(up) - MARGIN
            bed_time, wake_time = self._hours(rest)
            duration = np.count_nonzero(~up[rest]) * TICK / HOUR
            starts, ends = runs(up[rest], ONE_MOVE)
            minutes_up = int((ends - starts).sum()) * TICK / MINUTE
        yield Reading("bed_time", resident, bed_time, sensors)
        yield Reading("wake_time", resident, wake_time, sensors)
        yield Reading("sleep_duration", resident, duration, sensors)
        yield Reading("night_up", resident, minutes_up, sensors)

    def _hours(self, rest: slice) -> tuple[float, float]:
        return float(self._period.hours[rest.start]), float(self._period.hours[rest.stop - 1]) + TICK / HOUR

    def _trips(self, resident: str | None, rest: slice | None, trips: Mask, sensors: Mask) -> Iterator[Reading]:
        if self._roles.bathroom.any():
            count = float(np.count_nonzero(trips)) if rest else None
            yield Reading("night_bathroom", resident, count, sensors | self._roles.bathroom)

    def _during(self, rest: slice | None) -> Mask:
        """(visits,)."""
        first, last = (rest.start + MARGIN, rest.stop - MARGIN) if rest else (0, 0)
        return (self._starts >= first) & (self._ends <= last)

    def _in_the_dead_of_night(self, rest: slice | None) -> Mask:
        """(visits,). The usual night sets the hours, since enough trips would cut short the rest found on this one."""
        period = self._period
        if self._usual is None:
            return self._during(rest)
        hours = period.hours[self._starts]
        day_rooms = period.active(self._roles.kitchen | self._roles.living)
        lone = _count_between(day_rooms, self._starts - MARGIN, self._ends + MARGIN) < UP_ANYWAY
        return (hours >= self._usual[0] + FRINGE) & (hours < self._usual[1] - FRINGE) & (lone | self._during(rest))

    def _vacated(self, lying: Mask) -> NDArray[np.float64]:
        """(visits,): how much emptier the bed was during each visit than just before and after."""
        during = _count_between(lying, self._starts, self._ends)
        around = _count_between(lying, self._starts - 2 * WALK, self._ends + 2 * WALK) - during
        return around / (4 * WALK) * (1 - during / (self._ends - self._starts))


def _count_between(ticks: Mask, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    rows = np.flatnonzero(ticks)
    return rows.searchsorted(ends) - rows.searchsorted(starts)
