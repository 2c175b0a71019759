"""A log that has been through a spreadsheet may have a header, with its columns in any order and more of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from ..csv_table import DELIMITERS, MOST_TITLE_LINES, cells_of, column_names

_COLUMNS = {
    "date": ("day",),
    "time": ("timestamp", "datetime", "date_time"),
    "room": ("location",),
    "sensor": ("sensor_id", "sensorid", "sensor_name"),
    "value": ("state", "message", "sensor_value", "reading", "status"),
}
_LABEL_COLUMN = re.compile(r"resident|task|label|activity|annotation|mark|begin|$")


def in_usual_order(blocks: Iterator[list[str]]) -> Iterator[list[str]]:
    """The same lines; under a header, cut down to date, time, room, sensor, value and labels."""
    first = next(blocks, [""])
    for number, line in enumerate(first[:MOST_TITLE_LINES]):
        for delimiter in DELIMITERS:
            header = column_names(cells_of(line, delimiter), _COLUMNS)
            if {"sensor", "value"} <= {*header} and {"date", "time"} & {*header}:
                yield [*first[:number], f"# {line}"]
                yield from _rearranged(chain([first[number + 1 :] or [""]], blocks), line, header, delimiter)
                return
    yield from chain([first], blocks)


def _rearranged(
    blocks: Iterator[list[str]], header_line: str, header: list[str], delimiter: str
) -> Iterator[list[str]]:
    places = [header.index(name) for name in _COLUMNS if name in header]
    places += [place for place, name in enumerate(header) if _LABEL_COLUMN.match(name)]

    def rearranged(line: str) -> str:
        if line == header_line or line.startswith("#"):
            return f"# {line}"
        cells = cells_of(line, delimiter)
        return "\t".join([*(cells[place] for place in places if place < len(cells)), *cells[len(header) :]])

    return blocks if places == list(range(len(header))) else (list(map(rearranged, lines)) for lines in blocks)
