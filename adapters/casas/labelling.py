"""Makes labelled segments of begin and end marks, and of runs of lines that each carry a label."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Label
from ...home.errors import InputError
from ...home.events import Events
from ...home.limits import MAX_LABELS
from .entry import Tag
from .line_report import LineReport, Remark
from .scanner import NO_SENSOR, ScannedLines


class Segment(NamedTuple):
    label: Label
    events: Events  # from its first line to its last, in time order


class LabelledLines(NamedTuple):
    label: Label
    rows: NDArray[np.intp]  # a view into an order of the rows, so it costs nothing

    def segment(self, events: Events) -> Segment:
        rows = self.rows[events.sensor[self.rows] != NO_SENSOR]
        return Segment(self.label, events[rows[np.argsort(events.time[rows], kind="stable")]])


def find_stretches(rows: ScannedLines, report: LineReport) -> list[LabelledLines]:
    """Marks pair up in the order written, as a file may be whole segments that overlap in time.

    In a file that was shuffled or reversed they do not, and then the order of time is taken.
    """
    if len(rows.notes) == 1:
        return []
    time = rows.events.time
    written = np.flatnonzero(~np.isnan(time))
    in_time = written[np.argsort(time[written], kind="stable")]
    marked = {tag for note in rows.notes for tag, _ in note.marks}
    tags = [[tag for tag in note.tags if tag not in marked] for note in rows.notes]
    runs = partial(_runs, rows, in_time, tags, report.starts)
    # Counted before they are made, since each takes ten times the memory of a line.
    marks = int(np.bincount(rows.note, minlength=len(rows.notes)) @ [len(note.marks) for note in rows.notes])
    if marks // 2 + sum(1 for _ in islice(runs(), MAX_LABELS + 1)) > MAX_LABELS:
        raise InputError(f"the logs hold over {MAX_LABELS:,} labels; take them a part at a time")
    stretches, unpaired = min(_pair_marks(rows, written), _pair_marks(rows, in_time), key=lambda found: len(found[1]))
    for row, remark in unpaired:
        report.remark(rows.line[row], remark)
    return stretches + sorted(runs(), key=lambda run: run.label.start)


def _pair_marks(rows: ScannedLines, order: NDArray[np.intp]) -> tuple[list[LabelledLines], list[tuple[int, Remark]]]:
    has_marks = np.array([bool(note.marks) for note in rows.notes])
    time = rows.events.time
    begun: dict[Tag, int] = {}
    paired: list[tuple[int, LabelledLines]] = []
    unpaired: list[tuple[int, Remark]] = []
    for place in np.flatnonzero(has_marks[rows.note[order]]).tolist():
        row = order[place]
        for tag, begins in rows.notes[rows.note[row]].marks:
            first = begun.pop(tag, None)
            if first is not None and not begins and time[order[first]] <= time[row]:
                paired.append((first, _stretch(tag, order[first : place + 1], time)))
                continue
            if first is not None:
                unpaired.append((order[first], Remark.NO_END))
            if begins:
                begun[tag] = place
            else:
                unpaired.append((row, Remark.NO_BEGIN))
    unpaired += [(order[first], Remark.NO_END) for first in begun.values()]
    return [stretch for _, stretch in sorted(paired, key=lambda pair: pair[0])], unpaired


def _runs(
    rows: ScannedLines, order: NDArray[np.intp], tags: list[list[Tag]], file_starts: list[int]
) -> Iterator[LabelledLines]:
    """A run goes on over other residents' lines, and stops at any other line, or where another file begins.

    `tags` holds those of each note.
    """
    if not any(tags):
        return
    note, file = rows.note[order], np.searchsorted(file_starts, rows.line[order], "right")
    new_file = np.diff(file, prepend=-1) != 0
    changes = np.flatnonzero(new_file | (np.diff(note, prepend=-1) != 0)).tolist()
    running: dict[Tag, slice] = {}
    for first, last in pairwise([*changes, len(order)]):
        here = tags[note[first]]
        residents = {tag.resident for tag in here}
        for tag in list(running):
            of_others = tag.resident and here and not residents & {tag.resident, None}
            if new_file[first] or not (tag in here or of_others):
                yield _stretch(tag, order[running.pop(tag)], rows.events.time)
        for tag in here:
            running[tag] = slice(running[tag].start if tag in running else first, last)
    for tag, places in running.items():
        yield _stretch(tag, order[places], rows.events.time)


def _stretch(tag: Tag, rows: NDArray[np.intp], time: NDArray[np.float64]) -> LabelledLines:
    return LabelledLines(Label(tag.resident, tag.activity, float(time[rows[0]]), float(time[rows[-1]])), rows)
