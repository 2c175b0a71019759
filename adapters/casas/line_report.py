"""What became of each line of a log."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.limits import FIRST_YEAR, LAST_YEAR

OUTCOMES = ("stored", "repaired", "duplicate", "rejected", "skipped")
_MOST_LISTED = 8


class Remark(IntEnum):
    """Where several fit one line, the last of them here counts."""

    outcome: str
    reason: str

    def __new__(cls, outcome: str, reason: str = "") -> Remark:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.outcome, member.reason = len(cls.__members__), outcome, reason
        return member

    CLEAN = "stored", ""
    BLANK = "skipped", "blank"
    TITLE = "skipped", "a title, header or comment"
    REPEAT = "duplicate", "the same event again"
    TWICE = "repaired", "the clocks showed this time twice, and the first was taken"
    SKIPPED_HOUR = "repaired", "the clocks jumped over this time (is the time zone right?)"
    DAMAGED_VALUE = "repaired", "a damaged value that can mean only one thing"
    DAMAGED_MARK = "repaired", "a misspelt or repeated 'begin' or 'end'"
    DAMAGED_NOTE = "repaired", "what follows the value cannot be read, and was left out"
    NO_END = "repaired", "a 'begin' with no 'end', so that label was left out"
    NO_BEGIN = "repaired", "an 'end' with no 'begin' before it, so that label was left out"
    NO_VALUE = "rejected", "no sensor with a value such as ON, OFF, OPEN, CLOSE or a number"
    MISFIT = "rejected", "its cells do not fit the header, or with no header the columns time,sensor,value and labels"
    OPEN_QUOTE = "rejected", "a quote is not closed on its line"
    AFTER_TIME = "rejected", "its time is followed by a word such as CET; write the zone like +01:00, or leave it out"
    BAD_END = "rejected", "its end cannot be read, or is before its start"
    NOT_TEXT = "rejected", "not plain text; if the file is not UTF-8, give its --encoding, such as windows-1252"
    NO_TIME = "rejected", "it does not begin with a date and time such as 2024-01-31 18:30:00"
    SHORT_YEAR = "rejected", "its year has two digits, which needs --date-order dmy or mdy"
    IMPOSSIBLE = "rejected", "no such date or time"
    UNSET_CLOCK = "rejected", f"dated before {FIRST_YEAR} or after {LAST_YEAR}"
    STRAY = "rejected", "dated months away from all the rest"


@dataclass(frozen=True)
class LineReport:
    """Lines are counted from 0, straight through all the files."""

    paths: list[Path]
    starts: list[int]  # each file's first line
    remarks: NDArray[np.int8]  # a Remark for each line
    notes: list[str] = field(default_factory=list)  # on what else was left out

    def remark(self, lines: NDArray[np.integer] | int, remark: NDArray[np.int8] | Remark) -> None:
        self.remarks[lines] = np.maximum(self.remarks[lines], remark)

    @property
    def counts(self) -> dict[str, int]:
        """Lines by outcome; each has one. Repaired lines give events, as stored ones do."""
        counts: dict[str, int] = dict.fromkeys(OUTCOMES, 0)
        for remark in Remark:
            counts[remark.outcome] += int(np.count_nonzero(self.remarks == int(remark)))
        return counts

    def place(self, line: int) -> str:
        file = bisect_right(self.starts, line) - 1
        return f"{self.paths[file]}, line {line - self.starts[file] + 1}"

    def first_flaw(self) -> str | None:
        """Words for the first line that was repaired or rejected."""
        line = int((self.remarks > Remark.REPEAT).argmax()) if len(self.remarks) else None
        if line is None or (remark := list(Remark)[self.remarks[line]]) <= Remark.REPEAT:
            return None
        return f"{self.place(line)}: {remark.reason}"

    def lines(self) -> list[str]:
        """The summary: the counts, then each reason with the first lines that it fits."""
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in self.counts.items() if count)
        summary = [f"Read {len(self.remarks):,} lines: {counts}."]
        for remark in reversed(Remark):
            if remark > Remark.BLANK and len(lines := np.flatnonzero(self.remarks == int(remark))):
                summary.append(f"  {len(lines):,} {remark.outcome}: {remark.reason} ({self._listed(lines)})")
        return summary + [f"  {note}" for note in dict.fromkeys(self.notes)]

    def _listed(self, lines: NDArray[np.intp]) -> str:
        numbers = []
        for line in lines[:_MOST_LISTED].tolist():
            file = bisect_right(self.starts, line) - 1
            numbers.append(f"{self.paths[file].name}:" * (len(self.paths) > 1) + str(line - self.starts[file] + 1))
        return f"line{'s' * (len(lines) > 1)} {', '.join(numbers)}{', ...' * (len(lines) > _MOST_LISTED)}"
