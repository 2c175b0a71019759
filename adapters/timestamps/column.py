"""The times of one file. They are settled together, since one line can show how all the others are to be read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, tzinfo
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ...home.clock import EPOCH_DAY
from ...home.errors import InputError
from ...home.limits import EARLIEST, FIRST_YEAR, LAST_YEAR, LATEST
from ..dialect import DateOrder
from .formats import MICRO, NO_TIME, Stamps, has_short_year, read_stamps
from .local_time import offsets, second_pass

Place = Callable[[int], str]  # words for where a row is, such as "log.txt, line 7"

_SAY_THE_ORDER = "give --date-order dmy if the day comes first, or --date-order mdy if the month does"


class TimeProblem(IntEnum):
    NONE = 0
    TWICE = 1  # the clocks showed it twice, and the first was taken
    SKIPPED = 2  # the clocks jumped over it
    IMPOSSIBLE = 3
    UNSET_CLOCK = 4


class TimeColumn:
    def __init__(self, zone: tzinfo | None, order: DateOrder | None = None, fix: str = _SAY_THE_ORDER) -> None:
        """`zone` is that of times that name none; without it, each cell must. `fix` is for a date left in doubt."""
        self._zone, self._order, self._fix = zone, order, fix
        self._blocks: list[Stamps] = []

    def add_lines(self, lines: Sequence[str], together: int = 1) -> NDArray[np.int16]:
        """Takes the time that begins each line and says how long it is. A line with none gives 0, and no row.

        Lines that come `together` in groups are taken all or none.
        """
        stamps = read_stamps(lines, needs_clock=True, short_years=bool(self._order))
        if together > 1:
            groups = stamps.length.reshape(-1, together)
            groups[~groups.all(axis=1)] = 0
        self._blocks.append(stamps if stamps.length.all() else Stamps._make(c[stamps.length > 0] for c in stamps))
        return stamps.length

    def add_cells(self, cells: Sequence[str], place: Place) -> None:
        """Takes texts that must each be a time, or a date for its midnight, and no more."""
        lines = [cell.replace("\n", " ") for cell in cells]
        stamps = read_stamps(lines, needs_clock=False, short_years=bool(self._order))
        real = np.maximum(stamps.day_first, stamps.month_first) != NO_TIME
        if len(wrong := np.flatnonzero(~real | (stamps.length != list(map(len, cells))))):
            text = cells[int(wrong[0])][:40]
            if not self._order and has_short_year(text, needs_clock=False):
                raise InputError(f"{place(wrong[0])}: the year of {text!r} has two digits; {self._fix}")
            raise InputError(f"{place(wrong[0])}: cannot read {text!r} as a time; write it like 2024-01-31 18:30:00")
        if self._zone is None and not stamps.zoned.all():
            where = place(int(stamps.zoned.argmin()))
            raise InputError(
                f"{where}: the time may be UTC or local; end it with Z or +01:00, or export the file again"
            )
        self._blocks.append(stamps)

    def settle(self, place: Place, in_order: bool | NDArray[np.bool_] = True) -> tuple[NDArray, NDArray[np.int8]]:
        """Each row's UTC seconds, NaN if it has none, and its TimeProblem. Empties the column.

        Among rows that are `in_order`, a step back in an hour that comes twice shows where the clocks changed.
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
        if len(twice := np.flatnonzero((repeat > 0) & in_order)):
            later, unsure = second_pass(time[twice].astype(np.int64))
            time[twice[later]] += repeat[twice[later]]
            doubt[twice[~unsure]] = TimeProblem.NONE
        return time, doubt

    def _to_utc(self, micros: NDArray[np.int64], zoned: NDArray[np.bool_]) -> tuple[NDArray, NDArray, NDArray]:
        """Times, doubts, and the seconds after which the clocks showed each time again."""
        sound = (micros >= EARLIEST * MICRO) & (micros < LATEST * MICRO)
        first, second = np.zeros((2, len(micros)), np.int64)
        if self._zone and (local := sound & ~zoned).any():
            first[local], second[local] = offsets(micros[local] // MICRO, self._zone)
        doubt = np.select(
            [micros == NO_TIME, ~sound, first > second, first < second],
            [TimeProblem.IMPOSSIBLE, TimeProblem.UNSET_CLOCK, TimeProblem.TWICE, TimeProblem.SKIPPED],
        )
        return np.where(sound, (micros - first * MICRO) / MICRO, np.nan), doubt, (first - second).clip(0)

    def _month_comes_first(self, place: Place) -> bool:
        """Only the user decides it, or a date that cannot be read the other way, such as 13/01/2024."""
        shown: dict[str, tuple[int, int, int]] = {}  # the first row with each sign, and its two readings
        row = 0
        for block in self._blocks:
            by_day, by_month = block.day_first != NO_TIME, block.month_first != NO_TIME
            signs = {"day": by_day & ~by_month, "month": by_month & ~by_day}
            for sign, rows in (signs | {"either": block.day_first != block.month_first}).items():
                if rows.any():
                    first = int(rows.argmax())
                    shown.setdefault(sign, (row + first, int(block.day_first[first]), int(block.month_first[first])))
            row += len(by_day)
        if "day" in shown and "month" in shown:
            one, other = place(shown["day"][0]), place(shown["month"][0])
            raise InputError(f"{one} has the day first but {other} the month; write all dates like 2024-01-31")
        if self._order:
            if (other := "month" if self._order == "dmy" else "day") in shown:
                raise InputError(f"{place(shown[other][0])} has the {other} first, but --date-order is {self._order}")
            return self._order == "mdy"
        if list(shown) == ["either"]:
            row, *readings = shown["either"]
            one, other = (EPOCH_DAY + timedelta(microseconds=micros) for micros in readings)
            raise InputError(f"{place(row)}: the date is ambiguous, {one} or {other}; {self._fix}")
        return "month" in shown


def parse_time(text: str, zone: tzinfo) -> float:
    """One time, such as an argument. It is in `zone` unless it says otherwise, and must name just one moment."""
    column = TimeColumn(zone, fix="write it like 2024-01-31")
    column.add_cells([text.strip()], lambda _: "the time given")
    (time,), (doubt,) = column.settle(lambda _: repr(text))
    if doubt == TimeProblem.UNSET_CLOCK:
        raise InputError(f"the time {text!r} is not within the years {FIRST_YEAR} to {LAST_YEAR}")
    if doubt == TimeProblem.TWICE and ":" in text:  # a date alone is its day's first moment
        first, second = (datetime.fromtimestamp(time, zone).replace(fold=fold).isoformat(" ") for fold in (0, 1))
        raise InputError(f"the clocks showed {text!r} twice; write {first} for the first, or {second} for the second")
    if doubt == TimeProblem.SKIPPED and ":" in text:
        raise InputError(f"the clocks skipped {text!r} as they went forward; give a time before or after that hour")
    return float(time)
