"""Opening the database, and the transactions through which everything reads and writes it.

Each table is defined in the module that reads and writes it; users see only the views.
"""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, QueuePool, Table, create_engine
from sqlalchemy.exc import DBAPIError

from ..home.errors import StoreError

metadata = MetaData()

FORMAT = "0003"  # the newest migration
VERSION_TABLE = "kettleon_version"
LOCK_TIMEOUT = 10.0  # seconds to wait for another writer
LOG_BYTES = 4 * 1024**2  # a write-ahead log that has grown past this is checkpointed
_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24  # of the log, and of each page in it

Mode = Literal["copy", "read", "write", "create"]  # only "copy" leaves an older format as it is

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program; close that and try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check the path and its permissions",
    sqlite3.SQLITE_CORRUPT: "is damaged; restore a backup",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full",
    sqlite3.SQLITE_IOERR: "met a disk error; check the disk and its free space",
    sqlite3.SQLITE_NOTADB: "is not an SQLite database",
    sqlite3.SQLITE_READONLY: "cannot be written; check its permissions and those of its folder",
}


def clustered(name: str, key: tuple[str, ...], *columns: Column[Any]) -> Table:
    """A table stored in the order of its key, which therefore needs no second index."""
    return Table(name, metadata, *columns, PrimaryKeyConstraint(*key), sqlite_with_rowid=False)


class Store:
    """One home's database. Threads may share it; each transaction takes its own connection."""

    def __init__(self, path: Path, mode: Mode = "write") -> None:
        self.path = path
        self._log = Path(f"{path.resolve()}-wal")
        self._read_only = mode in ("copy", "read")
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, hide_parameters=True)
        try:
            if not path.exists():
                if mode != "create":
                    raise StoreError(f"there is no database at {path}; `kettleon replay` or `kettleon run` makes one")
                path.touch(mode=0o600)  # SQLite gives its side files the same mode
            self._bring_up_to_date(mode)
        except OSError as error:
            raise StoreError(f"database {path} cannot be opened: {error.strerror}") from error
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view that never blocks a writer."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. It takes the write lock at once: a reader that asks for it later is refused unwaited."""
        if self._log_size() > LOG_BYTES:
            self._checkpoint()
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def vacuum(self) -> None:
        """Writes the file anew. Rows that SQLite has moved leave copies in pages, which `secure_delete` misses."""
        with self._connection() as connection:
            connection.exec_driver_sql("VACUUM")

    def empty_log(self, timeout: float) -> bool:
        """Whether the old versions of all pages are gone, from both files. A reader that is still open keeps them."""
        deadline = time.monotonic() + timeout
        while True:
            self._checkpoint()
            with self._connection() as connection:
                version, page_size = (
                    connection.exec_driver_sql(f"PRAGMA {name}").scalar_one() for name in ("user_version", "page_size")
                )
                connection.exec_driver_sql("PRAGMA journal_size_limit = 0")
                try:  # the first write after a whole checkpoint starts the log again, and cuts it to that limit
                    connection.exec_driver_sql(f"PRAGMA user_version = {version}")
                finally:
                    connection.exec_driver_sql(f"PRAGMA journal_size_limit = {LOG_BYTES}")
            if self._log_size() <= _HEADER_BYTES + _FRAME_HEADER_BYTES + page_size:
                return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.1)

    def _checkpoint(self) -> None:
        """Under the write lock: before SQLite 3.51.3, a commit that meets a checkpoint can corrupt the database.

        See https://sqlite.org/wal.html#walresetbug. Even the modes that ask for that lock go on without it if refused.
        """
        with self._connection() as holder, self._connection() as connection:
            holder.exec_driver_sql("BEGIN IMMEDIATE")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    def _log_size(self) -> int:
        try:
            return self._log.stat().st_size
        except FileNotFoundError:
            return 0

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            if primary_code not in _CAUSES:
                raise
            raise StoreError(f"database {self.path} {_CAUSES[primary_code]}") from error

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?mode={'ro' if self._read_only else 'rw'}"
        # With no isolation level the driver starts no transactions of its own, so ours cover reads and DDL too.
        connection = sqlite3.connect(
            address, timeout=LOCK_TIMEOUT, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # what is erased must not linger in free pages
        connection.execute("PRAGMA wal_autocheckpoint = 0")  # see `_checkpoint`
        connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        return connection

    def _bring_up_to_date(self, mode: Mode) -> None:
        with self.reading() as connection:
            tables = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
            if VERSION_TABLE not in tables and (tables or mode != "create"):
                raise StoreError(f"{self.path} is not a Kettleon database")
            found = connection.exec_driver_sql(f"SELECT * FROM {VERSION_TABLE}").scalar_one() if tables else ""
        if found == FORMAT or mode == "copy":
            return
        if found > FORMAT:
            raise StoreError(f"database {self.path} is from a newer Kettleon (format {found}); upgrade to open it")
        if self._read_only:
            Store(self.path).close()
            return
        from .migrations import upgrade  # Alembic is slow to import, and seldom needed

        with self._connection() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            upgrade(connection)
