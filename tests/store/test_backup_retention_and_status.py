"""Backups, erasing, retention and the status, on a simulated home."""

import io
import json
import shutil
import stat
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import date

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.alerts import Alert
from kettleon.home.errors import StoreError
from kettleon.home.messages import Attempt, Step
from kettleon.store import backup, erasure
from kettleon.store.alerts import raise_alert
from kettleon.store.database import Store, metadata
from kettleon.store.labels import add_labels
from kettleon.store.moments import Moment, to_text
from kettleon.store.outbox import add_attempt
from kettleon.store.privacy import pause
from kettleon.store.service import write_service
from kettleon.store.status import read_status
from support.cli import kettleon
from support.pipeline import replay_into, rows

SCENARIO = Scenario(days=3)
START, END = SCENARIO.time(1, 9), SCENARIO.time(1, 20)


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture(scope="module")
def original(tmp_path_factory, simulation):
    return replay_into(tmp_path_factory.mktemp("care") / "home.db", simulation.home, simulation.events, simulation.end)


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path / "home.db")


@contextmanager
def writing(path):
    with Store(path) as store, store.writing() as connection:
        yield connection


def times_within(path, start, end):
    """The columns, of every table there is, that hold a time strictly between the two."""
    columns = [column for table in metadata.sorted_tables for column in table.c if isinstance(column.type, Moment)]
    query = "SELECT 1 FROM {0.table} WHERE {0.name} > ? AND {0.name} < ?"
    return {str(column) for column in columns if rows(path, query.format(column), to_text(start), to_text(end))}


def test_erasing_leaves_no_trace_of_that_time_in_any_table_or_in_the_file(path, simulation):
    with writing(path) as connection:
        add_labels(connection, simulation.labels)
        raise_alert(connection, Alert(START + 60, "door", "door_open", "notice", "A private matter."), deliver=True)
    outside = "SELECT time, sensor, value FROM events WHERE time < ? OR time >= ?", to_text(START), to_text(END)
    before, (moment,) = (
        rows(path, *outside),
        rows(path, "SELECT time FROM events WHERE time > ?", to_text(START + 3600))[0],
    )
    with Store(path) as store:
        erasure.erase(store, START, END)
        erasure.wipe(store)
        contents = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert times_within(path, START, END) == set()
    assert moment.encode() not in contents
    assert b"A private matter" not in contents
    assert rows(path, *outside) == before
    assert rows(path, "SELECT count(*) FROM cached WHERE time > ?", to_text(START)) == [(0,)]


def test_after_erasing_the_pipeline_goes_on_and_takes_that_time_for_a_gap(path, simulation):
    alerts = rows(path, "SELECT * FROM alerts")
    with Store(path) as store:
        erasure.erase(store, START, END)
        with Engine(store, simulation.home) as engine:
            engine.advance(simulation.end + 60)
    assert rows(path, "SELECT reason, minutes FROM gaps") == [("erased", 11 * 60)]
    assert rows(path, "SELECT * FROM alerts") == alerts
    within = "SELECT DISTINCT activity FROM activities WHERE started_at > ? AND started_at < ?"
    assert set(rows(path, within, to_text(START), to_text(END))) <= {("unknown",)}
    assert rows(path, "SELECT count(*) FROM live_activities WHERE ended_at IS NULL") == [(2,)]


def test_retention_keeps_later_results_open_alerts_and_what_was_learned(path):
    with writing(path) as connection:
        raise_alert(connection, Alert(START, "sensor", "sensor_fault", "notice", "Still so."), deliver=True)
    later = "SELECT * FROM events WHERE time >= ?", to_text(END)
    before, cached = rows(path, *later), rows(path, "SELECT time FROM cached")
    with Store(path) as store:
        erasure.forget_before(store, END)
    assert times_within(path, 1, END) <= {"alert_rows.raised_at", "fault_rows.since", "utc_offsets.since"}
    assert (rows(path, *later), rows(path, "SELECT time FROM cached")) == (before, cached)
    assert ("Still so.",) in rows(path, "SELECT message FROM alerts")


def test_the_erase_command_asks_first_and_replaces_the_nightly_backups(path, monkeypatch):
    with Store(path) as store:
        for day in (1, 2):
            backup.back_up_nightly(store, path.parent / "backups", date(2024, 1, day), keep=2)
    assert "say what to erase" in kettleon("erase", "--db", path).errors
    assert "before --until" in kettleon("erase", "--since", "2024-01-09", "--until", "2024-01-08", "--db", path).errors
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert kettleon("erase", "--all", "--db", path).status == 1
    assert rows(path, "SELECT * FROM events")
    assert kettleon("erase", "--all", "--yes", "--db", path).status == 0
    (copy,) = (path.parent / "backups").iterdir()
    for view in ("events", "activities", "live_activities", "daily_measures", "alerts"):
        assert rows(path, f"SELECT * FROM {view}") == rows(copy, f"SELECT * FROM {view}") == []


def test_a_backup_taken_during_a_write_is_whole_and_private(path):
    copy = path.with_name("copy.db")
    with writing(path) as connection:
        connection.exec_driver_sql("DELETE FROM event_rows")
        assert kettleon("backup", copy, "--db", path).status == 0
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert rows(copy, "PRAGMA integrity_check") == [("ok",)]
    assert rows(copy, "PRAGMA journal_mode") == [("wal",)]
    assert len(rows(copy, "SELECT * FROM events")) > 1000


def test_a_backup_replaces_nothing_unasked_and_never_the_database(path):
    assert "must not be replaced" in kettleon("backup", path, "--db", path).errors
    assert "must not be replaced" in kettleon("backup", path, "--force", "--db", path).errors
    assert "cannot write" in kettleon("backup", path.parent / "absent/copy.db", "--db", path).errors


def test_a_backup_with_no_room_keeps_the_older_ones(path, monkeypatch):
    folder = path.parent / "backups"
    with Store(path) as store:
        backup.back_up_nightly(store, folder, date(2024, 1, 1), keep=1)
        monkeypatch.setattr(backup, "SPARE_BYTES", 2**60)
        with pytest.raises(StoreError, match="no room"):
            backup.back_up_nightly(store, folder, date(2024, 1, 2), keep=1)
    assert [file.name for file in folder.iterdir()] == ["home-2024-01-01.db"]


def test_the_verdict_is_the_gravest_that_holds(path, simulation):
    now = simulation.end + 30
    with writing(path) as connection:
        assert read_status(connection, now).verdict == "recording"
        write_service(connection, heard_at=now)
        assert read_status(connection, now).verdict == "fine"
        raise_alert(connection, Alert(now, "a", "door_open", "notice", "A door."), deliver=True)
        assert read_status(connection, now)[:2] == ("attention", "A door.")
        add_attempt(connection, Attempt("note", None, now, Step("anna", "mailto #1"), 0, "refused"))
        assert read_status(connection, now).verdict == "failing"
        pause(connection, now, None)
        assert read_status(connection, now).verdict == "paused"
        raise_alert(connection, Alert(now, "b", "overstay", "urgent", "Come."), deliver=True)
        assert read_status(connection, now)[:2] == ("urgent", "Come.")
        assert read_status(connection, now + 3 * 3600)[:2] == (
            "stopped",
            "Kettleon is not watching: its last results are 3 hours old.",
        )


def test_status_shows_residents_and_needs_neither_numpy_nor_pydantic(path):
    script = "import pathlib, sys; from kettleon.cli.status import *; show_status(pathlib.Path(sys.argv[1]), False)"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", script, path], capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith("RECORDING")
    assert "Mum" in done.stdout
    assert not {"numpy", "pydantic"} & set(done.stderr.split())
    as_json = json.loads(kettleon("status", "--db", path, "--json").output)
    assert as_json["residents"][0]["since"].endswith("Z")
    assert kettleon("status", "--db", path, "--check").status == 1


def test_a_pause_can_be_given_a_new_end_and_ended(path):
    assert "not paused" in kettleon("resume", "--db", path).output
    assert "kettleon resume" in kettleon("pause", "--db", path).output
    kettleon("pause", "--for", "2h", "--db", path)
    assert rows(path, "SELECT reason, round(minutes) FROM gaps") == [("paused", 120)]
    kettleon("resume", "--db", path)
    assert rows(path, "SELECT count(*) FROM gaps WHERE ended_at <= ?", to_text(time.time())) == [(1,)]
