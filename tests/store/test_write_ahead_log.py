"""No checkpoint may run beside a commit: before SQLite 3.51.3, that can corrupt the database."""

import sqlite3
from contextlib import closing

from sqlalchemy import event

from kettleon.store.database import LOG_BYTES, Store


def write_a_megabyte(store):
    with store.writing() as connection:
        connection.exec_driver_sql("INSERT INTO discoveries VALUES (randomblob(1000000))")


def test_nobody_can_commit_while_a_checkpoint_runs(tmp_path):
    could_write = []

    def try_to_write(connection, cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(store.path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    with Store(tmp_path / "home.db", "create") as store:
        for moment in ("before_cursor_execute", "after_cursor_execute"):
            event.listen(store._engine, moment, try_to_write)
        for _ in range(6):
            write_a_megabyte(store)
        assert store.empty_log(timeout=0)
        with store.reading() as connection:
            assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar_one() == 0
    assert could_write == [False] * 4


def test_the_log_stays_small(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        for _ in range(15):
            write_a_megabyte(store)
            assert (tmp_path / "home.db-wal").stat().st_size < 1.5 * LOG_BYTES
