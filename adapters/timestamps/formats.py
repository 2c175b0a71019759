"""Reads the date and time that begin each of many lines.

With every digit turned into 9, a million lines have only a few shapes. The grammar runs once for each shape and says
where the fields lie; numpy then reads those digits from all lines of that spelling at once.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, MINUTE
from ...home.limits import FIRST_YEAR

MICRO = 1_000_000
NO_TIME = np.iinfo(np.int64).min

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\\.?"
_DAY = "(?P<day>99?)(?:st|nd|rd|th)?"
_LEAD = r"""[\s"']*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"""
_CLOCK = r"""(?:
    (?:T|[\s"',;|]+) (?P<hour>99?) : (?P<minute>99)
    (?: : (?P<second>99) (?: (?:\.|,(?=9++(?!,|[-/.]\w+[-/.]))) (?P<fraction>9{1,6})9*+ )? )?+
    (?: [ ?]? (?P<half>[ap])\.?m\b\.? )?+
    (?P<zone> Z\b | \ ?(?:UTC|GMT)?(?P<sign>[+-])(?P<zone_hour>99)(?::?(?P<zone_minute>99))? | \ (?:UTC|GMT)\b )?+
)?+ (?=[\s"',;|]|$)"""
_SPELLINGS = [
    re.compile(_LEAD + spelling, re.IGNORECASE | re.ASCII)
    for spelling in (
        *(
            f"{date}(?x:{_CLOCK})"
            for date in (
                r"(?P<year>9999)[-/.](?P<month>99?)[-/.](?P<day>99?)",
                r"(?P<day>99?)(?P<either>[-/.])(?P<month>99?)[-/.](?P<year>9999|99)",
                rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*(?P<year>9999|99)",
                rf"{_MONTH} {_DAY},? (?P<year>9999)",
                r"(?P<year>9999)(?P<month>99)(?P<day>99)",
            )
        ),
        r"""(?P<zone>)(?P<unix>9{10})(?:\.?(?P<fraction>9{3}|9{6}|(?<=\.)9{1,6})(?:(?<=\.9{6})9+)?)?(?=[\s"',;|]|$)""",
    )
]
_NUMBERS = ("year", "month", "day", "hour", "minute", "second", "fraction", "zone_hour", "zone_minute", "unix")
_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"999999999")


class Stamps(NamedTuple):
    """A row for each line. Times are microseconds since 1970, as the clock showed them unless `zoned`."""

    day_first: NDArray[np.int64]  # with 01/02/2024 as 1 February; NO_TIME if there is no such time
    month_first: NDArray[np.int64]
    zoned: NDArray[np.bool_]
    length: NDArray[np.int16]  # characters taken; 0 if the line begins with no time


class _Spelling(NamedTuple):
    length: int
    fields: tuple[tuple[str, int, int], ...]  # each number's name, start and end
    month: int  # 0 unless it is named
    either_order: bool
    short_year: bool
    half: str  # "a" or "p" on a twelve-hour clock
    zone_sign: int  # 0 for local time


def read_stamps(lines: Sequence[str], needs_clock: bool, short_years: bool) -> Stamps:
    """Without `short_years`, 01/02/24 is no time: it may begin with its year as well as end with it."""
    content = _as_bytes("\n".join(lines))
    shapes: defaultdict[bytes, int] = defaultdict(count().__next__)
    shape = np.fromiter(map(shapes.__getitem__, content.translate(_DIGITS_TO_NINES).split(b"\n")), np.intp, len(lines))
    widths = np.array([len(text) + 1 for text in shapes])[shape]
    starts = widths.cumsum() - widths

    spellings: defaultdict[_Spelling | None, int] = defaultdict(count().__next__)
    spelling_of = np.array([spellings[_spelling(text, needs_clock)] for text in shapes])[shape]
    day_first = np.full(len(lines), NO_TIME)
    either_order = any(spelling and spelling.either_order for spelling in spellings)
    month_first = day_first.copy() if either_order else day_first
    stamps = Stamps(day_first, month_first, np.zeros(len(lines), bool), np.zeros(len(lines), np.int16))
    characters = np.frombuffer(content, np.uint8)
    for spelling, number in spellings.items():
        if spelling and (short_years or not spelling.short_year):
            rows = np.flatnonzero(spelling_of == number)
            day_first[rows], month_first[rows] = _times(spelling, characters, starts[rows])
            stamps.zoned[rows], stamps.length[rows] = spelling.zone_sign != 0, spelling.length
    return stamps


def has_short_year(text: str, needs_clock: bool) -> bool:
    spelling = _spelling(_as_bytes(text).translate(_DIGITS_TO_NINES), needs_clock)
    return spelling is not None and spelling.short_year


def time_length(text: str) -> int:
    """Of the date and time that begin it; 0 if none does."""
    spelling = _spelling(_as_bytes(text).translate(_DIGITS_TO_NINES), True)
    return spelling.length if spelling else 0


def _as_bytes(text: str) -> bytes:
    """One byte for each character, so that places in the bytes are places in the text."""
    return text.encode("ascii", "replace")


@lru_cache(maxsize=1024)
def _spelling(shape: bytes, needs_clock: bool) -> _Spelling | None:
    text = shape.decode()
    match = next(filter(None, (spelling.match(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    found = {name: part.lower() for name, part in match.groupdict().items() if part is not None}
    if needs_clock and "hour" not in found and "unix" not in found:
        return None
    return _Spelling(
        length=match.end(),
        fields=tuple((name, *match.span(name)) for name in _NUMBERS if name in found),
        month=_MONTHS.index(found["name"]) + 1 if "name" in found else 0,
        either_order="either" in found,
        short_year=found.get("year") == "99",
        half=found.get("half", ""),
        zone_sign=("zone" in found) * (-1 if found.get("sign") == "-" else 1),
    )


def _times(spelling: _Spelling, characters: NDArray[np.uint8], starts: NDArray[np.intp]) -> tuple[NDArray, NDArray]:
    """The times of lines of one spelling, read day first and month first."""
    field = dict.fromkeys(_NUMBERS, np.zeros(1, np.int64)) | {"month": np.full(len(starts), spelling.month)}
    for name, first, last in spelling.fields:
        number = (characters[first:].take(starts) & 0x0F).astype(np.int64)
        for place in range(first + 1, last):
            number *= 10
            number += characters[place:].take(starts) & 0x0F
        field[name] = number * (MICRO // 10 ** (last - first)) if name == "fraction" else number
    if spelling.fields[-1][0] == "unix":
        time = field["unix"] * MICRO + field["fraction"]
        return time, time
    if spelling.short_year:
        field["year"] = FIRST_YEAR + (field["year"] - FIRST_YEAR) % 100

    hour, minute, second = field["hour"], field["minute"], field["second"]
    offset = (field["zone_hour"] * HOUR + field["zone_minute"] * MINUTE) * spelling.zone_sign
    end_of_day = (hour == 24) & (minute + second == 0)
    real = ((hour <= (12 if spelling.half else 23)) | end_of_day) & (minute < 60) & (second <= 60) & (abs(offset) < DAY)
    if spelling.half:
        hour = hour % 12 + 12 * (spelling.half == "p")
    clock = (hour * HOUR + minute * MINUTE + second - offset) * MICRO + field["fraction"]

    def on(month: NDArray[np.int64], day: NDArray[np.int64]) -> NDArray[np.int64]:
        months = (field["year"] - 1970) * 12 + month - 1
        earliest = months.min()
        firsts = np.arange(earliest, months.max() + 2).astype("datetime64[M]").astype("datetime64[D]").view(np.int64)
        days = firsts[months - earliest] + day - 1
        exists = real & (month >= 1) & (month <= 12) & (day >= 1) & (days < firsts[months - earliest + 1])
        return np.where(exists, days * (DAY * MICRO) + clock, NO_TIME)

    day_first = on(field["month"], field["day"])
    return day_first, on(field["day"], field["month"]) if spelling.either_order else day_first
