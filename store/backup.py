"""Copies of the database, taken while it is in use."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from ..home.errors import StoreError
from .database import Store

SPARE_BYTES = 64 * 1024**2  # a backup must never be what fills the disk


def back_up(store: Store, target: Path) -> None:
    """The target is whole or absent: it gets its name only once it is checked and on the disk."""
    own = [Path(f"{store.path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm", ".lock", ".cache", ".logins")]
    if target.resolve() in own:
        raise StoreError(f"{target} is the database itself; name another file")
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        if shutil.disk_usage(target.parent).free < store.path.stat().st_size + SPARE_BYTES:
            raise StoreError(f"there is no room for a backup in {target.parent}")
        partial.touch(mode=0o600, exist_ok=False)
        try:
            _copy(store, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        _sync(target.parent)
    except OSError as error:
        raise StoreError(f"cannot write the backup {target}: {error.strerror}") from error
    except sqlite3.Error as error:
        raise StoreError(f"cannot write the backup {target}: {error}") from error


def backup_folder(database: Path, configured: Path | None) -> Path:
    return configured or database.parent / "backups"


def nightly_backups(database: Path, folder: Path, ending: str = "") -> list[Path]:
    """Oldest first. Nothing else in the folder is ours to remove."""
    own = re.compile(rf"{re.escape(database.stem)}-\d{{4}}-\d\d-\d\d\.db{ending}")
    return sorted(path for path in folder.glob("*") if own.fullmatch(path.name))


def back_up_nightly(store: Store, folder: Path, day: date, keep: int) -> None:
    """Older copies go only once the new one is safe."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        for leftover in nightly_backups(store.path, folder, r"\.partial(-wal|-shm)?"):
            leftover.unlink()
        target = folder / f"{store.path.stem}-{day}.db"
        back_up(store, target)
        for old in [path for path in nightly_backups(store.path, folder) if path != target][::-1][keep - 1 :]:
            old.unlink()
    except OSError as error:
        raise StoreError(f"cannot keep backups in {folder}: {error.strerror}") from error


def _copy(store: Store, path: Path) -> None:
    with store.reading() as connection, closing(sqlite3.connect(path)) as copy:
        source = connection.connection.driver_connection
        assert source is not None
        copy.execute("PRAGMA journal_mode = OFF")  # a partial copy is thrown away, so it needs no journal
        source.backup(copy)  # in one step, which sees one moment and, in WAL mode, holds up no writer
        if copy.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise StoreError(f"database {store.path} is damaged, so earlier backups were kept; restore one")
    _sync(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
