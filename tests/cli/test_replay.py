import gzip
import json

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.store import database
from kettleon.store.database import Store
from kettleon.store.lock import pipeline_lock
from support.cli import kettleon
from support.pipeline import rows

LOG = """\
2024-05-01 08:00:00 M001 ON R1_Make_Tea begin
2024-05-01 08:00:05 M001 OFF
2024-05-01 08:03:00 D002 OPEN R2_Shop begin
2024-05-01 08:03:09 D002 CLOSE R1_Make_Tea end
2024-05-01 08:09:00 T001 21.5 R2_Shop end
"""


@pytest.fixture
def log(tmp_path):
    (path := tmp_path / "log.txt").write_text(LOG)
    return path


@pytest.fixture
def db(tmp_path):
    return tmp_path / "home.db"


def assert_one_line(done, cause):
    assert done.status == 1
    assert done.errors.count("\n") == 1
    assert cause in done.errors


@pytest.mark.parametrize("residents", [1, 2, 3])
def test_a_home_with_no_labels_is_summed_up_for_each_resident(tmp_path, db, residents):
    simulation = simulate(Scenario(days=2, residents=residents))
    simulation.write(tmp_path)
    done = kettleon("replay", tmp_path / "events.txt", "--config", tmp_path / "home.yaml", "--db", db)
    assert done.status == 0
    assert done.output.count("typical day") == residents
    asleep = rows(
        db, "SELECT resident FROM activities WHERE activity = 'sleeping' GROUP BY 1 HAVING sum(minutes) > 480"
    )
    assert {resident for (resident,) in asleep} == set(simulation.home.residents)


def test_with_no_config_it_says_what_it_assumed(log, db):
    done = kettleon("replay", log, "--db", db)
    assert done.status == 0
    assert "Assumed" in done.output
    assert "r1, r2" in done.output
    assert rows(db, "SELECT sensor, kind FROM sensors ORDER BY 1") == [
        ("D002", "door"),
        ("M001", "motion"),
        ("T001", None),
    ]
    assert rows(db, "SELECT resident, activity FROM labels ORDER BY 1") == [("r1", "make_tea"), ("r2", "shop")]


def test_the_same_log_again_adds_nothing(log, db):
    kettleon("replay", log, "--db", db)
    (zipped := log.with_suffix(".gz")).write_bytes(gzip.compress(log.read_bytes()))
    assert "5 events, 0 of them new" in kettleon("replay", zipped, "--db", db).output
    assert rows(db, "SELECT count(*) FROM labels") == [(2,)]


def test_the_clock_runs_on_to_until_in_the_homes_zone(log, db, tmp_path):
    (config := tmp_path / "home.yaml").write_text("timezone: Asia/Tokyo\n")
    assert kettleon("replay", log, "--config", config, "--db", db, "--until", "2024-05-02 09:30").status == 0
    assert rows(db, "SELECT clock FROM status") == [("2024-05-02T00:30:00.000000Z",)]


@pytest.mark.parametrize(
    ("until", "cause"), [("soon", "--until"), ("2026-01-01 00:00", "a year after"), ("2020-01-01 00:00", "before")]
)
def test_a_wrong_until_is_refused(log, db, until, cause):
    assert_one_line(kettleon("replay", log, "--db", db, "--until", until), cause)
    assert not db.exists()


@pytest.mark.parametrize("content", [None, b"", b"\n\n", bytes(range(256)) * 9])
def test_a_missing_empty_or_binary_log_is_named_and_nothing_is_written(tmp_path, db, content):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    assert_one_line(kettleon("replay", tmp_path / "bad.txt", "--db", db), "bad.txt")
    assert not db.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sensors:\n  M001: {kind: moton}\n", "line 2"),
        ("sensors:\n  kettle: {kind: appliance}\n", "none of the log's sensors"),
        ("residents:\n  mum: {}\n", "is not a resident"),
    ],
)
def test_a_wrong_config_is_refused_and_nothing_is_written(log, db, tmp_path, text, cause):
    (config := tmp_path / "home.yaml").write_text(text)
    assert_one_line(kettleon("replay", log, "--config", config, "--db", db), cause)
    assert not db.exists()


def test_a_database_that_cannot_be_written_is_named(log, db, tmp_path, monkeypatch):
    assert_one_line(kettleon("replay", log, "--db", tmp_path / "nowhere" / "home.db"), "cannot be opened")
    assert_one_line(kettleon("replay", log, "--db", tmp_path), "cannot be opened")
    assert_one_line(kettleon("replay", log, "--db", log), "not an SQLite database")
    monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.01)
    with Store(db, "create") as store:
        with store.writing():
            assert_one_line(kettleon("replay", log, "--db", db), "locked")
        with pipeline_lock(db):
            assert_one_line(kettleon("replay", log, "--db", db), "another Kettleon")
    assert rows(db, "SELECT count(*) FROM events") == [(0,)]
    assert log.read_text() == LOG


def test_sql_gives_a_table_csv_or_json(log, db):
    kettleon("replay", log, "--db", db)
    query = "SELECT sensor, -1 AS n, '=1+1' AS text, NULL AS missing FROM events ORDER BY time LIMIT 1"
    assert kettleon("sql", query, "--db", db).output.splitlines()[2].split() == ["M001", "-1", "=1+1"]
    assert kettleon("sql", query, "--db", db, "--csv").output == "sensor,n,text,missing\nM001,-1,'=1+1,\n"
    as_json = json.loads(kettleon("sql", query, "--db", db, "--format", "json").output)
    assert as_json == [{"sensor": "M001", "n": -1, "text": "=1+1", "missing": None}]
    assert "\x1b" not in kettleon("sql", "SELECT char(27) || '[2J' AS text", "--db", db).output
    assert_one_line(kettleon("sql", "SELECT * FROM evnts", "--db", db), "no such table: evnts; the views are activ")
    assert_one_line(kettleon("sql", "SELECT room_name FROM Events", "--db", db), "`events` has time, sensor, room")
    assert_one_line(kettleon("sql", ".tables", "--db", db), "the views are")
    assert_one_line(kettleon("sql", "DELETE FROM event_rows", "--db", db), "only reads")


def test_the_demo_never_touches_a_real_home(log, db):
    kettleon("replay", log, "--db", db)
    assert_one_line(kettleon("demo", "--db", db), "real home")
    assert rows(db, "SELECT count(*) FROM events") == [(5,)]


def test_the_demo_says_that_it_is_simulated_finds_what_its_story_tells_and_serves_it(db, monkeypatch):
    monkeypatch.setattr("kettleon.cli.serve.serve", lambda store, *_: print("Serving", store.path))
    done = kettleon("demo", "--db", db, "--serve")
    assert done.status == 0
    assert f"Serving {db}" in done.output
    assert "simulated" in done.output
    found = set(rows(db, "SELECT kind, resident, measure, local_date >= '2024-02-11' FROM alerts"))
    assert {
        ("sensor_fault", None, None, 0),
        ("drift", "dad", "night_bathroom", 0),
        ("overstay", None, None, 1),
    } <= found
