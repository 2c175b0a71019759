"""Corrections as format 0001 stored them."""

import gzip
import sqlite3
from contextlib import closing

from kettleon.store.database import Store
from kettleon.store.labels import once_only_names, withdraw_corrections
from kettleon.store.routines import read_namings, unname_routine
from support.pipeline import rows
from support.released import FOLDER

OLD = [(901, "dad", "unknown", 10), (902, "mum", "cooking", 10), (903, "mum", "telly", 12), (904, "dad", "telly", 14)]


def test_old_changes_of_person_and_namings_are_each_undone_whole(tmp_path):
    (path := tmp_path / "home.db").write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as old, old:
        for *row, hour in OLD:
            start, end = (f"2024-01-09T{hour}:{minute}:00.000000Z" for minute in ("00", "30"))
            old.execute(
                "INSERT INTO label_rows VALUES (?, ?, ?, ?, ?, 'correction', 'other', ?, NULL)", (*row, start, end, end)
            )
        old.execute("""INSERT INTO routine_names VALUES ('abc', 'telly', '["tv"]', '[903, 904]')""")

    def standing():
        return [number for (number,) in rows(path, "SELECT id FROM labels WHERE id > 900 ORDER BY id")]

    with Store(path) as store:
        with store.writing() as connection:
            assert read_namings(connection) == {"abc": ("abc", "telly", ["tv"], 903, 2)}
            assert once_only_names(connection) == {"knitting"}
            withdraw_corrections(connection, [902])
        assert standing() == [903, 904]
        with store.writing() as connection:
            assert unname_routine(connection, "abc")
        assert standing() == []
