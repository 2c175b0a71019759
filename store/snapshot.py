"""A whole copy of the database, for a program that backs up its folder while it is in use, and restores that folder.

That program must leave out `*.not-restored`, whose absence is how a restored copy is known from one left by a crash.
"""

from __future__ import annotations

from pathlib import Path

from .backup import back_up
from .database import Store
from .lock import pipeline_lock


def take_snapshot(database: Path) -> None:
    if database.exists():
        _mark(database).touch(mode=0o600)
        with Store(database) as store:
            back_up(store, _snapshot(database))
            store.empty_log(timeout=0)  # a full log would soon be cut short, and a file that shrinks fails the backup


def drop_snapshot(database: Path) -> None:
    """Kept, it would hold what is later erased."""
    _snapshot(database).unlink(missing_ok=True)
    _mark(database).unlink(missing_ok=True)


def take_up_snapshot(database: Path) -> bool:
    """Call it before opening the database. Whether the folder had been restored, so that the copy took its place."""
    if not _snapshot(database).exists():
        return False
    with pipeline_lock(database):
        if _mark(database).exists():
            drop_snapshot(database)
            return False
        for suffix in ("-wal", "-shm"):
            Path(f"{database}{suffix}").unlink(missing_ok=True)
        _snapshot(database).replace(database)
    return True


def _snapshot(database: Path) -> Path:
    return Path(f"{database}.snapshot")


def _mark(database: Path) -> Path:
    return Path(f"{database}.not-restored")
