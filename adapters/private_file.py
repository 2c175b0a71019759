"""Files that Kettleon writes for the user, and the one rule on what they may replace."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..home.errors import InputError

# How each kind of file begins that a command can make again, in this release or an earlier one. A backup and a
# config are not among them: neither can be told from one that is in use.
_SIGNATURES = {
    "export": rb"\xef\xbb\xbf(resident,activity,started_at|day,resident|raised_at|time,(sensor|alert)|clock,failures"
    rb"|((kind|name),)?started_at,ended_at|resident,name,activity|noticed_on,resident|sensor,kind,room),",
    "file of predictions": rb"home,model,sensors,at_least,",
    "report": rb"\s*<!doctype html>.*<title>Daily life at home",
    "password hash": rb"scrypt\$",
    "plot": rb"(\x89PNG|<\?xml).*Matplotlib|%PDF-1\.4\n%\xac\xdc \xab\xba",
    "fitted model": rb"PK\x03\x04.{26}hidden\.npy",
}
_SIGNATURE_BYTES = 1024
_SIDE_FILES = ("", "-wal", "-shm", ".lock", ".cache", ".logins")  # of a database


def check_destination(path: Path, kind: str, force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """A command replaces an empty file, or its own earlier output; anything else only by force; its inputs never.

    Call it before the long work, so that the result is not lost to a slip in the file's name.
    """
    target = Path(os.path.realpath(path))
    if any(target == Path(os.path.realpath(each) + suffix) for each in inputs if each for suffix in _SIDE_FILES):
        raise InputError(f"{path} is read by this command, and must not be replaced; name another file")
    with _failing_plainly(path):
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(f"{path} exists, and is not a plain file; name another")
        if force:
            return
        with target.open("rb") as file:
            start = file.read(_SIGNATURE_BYTES)
    signature = _SIGNATURES.get(kind)
    if start and not (signature and re.match(signature, start, re.DOTALL)):
        other = f", and is not an earlier {kind}" if signature else ""
        raise InputError(f"{path} exists{other}; name another file, or add --force to replace it")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place only once it is whole and on the disk."""
    target = path.resolve()
    with _failing_plainly(path), tempfile.TemporaryDirectory(dir=target.parent) as folder:
        if target.exists() and not target.is_file():
            raise InputError(f"{path} exists, and is not a plain file; name another")
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def write_private(path: Path, chunks: Iterable[str]) -> None:
    """Only its owner may read it."""
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(chunks)


@contextmanager
def _failing_plainly(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
