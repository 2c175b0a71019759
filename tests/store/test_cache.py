import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from kettleon.store.backup import back_up
from kettleon.store.cache import cache_path, drop_cached_after, read_cached, save_cached
from kettleon.store.database import Store

CONTENT = b"where everyone was " * 50


def save(path, time=60, content=CONTENT):
    with Store(path, "create") as store, store.writing() as connection:
        save_cached(connection, "checkpoint", time, "code", content)
    return path


def read(path, time=60, fingerprint="code"):
    with Store(path) as store, store.reading() as connection:
        return read_cached(connection, "checkpoint", time, fingerprint)


@pytest.fixture
def path(tmp_path):
    return save(tmp_path / "home.db")


def test_an_entry_comes_back_from_a_private_file_and_only_for_the_code_that_made_it(path):
    assert (read(path), read(path, fingerprint="other")) == (CONTENT, None)
    assert cache_path(path).stat().st_mode & 0o777 == 0o600
    assert CONTENT[:40] not in path.read_bytes()


def test_a_cache_that_was_copied_along_with_its_database_is_not_read(path, tmp_path):
    copy = shutil.copy2(path, tmp_path / "shared.db")
    shutil.copy2(cache_path(path), cache_path(copy))
    assert read(copy) is None


def test_a_restored_or_replaced_database_is_not_given_what_another_left_behind(path, tmp_path):
    with Store(path) as store:
        back_up(store, tmp_path / "backup.db")
    save(path, content=b"later")
    with Store(path) as store, store.writing() as connection:
        drop_cached_after(connection, 60)
    for other in (tmp_path / "backup.db", save(tmp_path / "other.db", content=b"another home")):
        shutil.copy(other, path)
        assert read(path) is None


def test_a_file_that_others_can_write_is_not_read_and_is_made_anew(path):
    cache_path(path).chmod(0o666)
    assert read(path) is None
    assert read(save(path)) == CONTENT
    assert cache_path(path).stat().st_mode & 0o777 == 0o600


def test_another_users_file_is_not_read(path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert read(path) is None


def test_a_changed_entry_is_not_read(path):
    with closing(sqlite3.connect(cache_path(path))) as file, file:
        file.execute("UPDATE entries SET content = x'00'")
    assert read(path) is None


def test_a_damaged_file_stops_nothing_and_is_replaced(path):
    cache_path(path).write_bytes(b"not a database" * 100)
    assert read(path) is None
    save(path, 120)
    assert read(save(path, 180), 180) == CONTENT


def test_what_is_dropped_leaves_no_bytes_behind(path):
    save(path, 0, b"earlier")
    with Store(path) as store, store.writing() as connection:
        drop_cached_after(connection, 30)
    assert read(path, 0) == b"earlier"
    assert CONTENT[:40] not in cache_path(path).read_bytes()
