"""Mines the patterns that have appeared in the last days, and those that have gone.

An item is a subject (a room, an object, an activity, or the whole home), a manner (a visit, a long stay, a walk from
some room), a resident, or a band of hours. A pattern has a subject, and its support on a day is how often that day held
it. It has emerged if its support has grown or shrunk enough, and if the last days, each counted once, stand far enough
from the usual ones. The miner extends only patterns that have not, so what it finds is the simplest that explains it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.alerts import Direction
from ....home.pattern_mining import search_levelwise
from ....sensors.roles import Mask
from .. import priors
from ..mean_shift import SIGN
from .counts import DayCounts, Occurrence

ALL_DAY = (0, 24)
# Each as its first hour and its length. One that passes midnight takes both ends of the same day.
BANDS = [ALL_DAY, *((start, length) for length, step in priors.BANDS for start in range(0, 24, step))]
_HOURS = np.array([(np.arange(24) - start) % 24 < length for start, length in BANDS], np.float32)
_DIRECTIONS = list(SIGN)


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
        self._days, self._same_sensors = days, [day.working == days[-1].working for day in days]
        listed = [what for day in days for what in day.occurrences]
        self._rows = rows = {what: row for row, what in enumerate(sorted(set(listed), key=repr))}
        hourly = np.zeros((len(days), len(rows), 24), np.float32)
        on_day = np.arange(len(days)).repeat([len(day.occurrences) for day in days])
        hourly[on_day, np.fromiter(map(rows.__getitem__, listed), np.intp)] = np.vstack([day.table() for day in days])
        self._support = np.tensordot(hourly, _HOURS, (2, 1))  # (days, occurrences, bands)
        alike = {scope: self._alike(scope) for scope in set(map(_scope, rows))}
        self._comparable = np.array([alike[_scope(what)] for what in rows], bool).reshape(-1, len(days)).T

    def sensors(self, what: Occurrence) -> list[str]:
        """Those that show it today."""
        sensors = _within(self._days[-1], _scope(what))
        return [key for key, room in sensors.items() if what.manner != "walk" or room in (what.name, what.origin)]

    def daily(self, pattern: Pattern) -> dict[date, int]:
        """Its support on each day that was seen by the same sensors as today."""
        row, alike = self._rows.get(pattern.what), self._alike(_scope(pattern.what))
        support = [0] * len(alike) if row is None else self._support[:, row, BANDS.index(pattern.band)].tolist()
        return {day.day: round(count) for day, count, counts in zip(self._days, support, alike, strict=True) if counts}

    def strength(self, pattern: Pattern, direction: Direction, window: int) -> float:
        """In standard errors, however little it has moved."""
        if pattern.what not in self._rows:
            return 0
        cell = np.array([self._rows[pattern.what]]), np.array([BANDS.index(pattern.band)])
        return float(self._strengths(*cell, window)[_DIRECTIONS.index(direction), 0])

    def strongest_of_sensors(self, band: tuple[int, int], window: int) -> float:
        """In these hours, either way, of all that owes nothing to recognition."""
        plain = [
            row for what, row in self._rows.items() if not (what.resident or what.kind in ("activity", "visitors"))
        ]
        bands = np.full(len(plain), BANDS.index(band))
        return float(self._strengths(np.array(plain, np.intp), bands, window).max(initial=0))

    def mine(self, per_month: float, by_the_clock: bool = True) -> list[EmergedPattern]:
        """`per_month` is how often a home in which nothing has changed may give any. Bands need `by_the_clock`."""
        occurrences = [what for what in self._rows if what.kind != "visitors"]
        if not occurrences:
            return []
        # Items are numbered attribute by attribute. Each attribute's value 0 stands for having no item of it.
        parts = [(what[:2], what[2:4], what.resident) for what in occurrences]
        blanks = (None, ("", ""), None)
        values = [
            list(dict.fromkeys([blank, *own])) for blank, own in zip(blanks, zip(*parts, strict=True), strict=True)
        ]
        row_of = np.full([len(own) for own in values], -1)
        for what, part in zip(occurrences, parts, strict=True):
            row_of[tuple(own.index(value) for own, value in zip(values, part, strict=True))] = self._rows[what]
        sizes = [*row_of.shape, len(BANDS)]
        items = np.concatenate([np.outer(np.arange(1, n), np.eye(4, dtype=np.intp)[a]) for a, n in enumerate(sizes)])
        attribute, everything, found = items.argmax(axis=1), list(self._rows), []
        growths = [self._has_grown(window) for window in priors.WINDOWS]

        def still_open(candidates: NDArray[np.intp]) -> Mask:
            chosen = np.ascontiguousarray(candidates.T)  # ascending, so items of one attribute lie side by side
            is_open = np.diff(attribute[chosen], axis=0).all(axis=0)  # nothing is in two rooms, or two bands
            subject, manner, resident, band = items.take(chosen, axis=0).max(axis=0).T
            rows, tested = row_of[subject, manner, resident], np.flatnonzero(is_open & (subject > 0))
            is_open[tested] = False
            tested = tested[(rows[tested] >= 0) & ((band[tested] == 0) | by_the_clock)]
            rows, band = rows[tested], band[tested]
            strengths = np.zeros((len(priors.WINDOWS), len(SIGN), len(tested)))
            for own, window, growth in zip(strengths, priors.WINDOWS, growths, strict=True):
                grown = growth[:, rows, band]
                some = np.flatnonzero(grown.any(axis=0))
                own[:, some] = self._strengths(rows[some], band[some], window) * grown[:, some]
            margins = np.concatenate(strengths) - threshold(per_month, len(tested))
            emerged = margins.max(axis=0) >= 0
            for column in np.flatnonzero(emerged):
                window, direction = divmod(int(margins[:, column].argmax()), len(_DIRECTIONS))
                pattern, margin = Pattern(everything[rows[column]], BANDS[band[column]]), margins[:, column].max()
                found.append(EmergedPattern(pattern, _DIRECTIONS[direction], priors.WINDOWS[window], float(margin)))
            is_open[tested] = ~emerged
            return is_open

        search_levelwise(len(items), still_open)
        return found

    def _has_grown(self, window: int) -> Mask:
        """(directions, occurrences, bands): the growth rate is enough."""
        before, now = (
            np.einsum("dob,do->ob", self._support[days], self._comparable[days].astype(np.float32))
            / np.maximum(self._comparable[days].sum(axis=0), 1)[:, None]
            for days in (slice(-window - priors.BASELINE_DAYS, -window), slice(-window, None))
        )
        return np.array([now >= priors.LEAST_GROWTH * before, before >= priors.LEAST_GROWTH * now]) & (now != before)

    def _strengths(self, rows: NDArray[np.intp], bands: NDArray[np.intp], window: int) -> NDArray[np.float64]:
        """(directions, patterns): of a change, in standard errors.

        On the scale of roots, the spread of a count hardly depends on its size. No day counts for more than the fourth
        most extreme, so a weekend cannot carry a change.
        """
        days = slice(-window - priors.BASELINE_DAYS, None)
        support = np.ascontiguousarray(self._support[days, rows, bands])  # in this order, sums over days are faster
        counted, score = np.ascontiguousarray(self._comparable[days, rows]), np.sqrt(support)
        usual, last = slice(-window), slice(-window, None)
        usual_days, last_days = (np.maximum(counted[part].sum(axis=0), 1) for part in (usual, last))

        def total(values: NDArray, part: slice) -> NDArray:
            return np.einsum("dp,dp->p", values, counted[part])

        centre = total(score[usual], usual) / usual_days
        variance = total((score[usual] - centre) ** 2, usual) / np.maximum(usual_days - 1, 1)
        sizes = (score[last] - centre) / np.sqrt(variance + priors.LEAST_PATTERN_SPREAD**2)
        error = np.sqrt(1 / last_days + 1 / usual_days + priors.PATTERN_WANDER**2)
        enough = (usual_days >= priors.FEWEST_USUAL_DAYS) & (last_days >= priors.PATTERN_DAYS)
        strengths = []
        for sign in SIGN.values():
            own = np.where(counted[last], sign * sizes, (sign * sizes).min(axis=0))
            capped = np.minimum(own, np.sort(own, axis=0)[-priors.PATTERN_DAYS])
            strengths.append(total(capped, last) / last_days / error * enough)
        return np.array(strengths)

    def _alike(self, scope: tuple[str, str]) -> list[bool]:
        """(days,). Other sensors give other counts, so a day is compared only with those that had the same."""
        today, days = _within(self._days[-1], scope), zip(self._days, self._same_sensors, strict=True)
        return [bool(today) and (is_same or _within(day, scope) == today) for day, is_same in days]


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


def _within(day: DayCounts, scope: tuple[str, str]) -> dict[str, str]:
    kind, name = scope
    return {key: room for key, room in day.working.items() if kind == "home" or name == (room, key)[kind == "sensor"]}
