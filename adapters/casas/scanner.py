"""Turns the lines of logs into columns. A log says the same few things again and again, so each is parsed once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ...home.events import Events
from ...home.limits import MAX_KINDS_OF_LABEL, MAX_LOGGED_SENSORS
from ..dialect import Dialect
from ..text_file import Progress, check_length, check_lines, read_blocks
from ..timestamps import Doubt, TimeColumn, has_short_year
from .columns import in_usual_order
from .entry import Entry, Note, parse_entry
from .report import Remark, Report

NO_SENSOR = -1
_COLUMNS = {"line": np.int32, "sensor": np.int32, "state": np.int8, "reading": np.float64, "note": np.int32}
_BLANK = re.compile(r"""[\s"',;|\x1a]*""")
_HEADER = re.compile(r"\s*(#|//)|\W*(date|time)\D*$", re.IGNORECASE)
_TITLE = re.compile(r"(?!\W*\d\S*\W\d+:\d\d)")  # anything but a date and time gone wrong
_DOUBTS = {
    Doubt.TWICE: Remark.TWICE,
    Doubt.SKIPPED: Remark.SKIPPED_HOUR,
    Doubt.IMPOSSIBLE: Remark.IMPOSSIBLE,
    Doubt.UNSET_CLOCK: Remark.UNSET_CLOCK,
}


@dataclass(frozen=True)
class Rows:
    """The lines that begin with a time, in the order written. A rejected one has NO_SENSOR, or NaN for its time."""

    events: Events
    line: NDArray[np.int32]  # as the Report counts them
    note: NDArray[np.int32]  # index into `notes`; 0 is none
    notes: list[Note]
    rooms: dict[str, str]  # by sensor, where the log names them


def scan(paths: Sequence[Path], zone: tzinfo, dialect: Dialect, progress: Progress | None) -> tuple[Rows, Report]:
    check_length(paths, dialect.encoding)
    scanner = _Scanner(zone, dialect)
    for number, path in enumerate(paths):
        scanner.read(path, progress and (lambda share, done=number: progress((done + share) / len(paths))))
    return scanner.finish(list(paths))


class _Scanner:
    def __init__(self, zone: tzinfo, dialect: Dialect) -> None:
        self._times, self._encoding = TimeColumn(zone, dialect.date_order), dialect.encoding
        # They grow in place, where a list of arrays would need its size again to be joined.
        self._columns = {name: bytearray() for name in _COLUMNS}
        self._remarks = bytearray()
        self._starts: list[int] = []
        self._sensors: dict[tuple[str, str], tuple[int, str, str]] = {}  # number, room and name as first spelt
        self._notes = {Note(): 0}

    def read(self, path: Path, progress: Progress | None) -> None:
        self._starts.append(len(self._remarks))
        begun = False
        for lines in in_usual_order(read_blocks(path, self._encoding, progress)):
            begun |= self._take(lines, begun)
            check_lines(path, len(self._remarks))
            for found, most, what in (
                (self._sensors, MAX_LOGGED_SENSORS, "sensors; are the columns date, time, sensor and value?"),
                (self._notes, MAX_KINDS_OF_LABEL, "different labels; only labels may follow a value"),
            ):
                if len(found) > most:
                    raise InputError(f"{path}: over {most:,} {what}")

    def _take(self, lines: list[str], begun: bool) -> bool:
        """Says whether any line had a time."""
        lengths = self._times.add_lines(lines)
        timed = np.flatnonzero(lengths)
        remarks = np.zeros(len(lines), np.int8)
        preamble = 0 if begun else timed[0] if len(timed) else len(lines)
        untimed = np.flatnonzero(lengths == 0).tolist()
        remarks[untimed] = [_untimed(lines[row], row < preamble) for row in untimed]
        if len(timed):
            texts: defaultdict[str, int] = defaultdict(count().__next__)
            rests = [line[length:] for line, length in zip(lines, lengths.tolist(), strict=True) if length]
            text_of = np.fromiter(map(texts.__getitem__, rests), np.intp, len(rests))
            remark, *columns = zip(*(self._row(parse_entry(text)) for text in texts), strict=True)
            remarks[timed] = np.array(remark)[text_of]
            self._columns["line"] += (timed + len(self._remarks)).astype(np.int32).data
            for name, values in zip(("sensor", "state", "reading", "note"), columns, strict=True):
                self._columns[name] += np.array(values, _COLUMNS[name])[text_of].data
        self._remarks += remarks.data
        return len(timed) > 0

    def _row(self, entry: Entry) -> tuple[int, int, int, float, int]:
        sensor = NO_SENSOR
        if entry.sensor:
            key = entry.room.casefold(), entry.sensor.casefold()
            sensor = self._sensors.setdefault(key, (len(self._sensors), entry.room, entry.sensor))[0]
        return entry.remark, sensor, entry.state, entry.reading, self._notes.setdefault(entry.note, len(self._notes))

    def finish(self, paths: list[Path]) -> tuple[Rows, Report]:
        report = Report(paths, self._starts, np.frombuffer(self._remarks, np.int8))
        columns: list[NDArray] = [np.frombuffer(self._columns[name], kind) for name, kind in _COLUMNS.items()]
        line, sensor, state, reading, note = columns
        time, doubts = self._times.settle(lambda row: report.place(line[row]))
        for doubt, remark in _DOUBTS.items():
            report.remark(line[doubts == int(doubt)], remark)
        names, rooms = self._names()
        return Rows(Events(names, time, sensor, state, reading), line, note, list(self._notes), rooms), report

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


def _untimed(line: str, before_events: bool) -> Remark:
    if _BLANK.fullmatch(line):
        return Remark.BLANK
    if has_short_year(line, needs_clock=True):
        return Remark.SHORT_YEAR
    return Remark.TITLE if _HEADER.match(line) or (before_events and _TITLE.match(line)) else Remark.NO_TIME
