"""The times of one file. They are settled together, since one line can show how all the others are to be read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date, timedelta, tzinfo
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, EPOCH_DAY
from ...home.errors import InputError
from ...home.limits import FIRST_YEAR, LAST_YEAR
from .local_time import offsets, second_pass
from .spelling import MICRO, NO_TIME, Stamps, read_stamps

Place = Callable[[int], str]  # words for where a row is, such as "log.txt, line 7"

_EARLIEST, _LATEST = ((date(year, 1, 1) - EPOCH_DAY).days * DAY * MICRO for year in (FIRST_YEAR, LAST_YEAR + 1))


class Doubt(IntEnum):
    NONE = 0
    TWICE = 1  # the clocks showed it twice, and the first was taken
    SKIPPED = 2  # the clocks jumped over it
    IMPOSSIBLE = 3
    UNSET_CLOCK = 4


class TimeColumn:
    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._blocks: list[Stamps] = []

    def add_lines(self, lines: Sequence[str]) -> NDArray[np.int16]:
        """Takes the time that begins each line and says how long it is. A line with none gives 0, and no row."""
        stamps = read_stamps(lines, needs_clock=True)
        self._blocks.append(stamps if stamps.length.all() else Stamps(*(c[stamps.length > 0] for c in stamps)))
        return stamps.length

    def add_cells(self, cells: Sequence[str], place: Place) -> None:
        """Takes texts that must each be a time, or a date for its midnight, and no more."""
        stamps = read_stamps([cell.replace("\n", " ") for cell in cells], needs_clock=False)
        real = np.maximum(stamps.day_first, stamps.month_first) != NO_TIME
        if len(wrong := np.flatnonzero(~real | (stamps.length != list(map(len, cells))))):
            text = cells[wrong[0]][:40]
            raise InputError(f"{place(wrong[0])}: cannot read {text!r} as a time; write it like 2024-01-31 18:30:00")
        self._blocks.append(stamps)

    def settle(self, place: Place, in_order: bool = True) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
        """Each row's UTC seconds, NaN if it has none, and its Doubt. Empties the column.

        If rows are `in_order`, a step back in an hour that comes twice shows where the clocks changed.
        """
        month_first = self._month_comes_first(place)
        rows = sum(len(block.zoned) for block in self._blocks)
        time, doubt, repeat = np.empty(rows), np.zeros(rows, np.int8), np.zeros(rows, np.int16)
        while self._blocks:
            block = self._blocks.pop()
            part = slice(rows - len(block.zoned), rows)
            micros = block.month_first if month_first else block.day_first
            time[part], doubt[part], repeat[part] = self._to_utc(micros, block.zoned)
            rows = part.start
        if in_order and len(twice := np.flatnonzero(repeat)):
            later, unsure = second_pass(time[twice].astype(np.int64))
            time[twice[later]] += repeat[twice[later]]
            doubt[twice[~unsure]] = Doubt.NONE
        return time, doubt

    def _to_utc(self, micros: NDArray[np.int64], zoned: NDArray[np.bool_]) -> tuple[NDArray, NDArray, NDArray]:
        """Times, doubts, and the seconds after which the clocks showed each time again."""
        sound = (micros >= _EARLIEST) & (micros < _LATEST)
        first, second = np.zeros((2, len(micros)), np.int64)
        if (local := sound & ~zoned).any():
            first[local], second[local] = offsets(micros[local] // MICRO, self._zone)
        doubt = np.select(
            [micros == NO_TIME, ~sound, first > second, first < second],
            [Doubt.IMPOSSIBLE, Doubt.UNSET_CLOCK, Doubt.TWICE, Doubt.SKIPPED],
        )
        return np.where(sound, (micros - first * MICRO) / MICRO, np.nan), doubt, (first - second).clip(0)

    def _month_comes_first(self, place: Place) -> bool:
        """Only a date that cannot be read the other way, such as 13/01/2024, decides it."""
        shown: dict[str, tuple[int, Stamps]] = {}
        row = 0
        for block in self._blocks:
            by_day, by_month = block.day_first != NO_TIME, block.month_first != NO_TIME
            signs = {"day": by_day & ~by_month, "month": by_month & ~by_day}
            for sign, rows in (signs | {"either": block.day_first != block.month_first}).items():
                if rows.any():
                    shown.setdefault(sign, (row + int(first := rows.argmax()), Stamps(*(c[first] for c in block))))
            row += len(by_day)
        if "day" in shown and "month" in shown:
            one, other = place(shown["day"][0]), place(shown["month"][0])
            raise InputError(f"{one} has the day first but {other} the month; write all dates like 2024-01-31")
        if list(shown) == ["either"]:
            row, stamp = shown["either"]
            one, other = (EPOCH_DAY + timedelta(microseconds=int(micros)) for micros in stamp[:2])
            raise InputError(f"{place(row)}: the date is ambiguous, {one} or {other}; write dates in that form")
        return "month" in shown


def parse_time(text: str, zone: tzinfo) -> float:
    """One time, such as an argument. It is in `zone` unless it says otherwise."""
    column = TimeColumn(zone)
    column.add_cells([text.strip()], lambda _: "the time given")
    (time,), (doubt,) = column.settle(lambda _: repr(text))
    if doubt == Doubt.UNSET_CLOCK:
        raise InputError(f"the time {text!r} is not within the years {FIRST_YEAR} to {LAST_YEAR}")
    return float(time)
