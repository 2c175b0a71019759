"""Reads a text file of any size, plain or gzipped, a block of whole lines at a time and within the limits."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from ..home.errors import InputError
from ..home.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_LINES, MAX_PACKING_RATIO

NOT_TEXT = re.compile("[\0-\b\x0e-\x1f\x7f\N{REPLACEMENT CHARACTER}]")  # the last stands for bytes that are not UTF-8
_BLOCK = 1 << 19  # characters: enough for numpy to pay, and little memory
_GZIP_MAGIC = b"\x1f\x8b"

Progress = Callable[[float], object]  # is given the share that is done, from 0 to 1


def read_blocks(path: Path, progress: Progress | None = None) -> Iterator[list[str]]:
    """Lists of lines, without their line ends."""
    try:
        with path.open("rb") as raw:
            size = path.stat().st_size  # 0 for a pipe
            _check_size(path, size)
            packed = raw.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
            with io.TextIOWrapper(gzip.GzipFile(fileobj=raw) if packed else raw, "utf-8-sig", "replace") as text:
                for lines, characters in _blocks(path, text):
                    if size and characters > raw.tell() * MAX_PACKING_RATIO:
                        raise InputError(
                            f"{path} unpacks to over {MAX_PACKING_RATIO} times its size, as no recording does"
                        )
                    yield lines
                    if size and progress:
                        progress(raw.tell() / size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged or unfinished gzip file; fetch or pack it again") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _blocks(path: Path, text: io.TextIOWrapper) -> Iterator[tuple[list[str], int]]:
    """Lines, and the number of characters read so far."""
    characters = count = 0
    while block := text.read(_BLOCK) + text.readline(MAX_LINE_LENGTH + 1):
        if not count and block.count("\0", 0, 100) > 2:
            raise InputError(f"{path} is not UTF-8 text; unpack it if it is an archive, or save it as 'CSV UTF-8'")
        characters += len(block)
        _check_size(path, characters)
        lines = block.removesuffix("\n").split("\n")
        if max(map(len, lines)) > MAX_LINE_LENGTH:
            number = count + 1 + [len(line) > MAX_LINE_LENGTH for line in lines].index(True)
            raise InputError(f"{path}, line {number}: over {MAX_LINE_LENGTH:,} characters long; remove or split it")
        count += len(lines)
        if count > MAX_LINES:
            raise InputError(f"{path} has over {MAX_LINES:,} lines; split it, and take the parts one at a time")
        yield lines, characters


def _check_size(path: Path, unpacked: int) -> None:
    if unpacked > MAX_FILE_BYTES:
        raise InputError(f"{path} holds over {MAX_FILE_BYTES >> 30} GB; split it, and take the parts one at a time")
