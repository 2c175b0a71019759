"""The visits to look out for on a day: those that the family has listed, and those that have become regular."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, EPOCH_DAY, HOUR, MINUTE
from ..home.config import Home
from ..home.settings import WEEKDAYS

LEEWAY = 30 * MINUTE  # for two arrivals to be at a like time, and for a regular visitor to be on time
LIKE_LENGTH = 0.4  # the share by which their lengths may differ
FEWEST_PLAIN = 3
NEARBY, ALIKE_BY_CHANCE = 2 * HOUR, 0.06  # of the stays that begin this near, about this share would be alike anyway
SIGNIFICANCE = 1e-3
WEEKS_AGO = {7, 14, 21}  # a weekly visit has come on each of these days
REGULAR_DAYS, RELIABLE_DAYS = 4, 5  # of the last seven


@dataclass
class PossibleVisit:
    """Someone seemed to come in and leave again, while those who live here stayed."""

    start: float
    end: float
    wall_clock: int  # at its start
    is_plain: bool  # the doors and the life indoors allow no other reading
    is_logged: bool = False

    def overlaps(self, other: PossibleVisit) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass
class Appointment:
    """One day's visit. Times are on the wall clock."""

    name: str | None  # None if it was learned
    at: int
    leeway: int
    length: float
    is_owed: bool  # it would be news if nobody came
    precedents: Sequence[PossibleVisit] = ()

    @property
    def deadline(self) -> int:
        return self.at + self.leeway


def appointments(home: Home, stays: Sequence[PossibleVisit], day: int) -> list[Appointment]:
    """Those that may begin on this day, which is counted on the wall clock from 1970."""
    planned = list(_listed(home, day))
    listed = [visit.at.hour * 60 * MINUTE + visit.at.minute * MINUTE for visit in home.visits.values()]
    for regular in sorted(_regular(stays, day), key=lambda each: -len(each.precedents)):
        # Where the family has listed the days, the others are not guessed at.
        if all(abs(_later(regular.at, at)) > 2 * LEEWAY for at in (*listed, *(each.at for each in planned))):
            planned.append(regular)
    return planned


def _listed(home: Home, day: int) -> Iterator[Appointment]:
    for name, visit in home.visits.items():
        clock, leeway = (visit.at.hour * 60 + visit.at.minute) * MINUTE, visit.leeway_minutes * MINUTE
        its_day = day + (clock < leeway)
        if WEEKDAYS[(its_day + EPOCH_DAY.weekday()) % 7] in visit.days:
            yield Appointment(name, its_day * DAY + clock, leeway, visit.minutes * MINUTE, is_owed=True)


def _regular(stays: Sequence[PossibleVisit], day: int) -> Iterator[Appointment]:
    """Where the door is busy, some stays are alike by chance. A visit must recur far more often than that."""
    if not stays:
        return
    wall_clock, length, plain = np.array([(s.wall_clock, s.end - s.start, s.is_plain) for s in stays], np.int64).T
    days_ago, plain = day - wall_clock // DAY, plain > 0
    seeds = np.flatnonzero(plain & (days_ago <= 7))
    later = _later(wall_clock, wall_clock[seeds, None])  # (seeds, stays)
    # A visitor keeps to the length of a visit better than to its time.
    distance = abs(later) / LEEWAY + abs(length / length[seeds, None] - 1) / LIKE_LENGTH
    rivals = ((distance > 1) & (abs(later) <= NEARBY) & plain).sum(axis=1)
    for seed in np.flatnonzero(((distance <= 1) & plain).sum(axis=1) >= FEWEST_PLAIN):
        near = np.flatnonzero(distance[seed] <= 1)
        likest = {int(days_ago[each]): each for each in near[np.argsort(-distance[seed, near], kind="stable")]}
        this_week, is_weekly = sum(ago <= 7 for ago in likest), likest.keys() >= WEEKS_AGO
        by_chance = ALIKE_BY_CHANCE * (rivals[seed] + 1)
        if this_week < REGULAR_DAYS:
            likest, by_chance = {ago: likest[ago] for ago in WEEKS_AGO if is_weekly}, by_chance / 7
        alike = sorted(likest.values())
        times = int(plain[alike].sum())
        if times >= FEWEST_PLAIN and len(seeds) * by_chance**times / math.factorial(times) < SIGNIFICANCE:
            clock = int(wall_clock[seeds[seed]] + np.median(later[seed, alike])) % DAY
            is_owed = is_weekly or (this_week >= RELIABLE_DAYS and 7 in likest)
            usual = float(np.median(length[alike]))
            yield Appointment(None, day * DAY + clock, LEEWAY, usual, is_owed, [stays[each] for each in alike])


def _later(one: NDArray[np.int64] | int, other: NDArray[np.int64] | int) -> NDArray[np.int64]:
    """By how much, as times of day."""
    return (np.subtract(one, other) + DAY // 2) % DAY - DAY // 2
