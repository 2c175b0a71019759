"""Tells a log's header from the titles above it, and from the events of a log that has none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...home.errors import InputError
from ..csv_table import DELIMITERS, cells_of, column_name, has_row_name, unquoted
from ..timestamps import time_length
from .columns import count_known, read_columns
from .entry import CLOCK, parse_entry

RULE = re.compile(r"[-=+:|\s]*")  # under a header that was laid out for the eye
_PLACEHOLDER = re.compile(r"(v|x|col|column|field|unnamed)?_?\d*")  # R's and pandas' names for columns that had none
_WORD = r""""[^"]*"|{}\d\d?:\d\d\S*(?: [AaPp][Mm]\b)?|\S+"""
_WORDS_DATE_APART, _WORDS_DATE_JOINED = (re.compile(_WORD.format(date)) for date in ("", r"(?:\d+[-/.]\w+[-/.]\d+ +)?"))
_SPACED_TITLE = re.compile(r'"[^"]*"|(?:start|end|sensor) (?:time|id)\b|\S+', re.IGNORECASE)


class Header(NamedTuple):
    titles: tuple[str, ...]
    delimiter: str  # a space stands for any run of white space
    quoted: bool = False  # each whole row is in quotes
    dated: bool = False  # the date has a column of its own

    def cells(self, line: str) -> list[str]:
        line = unquoted(line) if self.quoted else line
        if self.delimiter == " ":
            return [word.strip('"') for word in (_WORDS_DATE_APART if self.dated else _WORDS_DATE_JOINED).findall(line)]
        return cells_of(line, self.delimiter) if '"' in line else line.split(self.delimiter)


class Found(NamedTuple):
    header: Header
    columns: list[str]
    number: int  # of the header's line, from 1; 0 if the log has none
    first_row: list[str]


def find_header(lines: Sequence[str], name: str) -> Found | None:
    """In the first lines of the file `name`. Raises if there is a header, but of no known layout."""
    written = [(number, line) for number, line in enumerate(lines, 1) if not RULE.fullmatch(line)]
    refusal = None
    for place, (number, line) in enumerate(written):
        if (length := time_length(line)) and parse_entry(line[length:]).sensor:
            break
        row = next((row for _, row in written[place + 1 :] if row.strip(DELIMITERS) and row[0] != "#"), "")
        if header := as_header(line, row):
            try:
                return Found(header, read_columns(header.titles), number, header.cells(row))
            except InputError as error:
                refusal = refusal or InputError(f"{name}, line {number}: {error}")
    if refusal:
        raise refusal
    return _unnamed_spells([line for _, line in written if time_length(line)])


def as_header(line: str, row: str = "") -> Header | None:
    """A line is a header if it has the names of columns, or a word over each cell of the `row` below it."""
    if CLOCK.search(line):
        return None
    text = unquoted(line)
    for delimiter in (*DELIMITERS, " "):
        cells = _SPACED_TITLE.findall(text.lstrip("#/")) if delimiter == " " else cells_of(text, delimiter)
        titles = tuple(cell.strip().strip("\"'") for cell in cells)
        names = [name for name in map(column_name, titles) if not _PLACEHOLDER.fullmatch(name)]
        header = Header(titles, delimiter, text != line, "date" in names and len({"time", "start"} & {*names}) > 0)
        below = header.cells(row)
        if count_known(titles[:1]) and has_row_name(below, len(titles)):
            header = header._replace(titles=("", *titles))
        fits = len(below) == len(header.titles) and bool(CLOCK.search(row) or any(map(time_length, below)))
        known = count_known(names)
        if delimiter == " ":  # a sentence has words too
            is_header = known > 1 and ":" not in line and (fits or known == len(names))
        else:
            is_header = known > 1 or (fits and len(names) > 2 and not line.startswith("#"))
        if is_header:
            return header
    return None


def _unnamed_spells(rows: list[str]) -> Found | None:
    """Two times, a sensor and a 1 or an ON, on every line, can mean nothing else."""
    for delimiter in (*DELIMITERS, " ") if rows else ():
        header = Header(("start", "end", "sensor", "value"), delimiter)
        if all(
            len(cells) == len(header.titles) and time_length(cells[1]) and cells[3].strip().upper() in ("1", "ON")
            for cells in map(header.cells, rows)
        ):
            return Found(header, list(header.titles), 0, header.cells(rows[0]))
    return None
