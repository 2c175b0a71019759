import sqlite3
import stat
from contextlib import closing

import pytest

from kettleon.home.errors import InputError, StoreError
from kettleon.store import database
from kettleon.store.database import Store
from kettleon.store.lock import PipelineBusyError, pipeline_lock
from kettleon.store.query import run_query


@pytest.fixture
def path(tmp_path):
    Store(path := tmp_path / "a home's 100% #1?.db", "create").close()
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_only_its_owner_can_read_a_new_database(path):
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("mode", ["read", "write", "create"])
def test_a_database_from_a_newer_release_is_refused_untouched(path, mode):
    execute(path, "UPDATE kettleon_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Kettleon"):
        Store(path, mode)
    assert path.read_bytes() == before


def test_another_programs_database_is_refused_untouched(tmp_path):
    execute(path := tmp_path / "other.db", "CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a Kettleon database"):
        Store(path, "create")
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (path := tmp_path / "notes.txt").write_text("milk, eggs\n" * 100)
    with pytest.raises(StoreError, match=r"notes\.txt is not an SQLite database"):
        Store(path, "create")


def test_reading_never_creates_a_database(tmp_path):
    with pytest.raises(StoreError, match="no database at"):
        Store(tmp_path / "typo.db", "read")
    assert not list(tmp_path.iterdir())


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(StoreError, match="cannot be opened: No such file"):
        Store(tmp_path / "nowhere" / "home.db", "create")


def test_a_locked_database_says_so(path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.01)
    with Store(path) as holder, holder.writing(), Store(path) as store:  # noqa: SIM117
        with pytest.raises(StoreError, match="locked by another program"), store.writing():
            pass


def test_a_full_disk_says_so_and_keeps_none_of_the_transaction(path):
    def overfill(connection):
        connection.exec_driver_sql("INSERT INTO description VALUES ('first')")
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("INSERT INTO description VALUES (zeroblob(1000000))")

    with Store(path) as store:
        with pytest.raises(StoreError, match="disk is full"), store.writing() as connection:
            overfill(connection)
        with store.reading() as connection:
            assert connection.exec_driver_sql("SELECT count(*) FROM description").scalar() == 0


def test_there_is_one_pipeline_per_database_by_whatever_name(path):
    (link := path.with_name("link.db")).symlink_to(path)
    with pipeline_lock(path), pytest.raises(PipelineBusyError), pipeline_lock(link):
        pass
    with pipeline_lock(link):
        pass


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM event_rows",
        "DELETE FROM events",
        "CREATE TEMP TABLE t (a)",
        "ATTACH '{folder}/copy.db' AS copy",
        "VACUUM INTO '{folder}/copy.db'",
        "PRAGMA journal_mode = DELETE",
        "SELECT 1; DROP TABLE event_rows",
    ],
)
def test_users_queries_can_only_read(path, query):
    before = path.read_bytes()
    with Store(path, "read") as store, pytest.raises(InputError), run_query(store, query.format(folder=path.parent)):
        pass
    assert path.read_bytes() == before
    assert not (path.parent / "copy.db").exists()


@pytest.mark.parametrize(
    "query",
    [
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2) SELECT i FROM n",
        "SELECT value FROM json_each('[1, 2]')",
        "SELECT cid FROM pragma_table_info('events') WHERE cid IN (1, 2)",
    ],
)
def test_users_queries_can_use_all_of_select(path, query):
    with Store(path, "read") as store, run_query(store, query) as (_, found):
        assert [tuple(row) for row in found] == [(1,), (2,)]
