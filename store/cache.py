"""Pickled checkpoints, which only save time, in a file of their own beside the database.

Loading a pickle can run code, and an old one can hold what has since been erased. So the file is read only if it
belongs to this user and nobody else can touch it, and an entry only if the database lists its digest. The digest covers
the file's inode, so a cache that was copied along with a database is never loaded.

Call what changes the cache in a write transaction, whose lock then guards the file too. A cache that cannot be read or
written is an empty one.
"""

from __future__ import annotations

import hashlib
import logging
import os
import sqlite3
import stat
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from sqlalchemy import Column, ColumnElement, Connection, PrimaryKeyConstraint, Table, Text, select

from .database import metadata
from .moments import Moment

log = logging.getLogger(__name__)

Kind = Literal["checkpoint", "model"]  # only a model from a library, which has no other form, is cached

cached = Table(
    "cached",
    metadata,
    Column("kind", Text),
    Column("time", Moment),  # it depends on inputs before this time, and on no others
    Column("fingerprint", Text, nullable=False),  # of the code and the home that made it
    Column("digest", Text, nullable=False),
    PrimaryKeyConstraint("kind", "time"),
)


def cache_path(database: Path) -> Path:
    return Path(f"{database.resolve()}.cache")


def save_cached(connection: Connection, kind: Kind, time: float, fingerprint: str, content: bytes) -> None:
    path = _path(connection)
    with _discarded_on_failure(path):
        if not _is_private(path):
            path.unlink(missing_ok=True)
            path.touch(mode=0o600, exist_ok=False)
        digest = _digest(path, content)
        with _opened(path) as file:
            file.execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", (digest, content))
        row = {"kind": kind, "time": time, "fingerprint": fingerprint, "digest": digest}
        connection.execute(cached.insert().prefix_with("OR REPLACE"), row)


def cached_times(connection: Connection, kind: Kind) -> list[float]:
    return list(connection.scalars(select(cached.c.time).where(cached.c.kind == kind).order_by(cached.c.time)))


def read_cached(connection: Connection, kind: Kind, time: float, fingerprint: str) -> bytes | None:
    wanted = (cached.c.kind == kind, cached.c.time == time, cached.c.fingerprint == fingerprint)
    digest, path = connection.scalar(select(cached.c.digest).where(*wanted)), _path(connection)
    with suppress(OSError, sqlite3.Error):
        if digest and _is_private(path):
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as file:
                for (content,) in file.execute("SELECT CAST(content AS BLOB) FROM entries WHERE digest = ?", (digest,)):
                    return content if _digest(path, content) == digest else None
    return None


def keep_cached(connection: Connection, kind: Kind, times: Collection[float]) -> None:
    _drop(connection, cached.c.kind == kind, cached.c.time.not_in(times))


def drop_cached_after(connection: Connection, time: float) -> None:
    """Checkpoints only: a model goes with its row in `learned`."""
    _drop(connection, cached.c.kind == "checkpoint", cached.c.time > time)


def _drop(connection: Connection, *unwanted: ColumnElement[bool]) -> None:
    """Also wipes whatever else the database does not list, such as the entries of one that it has replaced."""
    connection.execute(cached.delete().where(*unwanted))
    listed = connection.scalars(select(cached.c.digest)).all()
    path = _path(connection)
    with _discarded_on_failure(path):
        if not (listed and _is_private(path)):
            path.unlink(missing_ok=True)
            return
        with _opened(path) as file:
            file.execute(f"DELETE FROM entries WHERE digest NOT IN ({', '.join('?' * len(listed))})", listed)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """The digests show up any damage, so it needs no journal on disk, which spares an SD card."""
    with closing(sqlite3.connect(path)) as file, file:
        file.executescript(
            "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;"
            "CREATE TABLE IF NOT EXISTS entries (digest TEXT PRIMARY KEY, content BLOB NOT NULL)"
        )
        yield file


@contextmanager
def _discarded_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        log.warning("The cache %s could not be written (%s), so the next start may be slow.", path, error)
        with suppress(OSError):
            path.unlink()


def _path(connection: Connection) -> Path:
    return cache_path(Path(connection.exec_driver_sql("PRAGMA database_list").all()[0].file))


def _is_private(path: Path) -> bool:
    if not os.path.lexists(path):
        return False
    found = path.lstat()
    return stat.S_ISREG(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077


def _digest(path: Path, content: bytes) -> str:
    return hashlib.sha256(f"{path.stat().st_ino}:".encode() + content).hexdigest()
