"""Which file each label came from, so that a mended file replaces the faulty one, and a file can be withdrawn."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from sqlalchemy import Connection, bindparam, select

from ..home.activities import Label
from .labels import add_labels, label_rows
from .moments import from_text, to_text
from .progress import mark_changed

_Key = tuple[str | None, str, float, float]


def add_label_files(
    connection: Connection, files: Mapping[str, Sequence[Label]], start: float, end: float
) -> dict[str | None, int]:
    """Stores the labels of a recording from `start` to `end`, by the path of the file that each is from.

    Returns how many labels were withdrawn from each earlier file that these replace. One with the same path is
    replaced whole, if it labels any of this time. Another is replaced for this time, if these label most of it again.
    Labels whose file was never noted count as one file, None.
    """
    given = [label for labels in files.values() for label in labels]
    if not given:
        return {}
    start, end = min(start, *(label.start for label in given)), max(end, *(label.end for label in given))
    wanted, labelled, withdrawn = set(map(_key, given)), _Labelled(given), {}
    for file, labels in _stored(connection).items():
        within = [label for label in labels if label.start < end and label.end > start]
        if file in files and within:
            replaced = labels
        else:
            replaced = within if sum(map(labelled.holds, within)) > len(within) / 2 else []
        if unwanted := [label for label in replaced if _key(label) not in wanted]:
            withdrawn[file] = remove_labels(connection, unwanted)
    add_labels(connection, given)
    ids = _ids(connection)
    rows = [{"label": ids[_key(label)], "path": file} for file, labels in files.items() for label in labels]
    connection.execute(
        label_rows.update().where(label_rows.c.id == bindparam("label")).values(file=bindparam("path")), rows
    )
    return withdrawn


def labels_from(connection: Connection, file: str) -> list[Label]:
    return _stored(connection).get(file, [])


def remove_labels(connection: Connection, labels: Iterable[Label]) -> int:
    """As if no file had ever held them: what they taught is worked out again. Returns how many were stored."""
    ids = _ids(connection)
    found = {ids[_key(label)]: label for label in labels if _key(label) in ids}
    if found:
        connection.execute(
            label_rows.delete().where(label_rows.c.id == bindparam("label")), [{"label": n} for n in found]
        )
        mark_changed(connection, min(label.start for label in found.values()))
    return len(found)


class _Labelled:
    """The time that some labels cover, for each resident."""

    def __init__(self, labels: Sequence[Label]) -> None:
        own: dict[str | None, list[Label]] = defaultdict(list)
        for label in sorted(labels, key=lambda label: label.start):
            own[label.resident].append(label)
        self._starts = {who: [label.start for label in theirs] for who, theirs in own.items()}
        self._reach = {who: list(accumulate((label.end for label in theirs), max)) for who, theirs in own.items()}

    def holds(self, label: Label) -> bool:
        middle = (label.start + label.end) / 2
        begun = bisect_right(self._starts.get(label.resident, []), middle)
        return begun > 0 and self._reach[label.resident][begun - 1] > middle


def _rows(connection: Connection) -> Iterable[tuple[int, str | None, Label]]:
    for row in connection.execute(select(label_rows).where(label_rows.c.source == "file")):
        yield row.id, row.file, Label(row.resident or None, row.activity, row.started_at, row.ended_at)


def _stored(connection: Connection) -> dict[str | None, list[Label]]:
    files: dict[str | None, list[Label]] = defaultdict(list)
    for _, file, label in _rows(connection):
        files[file].append(label)
    return files


def _ids(connection: Connection) -> dict[_Key, int]:
    return {_key(label): number for number, _, label in _rows(connection)}


def _key(label: Label) -> _Key:
    """With its times as they come back from the database, which keeps microseconds."""
    return label.resident, label.activity, from_text(to_text(label.start)), from_text(to_text(label.end))
