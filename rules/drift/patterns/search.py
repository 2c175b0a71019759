"""Mines the patterns that have appeared in the last days, and those that have gone.

An item is a subject (a room, an object, an activity, or the whole home), a manner (a visit, a long stay, a walk from
some room), a resident, or a band of hours. A pattern has a subject, and its support on a day is how often that day held
it. It has emerged if its support has grown or shrunk enough, and if the last days, each counted once, stand far enough
from the usual ones. The miner extends only patterns that have not, so what it finds is the simplest that explains it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.alerts import Direction
from ....home.pattern_mining import search_levelwise
from ....sensors.roles import Mask
from .. import priors
from ..mean_shift import SIGN
from .counts import MOST_SHARED, DayCounts, Occurrence

ALL_DAY = (0, 24)
# Each as its first hour and its length. One that passes midnight takes both ends of the same day.
BANDS = [ALL_DAY, *((start, length) for length, step in priors.BANDS for start in range(0, 24, step))]
_HOURS = np.array([(np.arange(24) - start) % 24 < length for start, length in BANDS], np.float32)
_DIRECTIONS, _SIGNS = list(SIGN), np.array(list(SIGN.values()), np.int8)
_spelt = lru_cache(MOST_SHARED)(repr)


class Pattern(NamedTuple):
    what: Occurrence
    band: tuple[int, int] = ALL_DAY


class EmergedPattern(NamedTuple):
    pattern: Pattern
    direction: Direction
    window: int  # the last so many days show it
    margin: float  # by which it passed its threshold, in standard errors


class SupportTable:
    """The support of every pattern on each of these days, of which the last is today."""

    def __init__(self, days: Sequence[DayCounts]) -> None:
        # Most days had the same sensors as another, so one of each kind stands for the rest. Today is the first.
        self._days, self._unlike, self._kinds = days, [days[-1].working], []
        for day in days:
            if day.working not in self._unlike:
                self._unlike.append(day.working)
            self._kinds.append(self._unlike.index(day.working))
        numbers: defaultdict[Occurrence, int] = defaultdict(count().__next__)
        listed = np.fromiter(map(numbers.__getitem__, chain.from_iterable(day.occurrences for day in days)), np.intp)
        self._rows = rows = {what: row for row, what in enumerate(sorted(numbers, key=_spelt))}
        hourly = np.zeros((len(days), len(rows), 24), np.uint8)
        on_day = np.arange(len(days)).repeat([len(day.occurrences) for day in days])
        hourly[on_day, np.array([rows[what] for what in numbers], np.intp)[listed]] = np.concatenate(
            [day.table() for day in days]
        )
        self._support = hourly.astype(np.float32) @ _HOURS.T  # (days, occurrences, bands)
        scopes: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
        scope_of = [scopes[_scope(what)] for what in rows]
        self._comparable = np.array(list(map(self._alike, scopes)), bool).reshape(-1, len(days))[scope_of].T

    def sensors(self, what: Occurrence) -> list[str]:
        """Those that show it today."""
        sensors = _within(self._days[-1].working, _scope(what))
        return [key for key, room in sensors.items() if what.manner != "walk" or room in (what.name, what.origin)]

    def daily(self, pattern: Pattern) -> dict[date, int]:
        """Its support on each day that was seen by the same sensors as today."""
        row, alike = self._rows.get(pattern.what), self._alike(_scope(pattern.what))
        support = [0] * len(alike) if row is None else self._support[:, row, BANDS.index(pattern.band)].tolist()
        return {day.day: round(times) for day, times, counts in zip(self._days, support, alike, strict=True) if counts}

    def strength(self, pattern: Pattern, direction: Direction, window: int) -> float:
        """In standard errors, however little it has moved."""
        if pattern.what not in self._rows:
            return 0
        cell = np.array([self._rows[pattern.what]]), np.array([BANDS.index(pattern.band)])
        return float(self._strengths(*cell, SIGN[direction], window)[0])

    def strongest_of_sensors(self, band: tuple[int, int], window: int) -> float:
        """In these hours, either way, of all that owes nothing to recognition."""
        plain = [
            row for what, row in self._rows.items() if not (what.resident or what.kind in ("activity", "visitors"))
        ]
        cells = np.array(plain, np.intp), np.full(len(plain), BANDS.index(band))
        return max(float(self._strengths(*cells, sign, window).max(initial=0)) for sign in SIGN.values())

    def mine(self, per_month: float, by_the_clock: bool = True) -> list[EmergedPattern]:
        """`per_month` is how often a home in which nothing has changed may give any. Bands need `by_the_clock`."""
        occurrences = [what for what in self._rows if what.kind != "visitors"]
        if not occurrences:
            return []
        # Items are numbered attribute by attribute. Each attribute's value 0 stands for having no item of it.
        parts = [(what[:2], what[2:4], what.resident) for what in occurrences]
        places = []
        for blank, own in zip((None, ("", ""), None), zip(*parts, strict=True), strict=True):
            numbers = {value: number for number, value in enumerate(dict.fromkeys([blank, *own]))}
            places.append([numbers[value] for value in own])
        row_of = np.full([max(own) + 1 for own in places], -1)
        row_of[tuple(places)] = [self._rows[what] for what in occurrences]
        # A pattern is a cell of the table (*row_of.shape, bands), and each of its items is a step towards that cell.
        sizes = [*row_of.shape, len(BANDS)]
        steps = np.concatenate([np.arange(1, size) * math.prod(sizes[a + 1 :]) for a, size in enumerate(sizes)])
        attribute, everything, found = np.arange(4).repeat(np.subtract(sizes, 1)), list(self._rows), []
        strengths = np.concatenate([self._strengths_if_grown(window) for window in priors.WINDOWS])
        strongest = strengths.max(axis=0)

        def still_open(candidates: NDArray[np.intp]) -> Mask:
            chosen = attribute[candidates.T]  # ascending, so a subject leads, and items of one attribute adjoin
            is_open = (chosen[1:] != chosen[:-1]).all(axis=0)  # nothing is in two rooms, or two bands
            (tested,) = (is_open & (chosen[0] == 0)).nonzero()
            is_open[tested] = False
            occurrence, band = np.divmod(steps[candidates.T.take(tested, 1)].sum(axis=0), len(BANDS))
            rows = row_of.take(occurrence)
            (kept,) = ((rows >= 0) & ((band == 0) | by_the_clock)).nonzero()
            tested, rows, band, needed = tested[kept], rows[kept], band[kept], threshold(per_month, len(kept))
            emerged = strongest[rows, band] >= needed
            for row, number in zip(rows[emerged].tolist(), band[emerged].tolist(), strict=True):
                margins, pattern = strengths[:, row, number] - needed, Pattern(everything[row], BANDS[number])
                window, direction = divmod(int(margins.argmax()), len(_DIRECTIONS))
                found.append(
                    EmergedPattern(pattern, _DIRECTIONS[direction], priors.WINDOWS[window], float(margins.max()))
                )
            is_open[tested] = ~emerged
            return is_open

        search_levelwise(len(steps), still_open)
        return found

    def _strengths_if_grown(self, window: int) -> NDArray[np.float64]:
        """(directions, occurrences, bands), and 0 where the growth rate is too low."""
        grown = self._has_grown(window)
        directions, rows, bands = np.unravel_index(cells := np.flatnonzero(grown), grown.shape)
        strengths = np.zeros(grown.shape)
        strengths.put(cells, self._strengths(rows, bands, _SIGNS[directions], window))
        return strengths

    def _has_grown(self, window: int) -> Mask:
        """(directions, occurrences, bands): the growth rate is enough."""
        before, now = (
            np.einsum("dob,do->ob", self._support[days], self._comparable[days].astype(np.float32))
            / np.maximum(self._comparable[days].sum(axis=0), 1)[:, None]
            for days in (slice(-window - priors.BASELINE_DAYS, -window), slice(-window, None))
        )
        return np.array([now >= priors.LEAST_GROWTH * before, before >= priors.LEAST_GROWTH * now]) & (now != before)

    def _strengths(
        self, rows: NDArray[np.intp], bands: NDArray[np.intp], signs: NDArray | int, window: int
    ) -> NDArray[np.float64]:
        """(patterns,): of a change that way, in standard errors.

        On the scale of roots, the spread of a count hardly depends on its size. No day counts for more than the fourth
        most extreme, so a weekend cannot carry a change.
        """
        days = slice(-window - priors.BASELINE_DAYS, None)
        support = self._support[days]  # `take` lays the patterns side by side, so that sums over days are faster
        score = np.sqrt(support.reshape(len(support), -1).take(rows * len(BANDS) + bands, axis=1))
        counted = self._comparable[days].take(rows, axis=1)
        usual, last = slice(-window), slice(-window, None)
        usual_days, last_days = (np.maximum(counted[part].sum(axis=0), 1) for part in (usual, last))

        def total(values: NDArray, part: slice) -> NDArray:
            return np.einsum("dp,dp->p", values, counted[part])

        centre = total(score[usual], usual) / usual_days
        variance = total((score[usual] - centre) ** 2, usual) / np.maximum(usual_days - 1, 1)
        sizes = signs * (score[last] - centre) / np.sqrt(variance + priors.LEAST_PATTERN_SPREAD**2)
        error = np.sqrt(1 / last_days + 1 / usual_days + priors.PATTERN_WANDER**2)
        enough = (usual_days >= priors.FEWEST_USUAL_DAYS) & (last_days >= priors.PATTERN_DAYS)
        own = np.where(counted[last], sizes, sizes.min(axis=0))
        capped = np.minimum(own, np.sort(own, axis=0)[-priors.PATTERN_DAYS])
        return total(capped, last) / last_days / error * enough

    def _alike(self, scope: tuple[str, str]) -> list[bool]:
        """(days,). Other sensors give other counts, so a day is compared only with those that had the same."""
        seen = [_within(working, scope) for working in self._unlike]
        alike = [bool(seen[0]) and sensors == seen[0] for sensors in seen]
        return [alike[kind] for kind in self._kinds]


def threshold(per_month: float, patterns: int) -> float:
    """Bonferroni's correction among the patterns of one length, which overlap so much that they count as far fewer."""
    if per_month <= 0:
        return math.inf
    return priors.PATTERN_BASE + priors.PATTERN_SLOPE * math.log(max(patterns, 1) ** priors.INDEPENDENCE / per_month)


def score(support: Sequence[int]) -> float:
    """The level of some days, on the scale of the test."""
    return sum(map(math.sqrt, support)) / max(len(support), 1)


def _scope(what: Occurrence) -> tuple[str, str]:
    """Which sensors it rests on: one, a room's, or all."""
    if what.kind in ("object", "mat"):
        return "sensor", what.name
    return ("room", what.name) if what.kind == "room" and what.manner != "walk" else ("home", "")


def _within(working: dict[str, str], scope: tuple[str, str]) -> dict[str, str]:
    kind, name = scope
    return {key: room for key, room in working.items() if kind == "home" or name == (room, key)[kind == "sensor"]}
