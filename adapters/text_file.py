"""Reads a text file of any size, plain or gzipped, a block of whole lines at a time and within the limits."""

from __future__ import annotations

import gzip
import io
import math
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..home.errors import InputError
from ..home.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_LINES, MAX_PACKING_RATIO

NOT_TEXT = re.compile("[\0-\b\x0e-\x1f\x7f\N{REPLACEMENT CHARACTER}]")  # the last stands for bytes that did not decode
_BLOCK = 1 << 17  # characters: enough for numpy to pay, and few enough to stay in the processor's cache
_GZIP_MAGIC = b"\x1f\x8b"
_OTHER_FORMATS = {  # by how they begin
    rb"SQLite format 3\0": "a database; for Home Assistant's recorder use `kettleon import`, on the file unpacked",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive; save the sheet as 'CSV UTF-8', or unpack it",
    rb"(?s:BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ])": "an archive; unpack it",
    rb"%PDF-|PAR1|MATLAB \d.\d MAT|\x80[\2-\5]": "not a text file; export its rows as CSV",
}

Progress = Callable[[float], object]  # is given the share that is done, from 0 to 1


def check_length(paths: Sequence[Path], encoding: str) -> None:
    """Refuses files that hold too much, before any memory is spent on them. A pipe can only be checked as it comes."""
    files, lines = list(filter(Path.is_file, paths)), 0
    if sum(map(_most_lines, files)) <= MAX_LINES:
        return
    for path in files:
        for block in _texts(path, encoding):
            lines += block.count("\n")
            check_lines(path, lines)


def _most_lines(path: Path) -> float:
    """As far as can be told without reading it all: one for each byte, unless it is packed."""
    with suppress(OSError), path.open("rb") as raw:
        if raw.read(len(_GZIP_MAGIC)) != _GZIP_MAGIC:
            return path.stat().st_size
    return math.inf


def check_lines(path: Path, lines: int) -> None:
    if lines > MAX_LINES:
        raise InputError(f"{path} takes the input to over {MAX_LINES:,} lines; give it a part at a time")


def read_blocks(path: Path, encoding: str, progress: Progress | None = None) -> Iterator[list[str]]:
    """Lists of lines, without their line ends."""
    count = 0
    for block in _texts(path, encoding, progress):
        lines = block.removesuffix("\n").split("\n")
        if max(map(len, lines)) > MAX_LINE_LENGTH:
            number = count + 1 + [len(line) > MAX_LINE_LENGTH for line in lines].index(True)
            raise InputError(f"{path}, line {number}: over {MAX_LINE_LENGTH:,} characters long; remove or split it")
        count += len(lines)
        check_lines(path, count)
        yield lines


def _texts(path: Path, encoding: str, progress: Progress | None = None) -> Iterator[str]:
    """Each ends with a whole line, unless that line is too long."""
    try:
        with path.open("rb") as raw:
            size, characters = path.stat().st_size, 0  # the size of a pipe is 0
            _check_size(path, size)
            packed = raw.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
            content = gzip.GzipFile(fileobj=raw) if packed else raw
            head = content.peek(512)[:512]
            _check_format(path, head)
            with io.TextIOWrapper(content, encoding, "replace") as text:
                while block := text.read(_BLOCK) + text.readline(MAX_LINE_LENGTH + 1):
                    if not characters and block.count("\0", 0, 100) > 2:
                        raise _not_text(path, head, encoding)
                    characters += len(block)
                    _check_size(path, characters)
                    if size and characters > raw.tell() * MAX_PACKING_RATIO:
                        raise InputError(
                            f"{path} unpacks to over {MAX_PACKING_RATIO} times its size, as no recording does"
                        )
                    yield block.replace("\N{BYTE ORDER MARK}", "")  # files that were joined have one each
                    if size and progress:
                        progress(raw.tell() / size)
    except LookupError:
        raise InputError(f"{encoding[:40]!r} is not an encoding; try utf-8, utf-16 or windows-1252") from None
    except UnicodeError:
        raise InputError(f"{path} is not {encoding} text; --encoding holds for all files, so save them alike") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged or unfinished gzip file; fetch or pack it again") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _check_format(path: Path, head: bytes) -> None:
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, head):
            raise InputError(f"{path} is {what}")


def _not_text(path: Path, head: bytes, encoding: str) -> InputError:
    if re.match(rb"\xff\xfe|\xfe\xff|\0?([^\0]\0){4}", head):
        return InputError(
            f"{path} is not {encoding} text; for Excel's 'Unicode Text' or PowerShell's output, give --encoding utf-16,"
            " or save it as 'CSV UTF-8'"
        )
    return InputError(f"{path} is not a text file; export its rows as CSV")


def _check_size(path: Path, unpacked: int) -> None:
    if unpacked > MAX_FILE_BYTES:
        raise InputError(f"{path} holds over {MAX_FILE_BYTES >> 30} GB; split it, and take the parts one at a time")
