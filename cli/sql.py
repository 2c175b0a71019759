"""Prints the answer to a user's SQL. It starts fast: nothing here may import numpy or the config."""

from __future__ import annotations

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from ..home.errors import InputError
from ..home.spreadsheet import safe_cell
from ..store.database import Store
from ..store.query import run_query
from .terminal import table

MOST_TABLE_ROWS = 100_000  # a table must be held whole to be aligned; CSV and JSON are streamed
_VIEWS = """
    SELECT v.name, (SELECT group_concat(name, ', ') FROM pragma_table_info(v.name))
    FROM sqlite_master v WHERE v.type = 'view' ORDER BY 1
"""

Rows = Iterable[Sequence[object]]


def print_answer(database: Path, query: str, form: str) -> None:
    with Store(database, "read") as store:
        try:
            with run_query(store, query) as answer:
                {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](*answer)
        except InputError as error:
            if re.search(r'no such (table|column)|near "\."', str(error)):  # the last is a shell's `.tables`
                raise InputError(f"{error}; {_what_there_is(store, query, 'such column' in str(error))}") from error
            raise


def _what_there_is(store: Store, query: str, columns: bool) -> str:
    with run_query(store, _VIEWS) as (_, rows):
        views = {str(name): own for name, own in rows}
    if columns and (named := [name for name in views if name in re.findall(r"\w+", query.lower())]):
        return "; ".join(f"`{name}` has {views[name]}" for name in named)
    return f"the views are {', '.join(views)}"


def _print_table(columns: list[str], rows: Rows) -> None:
    shown = list(islice(rows, MOST_TABLE_ROWS + 1))
    if len(shown) > MOST_TABLE_ROWS:
        raise InputError(f"the answer has over {MOST_TABLE_ROWS:,} rows; add a LIMIT, or use --csv or --json")
    print("\n".join(table(columns, shown)))


def _print_csv(columns: list[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(safe_cell, columns))
    writer.writerows(map(safe_cell, row) for row in rows)


def _print_json(columns: list[str], rows: Rows) -> None:
    if len(set(columns)) < len(columns):
        raise InputError("two columns have the same name, which JSON cannot hold; rename one with AS")
    encode = json.JSONEncoder(default=bytes.hex).encode
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        sys.stdout.write((",\n" if number else "") + encode(dict(zip(columns, row, strict=True))))
    sys.stdout.write("]\n")
