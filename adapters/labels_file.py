"""Reads a CSV of labels: `resident,activity,start,end`."""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ..home.activities import Label
from ..home.config import Home
from ..home.errors import InputError
from ..home.limits import FIRST_YEAR, LAST_YEAR, MAX_LABELS
from ..home.spelling import activity_key, listed
from .csv_table import is_null, names_nobody, read_table
from .dialect import PLAIN, Dialect
from .timestamps import TimeColumn, not_before

_COLUMNS = {
    "resident": ("person", "who"),
    "activity": ("label",),
    "start": ("started_at", "start_time", "begin", "from"),
    "end": ("ended_at", "end_time", "stop", "to"),
}
_MOMENT = 1.0  # seconds

_Noted = defaultdict[str, list[int]]  # the lines of the rows, by what is to be said of them


def read_labels(
    path: Path, home: Home, dialect: Dialect = PLAIN, on_note: Callable[[str], object] = lambda note: None
) -> list[Label]:
    """In order of start. A resident may be given by key or by name; a home with no residents takes any.

    `on_note` is given a sentence for each kind of row that did not become a label just as it was written.
    """
    noted: _Noted = defaultdict(list)
    rows: list[tuple[int, str, str]] = []
    cells: list[str] = []
    for line, (who, what, start, end) in read_table(path, _COLUMNS, dialect.encoding):
        if what and is_null(what):
            noted["name no activity, and give no label"].append(line)
            continue
        rows.append((line, sys.intern(who), sys.intern(what)))  # a few names fill every row
        cells += (start, end)
        if len(rows) > MAX_LABELS:
            raise InputError(f"{path} has over {MAX_LABELS:,} labels; join those that follow one another")
    labels = _labels(path, rows, cells, home, dialect, noted) if rows else []
    for what, lines in noted.items():
        on_note(f"{path}: rows that {what}: line{'s' * (len(lines) > 1)} {listed(map(str, lines))}")
    return sorted(labels, key=lambda label: label.start)


def _labels(
    path: Path, rows: list[tuple[int, str, str]], cells: list[str], home: Home, dialect: Dialect, noted: _Noted
) -> list[Label]:
    def place(cell: int) -> str:
        return f"{path}, line {rows[cell // 2][0]}"

    column = TimeColumn(home.zone, dialect.date_order)
    column.add_cells(cells, place)
    times, _ = column.settle(place, in_order=False)
    residents: dict[str, str | None] = {"": None}
    labels: dict[Label, None] = {}
    for (line, who, what), (start, end) in zip(rows, times.reshape(-1, 2).tolist(), strict=True):
        try:
            if who not in residents:
                residents[who] = _resident(who, home)
            label = Label(residents[who], activity_key(what), *_span(start, end, home))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        if label.start == label.end:
            noted["end as they start, and were taken to last a second"].append(line)
            label = label._replace(end=label.end + _MOMENT)
        if label in labels:
            noted["repeat an earlier one"].append(line)
        labels[label] = None
    return list(labels)


def _resident(who: str, home: Home) -> str | None:
    if not home.residents:
        return None if names_nobody(who) else who.lower()
    try:
        return home.find_resident(who)
    except InputError:
        if is_null(who):
            return None
        raise


def _span(start: float, end: float, home: Home) -> tuple[float, float]:
    if math.isnan(start + end):
        raise InputError(f"a date is not within the years {FIRST_YEAR} to {LAST_YEAR}")
    if (end := not_before(start, end, home.zone)) < start:
        raise InputError("it ends before it starts; swap the times, or give the next day's date if it passes midnight")
    return start, end
