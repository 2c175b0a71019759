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
# An empty cell, as R, pandas, Excel, SQL dumps and people write it.
_NULLS = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "nil", "\\n", "-", "--"))
_QUOTED_ROW = re.compile(r'"(?P<row>(?:[^"]|"")*)"[,;\s]*')


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], encoding: str, progress: Progress | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number, and its cells in the order of `columns`, which gives each column's other names."""
    check_length([path], encoding)
    lines = (line + "\n" for block in read_blocks(path, encoding, progress) for line in block)
    header_line, text, delimiter = _find_header(path, lines, columns)
    if unquoted(text) != text:
        lines = (unquoted(line.rstrip("\n")) + "\n" for line in lines)
    header = cells_of(unquoted(text), delimiter)
    places = [column_names(header, columns).index(name) for name in columns]
    titles = [header[place].strip() for place in places]  # they come again where files were joined
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in reader:
            if len(row) < len(header):
                row += [""] * (len(header) - len(row))
            elif len(row) > len(header) and 0 in places and has_row_name(row, len(header)):
                del row[0]
            cells = [row[place].strip() for place in places]
            text = "".join(cells)
            if "\n" in "".join(row) and ("\n" in text or _swallows_rows(row, delimiter, len(columns))):
                raise csv.Error
            if NOT_TEXT.search(text):
                raise InputError(
                    f"{path}, line {line}: this is not plain {encoding} text; save the file as 'CSV UTF-8',"
                    " or give its --encoding, such as windows-1252"
                )
            if text and cells != titles and not (row[0].startswith("#") and _is_comment(row, places)):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise InputError(f"{path}, line {line}: a quote is not closed on its line") from None


def _find_header(path: Path, lines: Iterator[str], columns: Mapping[str, Sequence[str]]) -> tuple[int, str, str]:
    """Its line number, its text and its delimiter."""
    nearest: tuple[int, int, list[str]] = (0, 0, [])
    empty = True
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES), 1):
        empty &= line.isspace()
        for delimiter in DELIMITERS:
            header = column_names(cells_of(unquoted(line), delimiter), columns)
            missing = [name for name in columns if name not in header]
            if doubled := [name for name in columns if header.count(name) > 1 and not missing]:
                raise InputError(f"{path}, line {number}: two columns stand for '{doubled[0]}'; rename one")
            if not missing:
                return number, line, delimiter
            nearest = max(nearest, (len(columns) - len(missing), -number, missing))
    found, number, missing = nearest
    if empty:
        raise InputError(f"{path} is empty")
    if found > 1:
        raise InputError(f"{path}, line {-number}: no column '{missing[0]}'; the header needs {','.join(columns)}")
    raise InputError(f"{path} has no header; its first line should be {','.join(columns)}")


def _swallows_rows(row: list[str], delimiter: str, width: int) -> bool:
    """A note may run over several lines, but one that holds a row, time and all, comes of a stray quote."""
    lines = (line for cell in row if "\n" in cell for line in cell.split("\n"))
    return any(line.count(delimiter) >= width - 1 and re.search(r"\d\W\d|\d{8}", line) for line in lines)


def _is_comment(row: list[str], places: list[int]) -> bool:
    """For a row that begins with #, as do Excel's #N/A, and #12 in a column of numbers or notes."""
    return not is_null(row[0]) if 0 in places else not row[max(places)].strip()


def cells_of(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def unquoted(line: str) -> str:
    """Undoes what a spreadsheet does to a row that it took for one cell."""
    match = _QUOTED_ROW.fullmatch(line)
    return match["row"].replace('""', '"') if match else line


def has_row_name(row: list[str], width: int) -> bool:
    """R's write.table numbers the rows, in a column that the header leaves out."""
    return len(row) == width + 1 and bool(row[-1]) and re.fullmatch(r"\d{1,7}", row[0]) is not None


def is_null(cell: str) -> bool:
    return cell.casefold() in _NULLS


def names_nobody(cell: str) -> bool:
    """Like `is_null`, but Nan is somebody's grandmother."""
    return is_null(cell) and cell not in ("Nan", "nan")


def column_name(cell: str) -> str:
    """Such as `sensor_id` for "Sensor ID"."""
    return "_".join(re.findall(r"[^\W_]+", cell.casefold()))


def column_names(cells: list[str], columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Cells as column names. Another name counts only where the column's own is absent."""
    words = [column_name(cell) for cell in cells]
    known = {other: name for name, others in columns.items() if name not in words for other in others}
    return [known.get(word, word) for word in words]
