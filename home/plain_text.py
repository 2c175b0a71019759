"""Users' text and tables, safe to print on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

_CONTROL_CHARACTERS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def printable(value: object) -> str:
    """Users' text must not be able to move the cursor or break a line."""
    return "" if value is None else str(value).translate(_CONTROL_CHARACTERS)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Lines of aligned columns, with numbers to the right. Nothing is cut short or wrapped."""
    cells = [[printable(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        columns = zip(row, widths, numeric, strict=True)
        yield "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in columns).rstrip()
