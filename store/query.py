"""Users' own SQL, which may read and do nothing else."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from ..home.errors import InputError
from .database import Store

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_DESCRIBING_PRAGMAS = {"table_info", "table_xinfo", "table_list", "integrity_check", "quick_check"}


@contextmanager
def run_query(store: Store, query: str) -> Iterator[tuple[list[str], Iterable[Sequence[object]]]]:
    """Column names, and rows as they come. A read-only connection alone would let ATTACH and VACUUM make files."""
    with store.reading() as connection:
        driver = connection.connection.driver_connection
        assert driver is not None
        driver.execute("SELECT * FROM json_each('[]'), pragma_table_info('')")  # first use registers them: a "write"
        driver.set_authorizer(_authorize)
        try:
            result = connection.exec_driver_sql(query)
            if not result.returns_rows:
                raise InputError("the query is empty")
            yield list(result.keys()), result
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH or "modify" in str(error.orig):
                raise InputError("`kettleon sql` only reads: give it a SELECT") from error
            raise InputError(f"the query failed: {error.orig}") from error
        finally:
            driver.set_authorizer(None)


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    describing = action == sqlite3.SQLITE_PRAGMA and (subject or "").lower() in _DESCRIBING_PRAGMAS
    return sqlite3.SQLITE_OK if action in _READS or describing else sqlite3.SQLITE_DENY
