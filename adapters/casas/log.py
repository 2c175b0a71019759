"""Reads logs whole: events in time order, labels, and an account of every line."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import tzinfo
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.errors import InputError
from ...home.events import Events
from ...home.limits import MAX_EVENTS_A_DAY, MAX_SPAN, MAX_SPAN_YEARS
from ..dialect import PLAIN, Dialect
from ..outliers import flood, stray
from ..text_file import Progress
from .entry import Tag
from .header import NEEDED
from .labelling import LabelledLines, Segment, find_stretches
from .line_report import LineReport, Remark
from .scanner import NO_SENSOR, ScannedLines, scan

Order = NDArray[np.intp] | slice  # a slice where the rows are right as they stand, which saves copying them


class LoggedEvents(Events):
    """All the events of a log, which know the lines that each label covers. A part or an altered copy does not."""

    stretches: Sequence[LabelledLines] = ()
    written: Events  # a row for each line

    @cached_property
    def segments(self) -> list[Segment]:
        return [stretch.segment(self.written) for stretch in self.stretches]


class Log:
    """What `read_logs` found: `events`, `labels`, `segments`, `annotations`, and a `report` on the lines."""

    def __init__(self, rows: ScannedLines, kept: Order, report: LineReport) -> None:
        self.events = LoggedEvents(**vars(rows.events[kept]))
        if stretches := find_stretches(rows, report):
            self.events.stretches, self.events.written = stretches, rows.events
        self.report = report
        self.rooms = rows.rooms  # by sensor, where the log names them
        labels = dict.fromkeys(stretch.label for stretch in stretches)
        self.labels = sorted((label for label in labels if label.start < label.end), key=lambda label: label.start)
        if moments := len(labels) - len(self.labels):
            report.notes.append(f"Labels that last no time, and so count only as segments: {moments:,}")
        self._notes, self._note = rows.notes, rows.note[kept] if len(rows.notes) > 1 else None

    @property
    def segments(self) -> list[Segment]:
        """Each labelled stretch of lines with its own events, even where stretches overlap in time."""
        return self.events.segments

    @cached_property
    def annotations(self) -> list[tuple[Tag, ...]]:
        """For each of `events`, the labels on its own line."""
        if self._note is None:
            return [()] * len(self.events)
        return [self._notes[note].tags for note in self._note.tolist()]


def read_logs(
    paths: Sequence[Path],
    zone: tzinfo,
    strict: bool = False,
    progress: Progress | None = None,
    dialect: Dialect = PLAIN,
) -> Log:
    """Times that name no zone are in `zone`. With `strict`, a line to repair or reject is an error."""
    rows, report = scan(paths, zone, dialect, progress)
    kept = _in_time_order(rows.events)
    if (strays := stray(rows.events.time[kept])).any():
        kept = _without(kept, strays, Remark.STRAY, rows, report)
    if (repeats := _repeats(rows.events[kept])).any():
        kept = _without(kept, repeats, Remark.REPEAT, rows, report)
    _check_each_file(report)
    if row := flood(rows.events.time[kept]):
        where = report.place(rows.line[kept][row])
        raise InputError(f"{where}: over {MAX_EVENTS_A_DAY:,} events in 24 hours; leave out the busiest sensors")
    log = Log(rows, kept, report)
    if strict and (flaw := report.first_flaw()):
        raise InputError(f"{flaw}; mend the line, or leave out --strict")
    if log.events.time[-1] - log.events.time[0] > MAX_SPAN:
        first, last = (report.place(line) for line in rows.line[kept][[0, -1]])
        raise InputError(f"{first} and {last} are over {MAX_SPAN_YEARS} years apart; check their dates")
    return log


def _in_time_order(events: Events) -> Order:
    sound = (events.sensor != NO_SENSOR) & ~np.isnan(events.time)
    if sound.all() and (events.time[1:] >= events.time[:-1]).all():
        return slice(None)
    return np.argsort(np.where(sound, events.time, np.inf), kind="stable")[: np.count_nonzero(sound)]


def _without(kept: Order, unwanted: NDArray[np.bool_], remark: Remark, rows: ScannedLines, report: LineReport) -> Order:
    kept = np.arange(len(unwanted)) if isinstance(kept, slice) else kept
    report.remark(rows.line[kept[unwanted]], remark)
    if remark.outcome == "rejected":
        rows.events.time[kept[unwanted]] = np.nan  # so that no label ends there
    return kept[~unwanted]


def _repeats(events: Events) -> NDArray[np.bool_]:
    """Events that say just what their sensor last said, at the same instant. ON, OFF, ON in one second has none."""
    repeats = np.zeros(len(events), bool)
    tied = events.time[1:] == events.time[:-1]
    rows = np.flatnonzero(np.append(tied, False) | np.append(False, tied)) if tied.any() else np.zeros(0, np.intp)
    rows = rows[np.argsort(events.sensor[rows].astype(np.int16), kind="stable")]
    same = np.ones(max(len(rows) - 1, 0), bool)
    for column in (events.time, events.sensor, events.state, events.reading.view(np.int64)):  # as bits, NaN is NaN
        values = column[rows]
        same &= values[1:] == values[:-1]
    repeats[rows[1:][same]] = True
    return repeats


def _check_each_file(report: LineReport) -> None:
    """Damage is rare. Where most lines seem damaged, the columns are not what they were taken for."""
    gives_event = np.array([remark.outcome not in ("skipped", "rejected") for remark in Remark])
    for path, start, remarks in zip(
        report.paths, report.starts, np.split(report.remarks, report.starts[1:]), strict=True
    ):
        misfits = (remarks == int(Remark.MISFIT)) | (remarks == int(Remark.DAMAGED_NOTE))
        skipped = (remarks == int(Remark.BLANK)) | (remarks == int(Remark.TITLE))
        if np.count_nonzero(misfits) > max(np.count_nonzero(~skipped) / 2, 1):
            raise InputError(
                f"{report.place(start + int(misfits.argmax()))}: like most lines, this fits no known layout; name the"
                f" columns in a header: {NEEDED}, and any labels are resident,activity"
            )
        if gives_event[remarks].any():
            continue
        if not (remarks > Remark.BLANK).any():
            raise InputError(f"{path} is empty")
        worst = int(remarks.argmax())
        if (remark := list(Remark)[remarks[worst]]).outcome == "rejected":
            advice = f", and {NEEDED}" if remark in (Remark.NO_VALUE, Remark.NO_TIME) else ""
            where = report.place(start + worst)
            raise InputError(f"{where}: {remark.reason}; no line of this file gives an event{advice}")
        raise InputError(f"{path} has no line like '2024-01-31 18:30:00 M01 ON'; {NEEDED}")
