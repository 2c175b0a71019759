"""Lays labels over one another: where two overlap for one resident, the later one holds."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

from ..home.activities import Label

Note = TypeVar("Note")


class Overlay(Generic[Note]):
    """Each resident's pieces of labels, in order and apart, with a note on where each came from."""

    def __init__(self) -> None:
        self._pieces: dict[str | None, list[tuple[Label, Note]]] = defaultdict(list)

    def __iter__(self) -> Iterator[tuple[Label, Note]]:
        return (piece for pieces in self._pieces.values() for piece in pieces)

    def lay(self, label: Label, note: Note) -> None:
        pieces, covered = self._pieces[label.resident], self._under(label)
        before = [(old._replace(end=label.start), own) for old, own in pieces[covered] if old.start < label.start]
        after = [(old._replace(start=label.end), own) for old, own in pieces[covered] if old.end > label.end]
        pieces[covered] = [*before, (label, note), *after]

    def uncovered(self, label: Label) -> Iterator[Label]:
        """What would show of a label that lay beneath all the others."""
        start = label.start
        for piece, _ in self._pieces[label.resident][self._under(label)]:
            if start < piece.start:
                yield label._replace(start=start, end=piece.start)
            start = piece.end
        if start < label.end or start == label.start:
            yield label._replace(start=start)

    def _under(self, label: Label) -> slice:
        pieces = self._pieces[label.resident]
        first = bisect_right(pieces, label.start, key=lambda piece: piece[0].end)
        return slice(first, bisect_left(pieces, label.end, lo=first, key=lambda piece: piece[0].start))
