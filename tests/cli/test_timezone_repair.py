"""A log that is replayed with no config, and then with a time zone, is stored once and at the right times."""

from datetime import UTC, date
from zoneinfo import ZoneInfo

import pytest

from kettleon.adapters.casas import read_logs
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.events import Event, Events, State
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.labels import add_corrections
from support.pipeline import replay_into, rows
from support.recordings import refusal, succeeds, write_labels, write_log

ZONE = ZoneInfo("America/New_York")
SCENARIO = Scenario(days=2, timezone=ZONE.key, start=date(2024, 11, 2))  # the clocks go back in the second night
VIEWS = ("events", "activities", "live_activities", "daily_measures", "gaps")


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture
def log(tmp_path, simulation):
    twice = [Event(SCENARIO.time(1) + minutes * 60, "M099", State.ON) for minutes in (70, 110, 130, 170)]
    return write_log(tmp_path / "log.txt", Events.of([*simulation.events.rows(), *twice]), ZONE)


@pytest.fixture
def config(tmp_path):
    (path := tmp_path / "home.yaml").write_text(f"timezone: {ZONE.key}\n")
    return path


@pytest.fixture
def db(tmp_path):
    return tmp_path / "home.db"


def views(db):
    found = {view: rows(db, f"SELECT * FROM {view}") for view in VIEWS}
    found["labels"] = rows(db, "SELECT resident, activity, started_at, ended_at FROM labels")
    found["alerts"] = rows(db, "SELECT raised_at, message FROM alerts")
    return {view: sorted(own, key=repr) for view, own in found.items()}


def test_the_second_replay_gives_what_a_new_database_would(db, log, config, tmp_path, simulation):
    labels = ["--labels", write_labels(tmp_path / "labels.csv", simulation.labels[:12], ZONE)]
    succeeds("replay", log, *labels, "--db", db)
    assert "had been read in UTC" in succeeds("replay", log, *labels, "--config", config, "--db", db)
    succeeds("replay", log, *labels, "--config", config, "--db", tmp_path / "new.db")
    assert views(db) == views(tmp_path / "new.db")


def test_corrections_and_erased_time_keep_their_times_on_the_clock(db, log, config):
    succeeds("replay", log, "--db", db)
    succeeds("erase", "--since", "2024-11-02 09:00", "--until", "2024-11-02 12:00", "--yes", "--db", db)
    with Store(db) as store, store.writing() as connection:
        add_corrections(connection, [Label("r1", "knitting", 1730559600, 1730563200)])
    queries = (
        "SELECT local_start, local_end FROM labels",
        "SELECT local_start, local_end FROM gaps",
        "SELECT count(*) FROM events WHERE local_date = '2024-11-02'",
    )
    before = [rows(db, query) for query in queries]
    succeeds("replay", log, "--config", config, "--db", db)
    assert [rows(db, query) for query in queries] == before
    assert rows(db, "SELECT started_at FROM labels") == [("2024-11-02T19:00:00.000000Z",)]


def test_a_database_that_holds_every_event_twice_is_mended(db, log, config, tmp_path):
    succeeds("replay", log, "--config", config, "--db", db)
    right = views(db)
    with Store(db) as store, store.reading() as connection:
        home = read_home(connection)
    replay_into(db, home, read_logs([log], UTC).events)  # as the last release left it
    succeeds("replay", log, "--config", config, "--db", db)
    assert views(db) == right


def test_times_that_name_their_zone_stay_where_they_are(db, config, tmp_path, simulation):
    simulation.write(tmp_path / "files")
    succeeds("replay", tmp_path / "files/events.txt", "--db", db)
    before = rows(db, "SELECT time, sensor FROM events")
    assert "had been read" not in succeeds("replay", tmp_path / "files/events.txt", "--config", config, "--db", db)
    assert rows(db, "SELECT time, sensor FROM events") == before


def test_all_of_a_databases_logs_are_needed_to_move_its_times(db, config, tmp_path, simulation):
    days = [simulation.events.between(SCENARIO.time(day), SCENARIO.time(day + 1)) for day in (0, 1)]
    logs = [write_log(tmp_path / f"{number}.txt", events, ZONE) for number, events in enumerate(days)]
    succeeds("replay", *logs, "--db", db)
    assert "give all of its logs" in refusal(db, "replay", logs[1], "--config", config)
    succeeds("replay", *logs, "--config", config, "--db", db)
    assert rows(db, "SELECT count(*) FROM events") == [(sum(map(len, days)),)]
