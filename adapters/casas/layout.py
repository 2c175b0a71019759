"""Reads a log's lines by its layout: as its header says, or in the CASAS order if it has none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ...home.errors import InputError
from ..csv_table import DELIMITERS, MOST_TITLE_LINES, is_null
from ..timestamps import time_length
from .entry import LogEntry, end_of_spell, named_entry, parse_entry, start_of_spell
from .header import TIMES, FoundHeader, as_header, find_header
from .line_report import Remark

_USUAL_ORDER = re.compile("(date |time |date time )(room )?sensor value( activity)?( mark)?")
_ENTRY_COLUMNS = ("room", "sensor", "value", "resident", "activity", "mark")
_ENDS = "\x1e"  # marks the line that is made for the end of a spell
_UNCLOSED = "\x1f"  # stands for the cells that an unclosed quote has swallowed


class LogLayout:
    """The CASAS order: time, sensor, value and any labels."""

    titles: tuple[str, ...] = ()
    is_usual = True
    has_spells = False
    title_lines = 0  # those down to the header
    left_out: tuple[str, ...] = ()

    def time_first(self, lines: list[str]) -> list[str]:
        """One line for each, or with spells two, that begins with its time. Any other line has none."""
        return lines

    def entry(self, text: str) -> LogEntry:
        """From what follows the time in one of those."""
        return parse_entry(text)

    def is_header_again(self, line: str, place: str) -> bool:
        """Files that were joined have a header each. Raises for one that would change what the columns mean."""
        if not (header := as_header(line)):
            return False
        if [*filter(None, header.titles)] != [*filter(None, self.titles)]:
            try:
                alike = self.is_usual and (found := find_header([line], place)) and _Table(found, place).is_usual
            except InputError:
                alike = False
            if not alike:
                raise InputError(f"{place}: a header with other columns; give each part as a file of its own")
        return True


def find_layout(path: Path, blocks: Iterator[list[str]]) -> tuple[LogLayout, Iterator[list[str]]]:
    """The layout that the first lines show, and all the lines again."""
    head: list[str] = []
    while len(head) <= MOST_TITLE_LINES and (block := next(blocks, None)):
        head += block
    found = find_header(head[: MOST_TITLE_LINES + 1], str(path))
    return _Table(found, str(path)) if found else LogLayout(), chain([head or [""]], blocks)


class _Table(LogLayout):
    def __init__(self, found: FoundHeader, name: str) -> None:
        self._name, self._header, self.title_lines, self.titles = name, found.header, found.number, found.header.titles
        # Columns with no title, after all the others, hold labels as a CASAS line does.
        self._width = max(place for place, title in enumerate(self.titles) if title) + 1
        columns = found.columns[: self._width]
        first_row = dict(zip(columns, found.first_row, strict=False))
        if "date" in columns and time_length(first_row.get("time") or first_row.get("start", "")):
            columns[columns.index("date")] = ""  # the time has its own
        self.is_usual = _USUAL_ORDER.fullmatch(" ".join(columns)) is not None and not found.header.quoted
        self.has_spells = "start" in columns
        unused = [place for place, column in enumerate(columns) if not column and (place or self.titles[0])]
        self.left_out = tuple(self.titles[place] or f"number {place + 1}" for place in unused)

        self._times = [columns.index(column) for column in TIMES[:3] if column in columns]
        self._end = columns.index("end") if self.has_spells else None
        self._places = [place for place, column in enumerate(columns) if column in _ENTRY_COLUMNS]
        self._columns = [columns[place] for place in self._places]
        self._takes_more = columns[-1] in ("value", "activity", "mark") and "value" in columns
        self._first_is_read = columns[0] in (*TIMES, *_ENTRY_COLUMNS)
        self._homes = _Homes(columns, self.titles, self._times[0])
        self._seen = 0

    def time_first(self, lines: list[str]) -> list[str]:
        titles = min(max(self.title_lines - self._seen, 0), len(lines))
        self._seen += len(lines)
        if self.is_usual:  # they are as they should be, and splitting each would take three times as long
            return [""] * titles + lines[titles:] if titles else lines
        rows = [[]] * titles + [self._cells(line) for line in lines[titles:]]
        self._homes.check(rows, self._name)
        return [line for cells in rows for line in self._lines(cells)]

    def _cells(self, line: str) -> list[str]:
        if line.startswith("#") and self._first_is_read and not line.startswith("#N/A"):
            return []
        cells = self._header.cells(line)
        if len(cells) < self._width:
            cells += [_UNCLOSED if line.count('"') % 2 else ""] * (self._width - len(cells))
        return cells

    def _lines(self, cells: list[str]) -> tuple[str, ...]:
        if not cells:
            return ("", "") if self.has_spells else ("",)
        when = [cells[place].strip() for place in self._times]
        said = [cells[place] for place in self._places] + cells[self._width :]
        rest = "\t".join([cell.replace("\t", " ") for cell in said])
        start = f"{' '.join(when)}\t{rest}"
        if self._end is None:
            return (start,)
        end = cells[self._end].strip()
        if is_null(end):  # it still lasts
            return start, f"{' '.join(when)}\t{_ENDS}"
        return start, f"{' '.join([*when[:-1], end])}\t{_ENDS}{rest}"

    def entry(self, text: str) -> LogEntry:
        if self.is_usual:
            text = text.lstrip("\"'").lstrip(" ")
            cells = self._header.cells(text)
            if self._header.delimiter != " ":
                cells = cells[1:] if text.startswith(self._header.delimiter) else []
            elif text.startswith(tuple(DELIMITERS)):
                cells = []
            return self._named(cells) if len(cells) > 1 else parse_entry(text)  # not delimited as the header is
        if not text.startswith("\t"):
            return LogEntry(Remark.AFTER_TIME)
        if text == f"\t{_ENDS}":
            return LogEntry(Remark.CLEAN)
        if _UNCLOSED in text:
            return LogEntry(Remark.OPEN_QUOTE)
        entry = self._named(text[1:].removeprefix(_ENDS).split("\t"))
        if not self.has_spells:
            return entry
        return end_of_spell(entry) if text[1:].startswith(_ENDS) else start_of_spell(entry)

    def _named(self, cells: list[str]) -> LogEntry:
        more = [cell for cell in cells[len(self._columns) :] if not is_null(cell.strip())]
        if more and not self._takes_more:
            return LogEntry(Remark.MISFIT)
        return named_entry(self._columns, cells, more)


class _Homes:
    """Refuses a table that holds several homes, as data sets do."""

    def __init__(self, columns: list[str], titles: tuple[str, ...], time: int) -> None:
        # Beside triggers an `id` is the home's, unless each row has its own.
        column = "home" if "home" in columns else "id" if "id" in columns and "value" not in columns else None
        self._place = columns.index(column) if column else None
        self._title = titles[columns.index(column)] if column else ""
        self._shared = column == "home"
        self._time = time
        self._ids: list[str] = []  # the first two

    def check(self, rows: list[list[str]], name: str) -> None:
        if self._place is None:
            return
        events = dict.fromkeys(tuple(cells) for cells in rows if cells and re.search(r"\d", cells[self._time]))
        ids = [cells[self._place].strip() for cells in events]
        self._shared |= len(set(ids)) < len(ids)
        self._ids = list(dict.fromkeys(self._ids + ids))[:2]
        if self._shared and len(self._ids) > 1:
            shown = " and ".join(repr(text[:40]) for text in self._ids)
            raise InputError(
                f"{name}: the column {self._title!r} holds {shown}; if those are homes, give each as a file of its own,"
                " and if they are sensors, rename the column to 'sensor'"
            )
