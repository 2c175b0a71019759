"""Files that commands write for the user."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..home.errors import InputError


def write_private(path: Path, chunks: Iterable[str], spare: Iterable[Path | None] = ()) -> None:
    """Only its owner may read it, and an older file stays whole unless all goes well. It never replaces `spare`."""
    target = path.resolve()
    if any(other and target == other.resolve() for other in spare) or (target.exists() and not target.is_file()):
        raise InputError(f"{path} must not be replaced; name another file")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(chunks)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
