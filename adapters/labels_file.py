"""Reads a CSV of labels: `resident,activity,start,end`."""

from __future__ import annotations

import math
import sys
from pathlib import Path

from ..home.activities import Label
from ..home.clock import local
from ..home.config import Home
from ..home.errors import InputError
from ..home.limits import FIRST_YEAR, LAST_YEAR, MAX_LABELS
from ..home.spelling import activity_key
from .csv_table import read_table
from .dialect import PLAIN, Dialect
from .timestamps import TimeColumn

_COLUMNS = {
    "resident": ("person", "who"),
    "activity": ("label",),
    "start": ("started_at", "start_time", "begin", "from"),
    "end": ("ended_at", "end_time", "stop", "to"),
}


def read_labels(path: Path, home: Home, dialect: Dialect = PLAIN) -> list[Label]:
    """In order of start. A resident may be given by key or by name; a home with no residents takes any."""
    rows: list[tuple[int, str, str]] = []
    cells: list[str] = []
    for line, (who, what, start, end) in read_table(path, _COLUMNS, dialect.encoding):
        rows.append((line, sys.intern(who), sys.intern(what)))  # a few names fill every row
        cells += (start, end)
        if len(rows) > MAX_LABELS:
            raise InputError(f"{path} has over {MAX_LABELS:,} labels; join those that follow one another")
    if not rows:
        return []

    def place(cell: int) -> str:
        return f"{path}, line {rows[cell // 2][0]}"

    column = TimeColumn(home.zone, dialect.date_order)
    column.add_cells(cells, place)
    times, _ = column.settle(place, in_order=False)
    residents: dict[str, str | None] = {"": None}
    labels = []
    for (line, who, what), (start, end) in zip(rows, times.reshape(-1, 2).tolist(), strict=True):
        try:
            if who not in residents:
                residents[who] = home.find_resident(who) if home.residents else who.lower()
            labels.append(Label(residents[who], activity_key(what), *_span(start, end, home)))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return sorted((label for label in dict.fromkeys(labels) if label.start < label.end), key=lambda label: label.start)


def _span(start: float, end: float, home: Home) -> tuple[float, float]:
    if math.isnan(start + end):
        raise InputError(f"a date is not within the years {FIRST_YEAR} to {LAST_YEAR}")
    if end < start:  # it may end after the clocks went back
        end = local(end, home.zone).replace(fold=1).timestamp()
    if end < start:
        raise InputError("it ends before it starts; swap the times, or give the next day's date if it passes midnight")
    return start, end
