import gzip
import json
import pkgutil
from importlib import import_module
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Connection, NullPool, create_engine

from kettleon import store as store_package
from kettleon.daemon.engine import Engine
from kettleon.home.clock import DAY
from kettleon.store.database import FORMAT, VERSION_TABLE, Store, metadata
from kettleon.store.description import read_home
from kettleon.store.migrations import migrate
from kettleon.store.progress import read_home_id, read_progress
from support.cli import kettleon
from support.pipeline import rows
from support.released import FOLDER, digest

FORMATS = sorted(path.name[:4] for path in Path(store_package.__path__[0], "migrations", "versions").glob("*.py"))


def test_the_migrations_build_the_tables_that_the_code_defines(tmp_path):
    for module in pkgutil.iter_modules(store_package.__path__):
        import_module(f"kettleon.store.{module.name}")
    with Store(tmp_path / "home.db", "create") as store, store.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert context.get_current_revision() == FORMAT == FORMATS[-1]
        assert compare_metadata(context, metadata) == []


def test_a_new_database_is_as_alembic_would_have_made_it(tmp_path):
    def contents(connection):
        lines, random = connection.connection.driver_connection.iterdump(), read_home_id(connection)
        return [line.replace(random, "") for line in lines if not line.startswith(f"CREATE TABLE {VERSION_TABLE}")]

    with Store(tmp_path / "home.db", "create") as store, store.reading() as connection:
        created = contents(connection)
    with create_engine("sqlite://", poolclass=NullPool).begin() as connection:
        migrate(connection)
        assert contents(connection) == created


def test_a_migration_that_fails_midway_leaves_nothing_behind(tmp_path, monkeypatch):
    execute = Connection.exec_driver_sql

    def fail_at_a_view(connection, statement, *rest):
        if "CREATE VIEW alerts" in statement:
            raise MemoryError
        return execute(connection, statement, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "exec_driver_sql", fail_at_a_view)
        with pytest.raises(MemoryError):
            Store(tmp_path / "home.db", "create")
    assert rows(tmp_path / "home.db", "SELECT name FROM sqlite_master") == []
    Store(tmp_path / "home.db", "create").close()
    assert rows(tmp_path / "home.db", "SELECT * FROM alerts") == []


@pytest.mark.parametrize("released", FORMATS)
def test_a_database_of_each_format_opens_whole_and_runs_on(tmp_path, released):
    (path := tmp_path / "home.db").write_bytes(gzip.decompress((FOLDER / f"{released}.db.gz").read_bytes()))
    expected = json.loads((FOLDER / f"{released}.json").read_text())
    with Store(path) as store:
        assert {view: digest(path, view, old["columns"]) for view, old in expected.items()} == expected
        with store.reading() as connection:
            home, clock = read_home(connection), read_progress(connection).clock
        with Engine(store, home) as engine:
            engine.advance(clock + DAY)
        with store.reading() as connection:
            progress = read_progress(connection)
    assert (progress.clock, progress.failures) == (clock + DAY, {})
    assert rows(path, "SELECT count(*) FROM labels") == [(expected["labels"]["rows"],)]


def test_a_backup_before_an_upgrade_converts_neither_the_database_nor_its_copy(tmp_path):
    (path := tmp_path / "home.db").write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    assert kettleon("backup", tmp_path / "copy.db", "--db", path).status == 0
    assert [rows(each, f"SELECT * FROM {VERSION_TABLE}") for each in (path, tmp_path / "copy.db")] == [[("0001",)]] * 2
