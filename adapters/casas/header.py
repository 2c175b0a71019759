"""A log's header: what its names say that the columns hold, and how it is told from titles and from events."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...home.errors import InputError
from ...home.spelling import listed
from ..csv_table import DELIMITERS, cells_of, column_name, column_names, has_row_name, unquoted
from ..timestamps import time_length
from .entry import CLOCK, parse_entry

NEEDED = "a log needs the columns time,sensor,value, or start,end,sensor,value, or for triggers only time,sensor"
TIMES = ("date", "time", "start", "end")

_COLUMNS = {
    "date": ("day",),
    "time": ("timestamp", "time_stamp", "datetime", "date_time", "date_and_time", "ts", "event_time", "local_time"),
    "start": ("start_time", "starttime", "started_at", "begin", "begin_time", "from"),
    "end": ("end_time", "endtime", "ended_at", "stop", "stop_time", "to"),
    "room": ("location", "location_name", "room_name", "area", "zone"),
    "sensor": ("sensor_id", "sensorid", "sensor_name", "sensorname"),
    "value": ("state", "message", "sensor_value", "sensor_state", "sensor_status", "reading", "status", "val"),
    "resident": ("resident_id", "residentid", "resident_name", "person", "who", "occupant"),
    "activity": ("label", "labels", "task", "task_id", "taskid", "activity_label", "activity_name"),
    "mark": ("marker", "begin_end"),
    "home": ("home_id", "house", "house_id", "household", "household_id", "patient_id"),
    "id": (),
    "row": ("index", "unnamed_0", "x", "1", "no"),  # as pandas, R and people title the row numbers
}
# Names that often mean something else, and so count only where no column has a better one.
_LAST_RESORTS = {
    "sensor": ("entity_id", "entity", "device", "device_id", "device_name", "name"),
    "value": ("event",),
    "activity": ("annotation", "activity_id"),
    "mark": ("annotation",),
}
_KNOWN = {*_COLUMNS, *(name for table in (_COLUMNS, _LAST_RESORTS) for names in table.values() for name in names)}
_NUMBERED = re.compile(r"^(resident|task|activity|label)(?:_?id)?_?\d$")  # one pair for each resident
_REMARKS = re.compile("(note|remark|comment)s?")
_LIKE_A_LABEL = re.compile("activit|label|task|annotation")

RULE = re.compile(r"[-=+:|\s]*")  # under a header that was laid out for the eye
_PLACEHOLDER = re.compile(r"(v|x|col|column|field|unnamed)?_?\d*")  # R's and pandas' names for columns that had none
_WORD = r""""[^"]*"|{}\d\d?:\d\d\S*(?: [AaPp][Mm]\b)?|\S+"""
_WORDS_DATE_APART, _WORDS_DATE_JOINED = (re.compile(_WORD.format(date)) for date in ("", r"(?:\d+[-/.]\w+[-/.]\d+ +)?"))
_SPACED_TITLE = re.compile(r'"[^"]*"|(?:start|end|sensor) (?:time|id)\b|\S+', re.IGNORECASE)


def count_known(titles: Sequence[str]) -> int:
    return sum(column_name(title) in _KNOWN for title in titles)


def read_columns(titles: Sequence[str]) -> list[str]:
    """What each column holds, as a key of `_COLUMNS`; "" for one to leave out. Raises if they make no known layout."""
    words = [_NUMBERED.sub(r"\1", column_name(title)) for title in titles]
    if "state" in words and {"last_changed", "last_updated"} & {*words}:
        raise InputError("this is Home Assistant's history; use `kettleon import`")
    columns = _by_name(words)
    unknown = [title for title, word, column in zip(titles, words, columns, strict=True) if word and not column]
    unknown = [title for title in unknown if not _REMARKS.fullmatch(column_name(title))]
    if "time" in columns or not {"start", "end"} <= {*columns}:
        unused = {"start": "mark" if "begin" in words else "", "end": ""}
        columns = [unused.get(column, column) for column in columns]
    if "sensor" not in columns and (stand_in := _stand_in_for_sensor(columns, unknown)):
        columns[columns.index(stand_in)] = "sensor"
    _check_complete(columns, titles, unknown)
    return columns


def _by_name(words: list[str]) -> list[str]:
    columns = [name if name in _COLUMNS else "" for name in column_names(words, _COLUMNS)]
    for place, column in enumerate(columns):
        if column == "row" and any(word and not word.startswith("unnamed") for word in words[:place]):
            columns[place] = ""  # row numbers come first
        elif column and column in columns[:place]:
            if words[place] not in words[:place]:
                columns[place] = ""  # as with sensor_id and sensor_name: the first counts
            elif column not in ("resident", "activity", "row"):
                raise InputError(f"two columns stand for '{column}'; rename one")
    for column, names in _LAST_RESORTS.items():
        places = [words.index(name) for name in names if name in words and not columns[words.index(name)]]
        if places and column not in columns:
            columns[places[0]] = column
    return columns


def _stand_in_for_sensor(columns: list[str], unknown: list[str]) -> str | None:
    """An `id` that comes first is that of the row or the home. A place is the sensor only if nothing else can be."""
    if "id" in columns[1:] and ("value" in columns or "room" not in columns):
        return "id"
    if "room" in columns and "start" not in columns and not unknown and not {"id", "value"} <= {*columns}:
        return "room"
    return None


def _check_complete(columns: list[str], titles: Sequence[str], unknown: list[str]) -> None:
    if "sensor" not in columns and {"activity", "start", "end"} <= {*columns}:
        raise InputError("these are labels, not sensor events; give the file as --labels, beside a log")
    found = {"time": bool({*TIMES} & {*columns}), "sensor": "sensor" in columns}
    found["value"] = "value" in columns or not unknown  # or else one of them may hold the value
    if missing := [column for column, is_there in found.items() if not is_there]:
        raise InputError(f"no column '{missing[0]}' among {_shown(titles)}; {NEEDED}")
    activities, residents = columns.count("activity"), columns.count("resident")
    if not activities and (alike := [title for title in unknown if _LIKE_A_LABEL.search(title.casefold())]):
        raise InputError(f"cannot tell what {_shown(alike)} holds; labels need the columns resident,activity")
    if activities and activities != max(residents, 1):
        raise InputError("each 'activity' column needs its own 'resident' column, and the other way round")


def _shown(titles: Sequence[str]) -> str:
    return listed(repr(title[:40]) for title in titles if title)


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


class FoundHeader(NamedTuple):
    header: Header
    columns: list[str]
    number: int  # of the header's line, from 1; 0 if the log has none
    first_row: list[str]


def find_header(lines: Sequence[str], name: str) -> FoundHeader | None:
    """In the first lines of the file `name`. Raises if there is a header, but of no known layout."""
    written = [(number, line) for number, line in enumerate(lines, 1) if not RULE.fullmatch(line)]
    refusal = None
    for place, (number, line) in enumerate(written):
        if (length := time_length(line)) and parse_entry(line[length:]).sensor:
            break
        row = next((row for _, row in written[place + 1 :] if row.strip(DELIMITERS) and row[0] != "#"), "")
        if header := as_header(line, row):
            try:
                return FoundHeader(header, read_columns(header.titles), number, header.cells(row))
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


def _unnamed_spells(rows: list[str]) -> FoundHeader | None:
    """Two times, a sensor and a 1 or an ON, on every line, can mean nothing else."""
    for delimiter in (*DELIMITERS, " ") if rows else ():
        header = Header(("start", "end", "sensor", "value"), delimiter)
        if all(
            len(cells) == len(header.titles) and time_length(cells[1]) and cells[3].strip().upper() in ("1", "ON")
            for cells in map(header.cells, rows)
        ):
            return FoundHeader(header, list(header.titles), 0, header.cells(rows[0]))
    return None
