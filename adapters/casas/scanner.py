"""Turns the lines of logs into columns. A log says the same few things again and again, so each is parsed once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ...home.events import Events
from ...home.limits import MAX_KINDS_OF_LABEL, MAX_LOGGED_SENSORS
from ...home.spelling import listed
from ..csv_table import MOST_TITLE_LINES
from ..dialect import Dialect
from ..text_file import Progress, check_length, check_lines, read_blocks
from ..timestamps import TimeColumn, TimeProblem, has_short_year, not_before, time_length
from .entry import LogEntry, Note
from .layout import LogLayout, find_layout
from .line_report import LineReport, Remark

NO_SENSOR = -1
_MOST_REMEMBERED = 8192  # texts, from one block to the next
_Row = tuple[int, int, int, float, int]  # remark, sensor, state, reading and note
_COLUMNS = {"line": np.int32, "sensor": np.int32, "state": np.int8, "reading": np.float64, "note": np.int32}
_BLANK = re.compile(r"""[\s"',;|\x1a]*""")
_COMMENT = re.compile(r"\s*(#|//)")
_RULE_OR_COUNT = re.compile(r"[-=+:|\s]+|```\w*|\W*((length|total|count)\W+\d+|\d+ rows?)\W*", re.IGNORECASE)
_TITLE = re.compile(r"(?!\W*\d\S*\W\d+:\d\d|.*\d:\d\d.*\b(ON|OFF|OPEN|CLOSE)\b)")  # anything but an event gone wrong
_DOUBTS = {
    TimeProblem.TWICE: Remark.TWICE,
    TimeProblem.SKIPPED: Remark.SKIPPED_HOUR,
    TimeProblem.IMPOSSIBLE: Remark.IMPOSSIBLE,
    TimeProblem.UNSET_CLOCK: Remark.UNSET_CLOCK,
}


@dataclass(frozen=True)
class ScannedLines:
    """The lines that begin with a time, in the order written. A rejected one has NO_SENSOR, or NaN for its time.

    A line that holds a spell gives two rows.
    """

    events: Events
    line: NDArray[np.int32]  # as the LineReport counts them
    note: NDArray[np.int32]  # index into `notes`; 0 is none
    notes: list[Note]
    rooms: dict[str, str]  # by sensor, where the log names them


def scan(
    paths: Sequence[Path], zone: tzinfo, dialect: Dialect, progress: Progress | None
) -> tuple[ScannedLines, LineReport]:
    check_length(paths, dialect.encoding)
    scanner = _LineScanner(zone, dialect)
    for number, path in enumerate(paths):
        scanner.read(path, progress and (lambda share, done=number: progress((done + share) / len(paths))))
    return scanner.finish(list(paths))


class _LineScanner:
    def __init__(self, zone: tzinfo, dialect: Dialect) -> None:
        self._zone = zone
        self._times, self._encoding = TimeColumn(zone, dialect.date_order), dialect.encoding
        # They grow in place, where a list of arrays would need its size again to be joined.
        self._columns = {name: bytearray() for name in _COLUMNS}
        self._remarks = bytearray()
        self._starts: list[int] = []
        self._spell_rows: list[range] = []  # starts and ends, in turn
        self._left_out: list[str] = []
        self._sensors: dict[tuple[str, str], tuple[int, str, str]] = {}  # number, room and name as first spelt
        self._notes = {Note(): 0}

    def read(self, path: Path, progress: Progress | None) -> None:
        self._starts.append(len(self._remarks))
        layout, blocks = find_layout(path, read_blocks(path, self._encoding, progress))
        first_row, begun = self._rows, False
        parse = lru_cache(_MOST_REMEMBERED)(lambda text: self._row(layout.entry(text)))
        for lines in blocks:
            begun |= self._take(path, lines, layout, parse, begun)
            check_lines(path, len(self._remarks))
            for found, most, what in (
                (self._sensors, MAX_LOGGED_SENSORS, "sensors; are the columns date, time, sensor and value?"),
                (self._notes, MAX_KINDS_OF_LABEL, "different labels; only labels may follow a value"),
            ):
                if len(found) > most:
                    raise InputError(f"{path}: over {most:,} {what}")
        if layout.has_spells:
            self._spell_rows.append(range(first_row, self._rows))
        self._left_out += layout.left_out

    @property
    def _rows(self) -> int:
        return len(self._columns["state"])

    def _take(
        self, path: Path, written: list[str], layout: LogLayout, parse: Callable[[str], _Row], begun: bool
    ) -> bool:
        """Says whether any line had a time."""
        lines, each = layout.time_first(written), 1 + layout.has_spells
        lengths = self._times.add_lines(lines, together=each)
        timed = np.flatnonzero(lengths)
        remarks = np.zeros(len(written), np.int8)
        before = len(self._remarks) - self._starts[-1]
        preamble = 0 if begun else timed[0] // each if len(timed) else len(written)
        for row in np.flatnonzero(lengths[::each] == 0).tolist():
            if before + row < layout.title_lines:
                remarks[row] = Remark.BLANK if _BLANK.fullmatch(written[row]) else Remark.TITLE
                continue
            remark = _untimed(written[row], lines[row * each], row < preamble and not layout.titles)
            may_be_header = remark is Remark.NO_TIME or (row < preamble and before + row > MOST_TITLE_LINES)
            if may_be_header and layout.is_header_again(written[row], f"{path}, line {before + row + 1}"):
                remark = Remark.TITLE
            remarks[row] = remark
        if len(timed):
            texts: defaultdict[str, int] = defaultdict(count().__next__)
            numbers = [texts[line[length:]] for line, length in zip(lines, lengths.tolist(), strict=True) if length]
            text_of = np.fromiter(numbers, np.intp, len(numbers))
            remark, *columns = zip(*map(parse, texts), strict=True)
            line = timed // each if layout.has_spells else timed
            np.maximum.at(remarks, line, np.array(remark, np.int8)[text_of])
            self._columns["line"] += (line + len(self._remarks)).astype(np.int32).data
            for name, values in zip(("sensor", "state", "reading", "note"), columns, strict=True):
                self._columns[name] += np.array(values, _COLUMNS[name])[text_of].data
        self._remarks += remarks.data
        return len(timed) > 0

    def _row(self, entry: LogEntry) -> _Row:
        sensor = NO_SENSOR
        if entry.sensor:
            key = entry.room.casefold(), entry.sensor.casefold()
            sensor = self._sensors.setdefault(key, (len(self._sensors), entry.room, entry.sensor))[0]
        return entry.remark, sensor, entry.state, entry.reading, self._notes.setdefault(entry.note, len(self._notes))

    def finish(self, paths: list[Path]) -> tuple[ScannedLines, LineReport]:
        report = LineReport(paths, self._starts, np.frombuffer(self._remarks, np.int8))
        columns: list[NDArray] = [np.frombuffer(self._columns[name], kind) for name, kind in _COLUMNS.items()]
        line, sensor, state, reading, note = columns
        spells = np.zeros(len(line), bool)
        for rows in self._spell_rows:
            spells[rows.start : rows.stop] = True
        time, doubts = self._times.settle(lambda row: report.place(line[row]), in_order=~spells)
        for doubt, remark in _DOUBTS.items():
            report.remark(line[doubts == int(doubt)], remark)
        self._check_spells(np.flatnonzero(spells).reshape(-1, 2), time, line, report)
        if self._left_out:
            report.notes.append(f"Columns left out: {listed(dict.fromkeys(self._left_out))}")
        names, rooms = self._names()
        return ScannedLines(Events(names, time, sensor, state, reading), line, note, list(self._notes), rooms), report

    def _check_spells(
        self, pairs: NDArray[np.intp], time: NDArray[np.float64], line: NDArray, report: LineReport
    ) -> None:
        """A spell is kept whole or not at all, or its sensor would stay on."""
        starts, ends = pairs.T
        for start, end in pairs[time[ends] < time[starts]].tolist():
            time[end] = not_before(float(time[start]), float(time[end]), self._zone)
        broken = pairs[~(time[ends] >= time[starts])]
        report.remark(line[broken[:, 0]], Remark.BAD_END)
        time[broken] = np.nan

    def _names(self) -> tuple[tuple[str, ...], dict[str, str]]:
        """A name used in several rooms, such as Sink, stands for several sensors: each takes its room's name too."""
        uses = defaultdict(int)
        for _, name in self._sensors:
            uses[name] += 1
        named = [
            (f"{room}_{name}" if room and uses[name.casefold()] > 1 else name, room)
            for _, room, name in self._sensors.values()
        ]
        return tuple(name for name, _ in named), {name: room for name, room in named if room}


def _untimed(line: str, time_first: str, before_events: bool) -> Remark:
    if _BLANK.fullmatch(line):
        return Remark.BLANK
    if has_short_year(time_first, needs_clock=True):
        return Remark.SHORT_YEAR
    if time_length(time_first):
        return Remark.BAD_END
    is_title = _COMMENT.match(line) or _RULE_OR_COUNT.fullmatch(line) or (before_events and _TITLE.match(line))
    return Remark.TITLE if is_title else Remark.NO_TIME
