"""What `erase` leaves, judged by the bytes of the files."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date

import pytest

from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.alerts import Alert, Resolution
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.phrases import when
from kettleon.store import database
from kettleon.store.alerts import raise_alert, resolve_alert
from kettleon.store.backup import back_up_nightly
from kettleon.store.database import Store
from kettleon.store.labels import add_corrections, withdraw_corrections
from kettleon.store.moments import from_text, to_text
from kettleon.store.service import write_service
from support.cli import kettleon
from support.pipeline import replay_into, rows
from support.recordings import released_database, stamp, succeeds, write_labels, write_log

SCENARIO = Scenario(days=5, collapses=[Collapse(day=1, hour=14, resident="mum", room="bathroom", hours=3)])
START, END = SCENARIO.time(1, 3), SCENARIO.time(1, 14) + 15 * MINUTE

EMPTIED = {
    "alert_rows", "answer_rows", "attempt_rows", "cached", "causes", "concurrent_spans", "discoveries", "downtime_rows",
    "episode_rows", "estimates", "event_rows", "fault_rows", "label_rows", "learned", "live_spans", "measure_rows",
    "pattern_rows", "absence_rows", "visit_rows",
    "move_rows", "patches", "question_rows", "routine_names",
}  # fmt: skip
# These say what the home has and when Kettleon could see it, and nothing of what anyone did.
KEPT = {
    "device_rows",
    "description", "entity_rows", "gap_rows", "kettleon_version", "progress", "resident_rows", "sensor_rows",
    "service_row", "sqlite_sequence", "utc_offsets",
}  # fmt: skip


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture(scope="module")
def original(tmp_path_factory, simulation):
    return replay_into(
        tmp_path_factory.mktemp("erasure") / "home.db", simulation.home, simulation.events, simulation.end
    )


@pytest.fixture
def db(original, tmp_path):
    (tmp_path / "data").mkdir()
    return shutil.copy(original, tmp_path / "data" / "home.db")


def erase(db, start=START, end=END):
    return kettleon("erase", "--since", stamp(start, UTC), "--until", stamp(end, UTC), "--yes", "--db", db)


def contents(db):
    return b"".join(file.read_bytes() for file in db.parent.rglob("*") if file.is_file())


def times_in_files(db):
    """Any time within the stretch, in any table, index, free page, log or backup."""
    found = {from_text(text.decode()) for text in re.findall(rb"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", contents(db))}
    review = SCENARIO.time(1, 12)  # the pipeline goes over the gap again, and notes that it measured nothing
    return {time for time in found if START < time < END} - {review}


def test_every_table_is_either_emptied_or_known_to_tell_nothing(tmp_path):
    db = released_database(tmp_path / "home.db")
    succeeds("erase", "--all", "--yes", "--db", db)
    assert {name for (name,) in rows(db, "SELECT name FROM sqlite_master WHERE type = 'table'")} == EMPTIED | KEPT
    assert {table for table in EMPTIED if rows(db, f"SELECT 1 FROM {table}")} == set()
    assert b"knitting" not in contents(db)


def test_no_time_of_the_stretch_is_left_in_any_file(db):
    with Store(db) as service:
        back_up_nightly(service, db.parent / "backups", date(2024, 1, 1), keep=2)
        assert len(times_in_files(db)) > 100
        assert erase(db).status == 0
        assert times_in_files(db) == set()


def test_it_does_not_say_erased_while_a_reader_keeps_the_old_pages(db, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.3)
    with closing(sqlite3.connect(db, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM events").fetchall()
        done = erase(db)
        assert (done.status, done.output) == (1, "")
        assert "still reading" in done.errors
        reader.execute("COMMIT")
        assert erase(db).status == 0
        assert times_in_files(db) == set()


def test_alerts_lose_the_text_that_quotes_the_stretch_and_no_other(db, simulation):
    (quoting,) = rows(db, "SELECT message FROM alerts WHERE kind = 'overstay' AND raised_at >= ?", to_text(END))[0]
    later = {
        f"Since {when(simulation.home, time, END + days * DAY)}.": (time, days)
        for time in (START + 60, START - 60)
        for days in (0, 1, 3)
    }
    with Store(db) as store, store.writing() as connection:
        for text, (_, days) in later.items():
            raise_alert(
                connection,
                Alert(END + days * DAY, f"door:{len(text)}:{text[6:11]}", "door_open", "notice", text),
                False,
            )
        raise_alert(connection, Alert(START - HOUR, "early", "door_open", "notice", "Before it."), False)
        resolve_alert(connection, Resolution(START + HOUR, "early", "She came back at four."))
    assert "lose their text: 4" in erase(db).output
    left = contents(db)
    assert {text for text in later if text.encode() in left} == {
        text for text, (time, _) in later.items() if time < START
    }
    assert quoting.encode() not in left
    assert b"Before it." in left
    assert b"came back at four" not in left


def test_measures_that_rest_on_the_stretch_go_at_once_even_with_the_service_stopped(db):
    with Store(db) as store, store.writing() as connection:
        write_service(connection, heard_at=END)
    night = "SELECT 1 FROM measure_rows WHERE judged_at > ? AND judged_at < ?", to_text(START), to_text(END + DAY)
    assert rows(db, *night)
    erase(db)
    assert rows(db, *night) == []
    assert rows(db, "SELECT 1 FROM measure_rows WHERE judged_at > ? AND usual_low NOT NULL", to_text(START)) == []


def test_a_recording_is_worked_out_again_at_once(db):
    count = "SELECT count(*) FROM daily_measures WHERE value NOT NULL"
    before = rows(db, count)
    erase(db, START + 12 * HOUR, START + 12 * HOUR + MINUTE)
    assert rows(db, count) == before


def test_five_minutes_are_cut_out_of_a_long_correction_which_is_still_undone_as_one(db):
    began, ended = SCENARIO.time(0, 12), SCENARIO.time(0, 12) + 83 * HOUR
    with Store(db) as store, store.writing() as connection:
        long = add_corrections(connection, [Label("dad", "away", began, ended)])
        add_corrections(connection, [Label("dad", "eating", ended - 2 * HOUR, ended - HOUR)])
    assert "lose only that time: 1" in erase(db, START, START + 5 * MINUTE).output
    corrected = "SELECT activity, sum(minutes) FROM activities WHERE correction GROUP BY 1"
    assert rows(db, corrected) == [("away", 82 * 60 - 5), ("eating", 60)]
    with Store(db) as store, store.writing() as connection:
        withdraw_corrections(connection, long)
    assert rows(db, corrected) == [("eating", 60)]


def test_replay_brings_back_neither_events_nor_labels(db, simulation, tmp_path):
    labels = write_labels(tmp_path / "labels.csv", [Label("mum", "sewing", START - HOUR, START + HOUR)], UTC)
    command = "replay", write_log(tmp_path / "log.txt", simulation.events, UTC), "--labels", labels, "--db", db
    succeeds(*command)
    erase(db)
    assert "their time was erased" in succeeds(*command)
    assert times_in_files(db) == set()
    assert rows(db, "SELECT minutes FROM labels") == [(60,)]
