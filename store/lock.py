"""One pipeline per database."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..home.errors import StoreError


class PipelineBusyError(StoreError):
    """Another process runs this database's pipeline."""


@contextmanager
def pipeline_lock(database: Path) -> Iterator[None]:
    """The kernel lets go of the lock when its holder dies, so none is ever left stale."""
    path = Path(f"{database.resolve()}.lock")
    try:
        descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PipelineBusyError(f"another Kettleon is running on {database}; stop it first") from None
        yield
    finally:
        os.close(descriptor)
