"""The public views as CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, column, select, table, text

from ..home.clock import at_local
from ..home.spreadsheet import safe_cell
from .database import Store
from .description import read_home
from .moments import to_text

Exportable = Literal["activities", "daily_measures", "alerts", "events", "gaps", "labels"]

_ORDERED_BY = {"daily_measures": "day", "alerts": "raised_at", "events": "time"}
_ROWS_A_CHUNK = 2000
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles every name that is not ASCII


def export_csv(store: Store, view: Exportable, first: date | None = None, last: date | None = None) -> Iterator[str]:
    """The rows that start on the local days from `first` to `last`, oldest first, in chunks of text."""
    when = column(_ORDERED_BY.get(view, "started_at"))
    with store.reading() as connection:
        zone = read_home(connection).zone

        def start_of(day: date) -> str:
            return day.isoformat() if view == "daily_measures" else to_text(at_local(day, 0, zone))

        bounds: list[ColumnElement[bool]] = []
        if first:
            bounds.append(when >= start_of(first))
        if last:
            bounds.append(when < start_of(last + timedelta(days=1)))
        result = connection.execute(select(text("*")).select_from(table(view)).where(*bounds).order_by(when))
        yield _BYTE_ORDER_MARK + _lines([result.keys()])
        for rows in result.partitions(_ROWS_A_CHUNK):
            yield _lines(rows)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(safe_cell, row) for row in rows)
    return lines.getvalue()
