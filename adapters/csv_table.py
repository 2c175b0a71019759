"""Reads named columns from a CSV as spreadsheets save it: any delimiter, any order, titles above, empty rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from ..home.errors import InputError
from .text_file import NOT_TEXT, Progress, check_length, read_blocks

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 50


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], encoding: str, progress: Progress | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number, and its cells in the order of `columns`, which gives each column's other names."""
    check_length([path], encoding)
    lines = (line + "\n" for block in read_blocks(path, encoding, progress) for line in block)
    header_line, delimiter, header = _find_header(path, lines, columns)
    places = [column_names(header, columns).index(name) for name in columns]
    titles = [header[place].strip() for place in places]  # they come again where files were joined
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in reader:
            row += [""] * (len(header) - len(row))
            cells = [row[place].strip() for place in places]
            text = "".join(cells)
            if "\n" in text:
                raise csv.Error
            if NOT_TEXT.search(text):
                raise InputError(
                    f"{path}, line {line}: this is not plain {encoding} text; save the file as 'CSV UTF-8',"
                    " or give its --encoding, such as windows-1252"
                )
            if text and not row[0].startswith("#") and cells != titles:
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise InputError(f"{path}, line {line}: a quote is not closed on its line") from None


def _find_header(path: Path, lines: Iterator[str], columns: Mapping[str, Sequence[str]]) -> tuple[int, str, list[str]]:
    nearest: tuple[int, int, list[str]] = (0, 0, [])
    empty = True
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES), 1):
        empty &= line.isspace()
        for delimiter in DELIMITERS:
            header = column_names(cells_of(line, delimiter), columns)
            missing = [name for name in columns if name not in header]
            if doubled := [name for name in columns if header.count(name) > 1 and not missing]:
                raise InputError(f"{path}, line {number}: two columns stand for '{doubled[0]}'; rename one")
            if not missing:
                return number, delimiter, cells_of(line, delimiter)
            nearest = max(nearest, (len(columns) - len(missing), -number, missing))
    found, number, missing = nearest
    if empty:
        raise InputError(f"{path} is empty")
    if found > 1:
        raise InputError(f"{path}, line {-number}: no column '{missing[0]}'; the header needs {','.join(columns)}")
    raise InputError(f"{path} has no header; its first line should be {','.join(columns)}")


def cells_of(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def column_names(cells: list[str], columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Cells as column names. Another name counts only where the column's own is absent."""
    words = ["_".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in cells]
    known = {other: name for name, others in columns.items() if name not in words for other in others}
    return [known.get(word, word) for word in words]
