"""People move in, move out and get renamed, and their past stays."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.alerts import Alert
from kettleon.home.config import Resident
from kettleon.store.alerts import raise_alert
from kettleon.store.answers import answer_alert
from kettleon.store.database import Store
from kettleon.store.description import read_home, save_home
from kettleon.store.labels import add_corrections
from kettleon.store.moments import from_text, to_text
from kettleon.store.moves import read_moves
from kettleon.store.residents import resident_names
from support import histories
from support.pipeline import replay_into, rows
from support.recordings import refusal, released_database, succeeds, write_config, write_log

SCENARIO = Scenario(days=5)
BEGIN, MOVE = SCENARIO.time(1), SCENARIO.time(4)
MUM, DAD, MARY = {"mum": {"name": "Mum"}}, {"dad": {"name": "Dad"}}, {"mary": {"formerly": "mum"}}


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture(scope="module")
def original(tmp_path_factory, simulation):
    path = replay_into(
        tmp_path_factory.mktemp("moves") / "home.db", simulation.home, simulation.events.between(BEGIN, MOVE), MOVE
    )
    with Store(path) as store, store.writing() as connection:
        add_corrections(
            connection, [Label(who, "knitting", BEGIN + 9 * 3600, BEGIN + 10 * 3600) for who in ("mum", "dad")]
        )
        add_corrections(connection, [Label(None, "party", BEGIN + 11 * 3600, BEGIN + 12 * 3600)])
        raise_alert(connection, Alert(MOVE - 600, "drift:wake_time:mum", "drift", "notice", "Later.", "mum"), False)
        number = connection.exec_driver_sql("SELECT max(id) FROM alerts").scalar_one()
        answer_alert(connection, number, "acknowledge", MOVE - 300)
    return path


@pytest.fixture
def db(original, tmp_path):
    return shutil.copy(original, tmp_path / "home.db")


@pytest.fixture
def config(tmp_path, simulation):
    return lambda residents: write_config(tmp_path / "home.yaml", simulation.home, residents=residents)


@pytest.fixture
def log(tmp_path, simulation):
    return lambda start, end: write_log(tmp_path / "log.txt", simulation.events.between(start, end), UTC)


def past(db, start=BEGIN):
    """All that the views say of the time up to the move."""
    start, end = to_text(start), to_text(MOVE)
    spans = "SELECT resident, activity, started_at, min(coalesce(ended_at, ?2), ?2) FROM {}"
    spans += " WHERE started_at >= ?1 AND started_at < ?2"
    found = {view: rows(db, spans.format(view), start, end) for view in ("activities", "live_activities", "labels")}
    found["events"] = rows(db, "SELECT resident, time FROM events WHERE time >= ? AND time < ?", start, end)
    found["alerts"] = rows(db, "SELECT resident, raised_at, message FROM alerts WHERE raised_at < ?", end)
    measures = "SELECT resident, day, measure, value FROM measure_rows WHERE judged_at > ? AND judged_at <= ?"
    found["measures"] = rows(db, measures, to_text(BEGIN + 60), end)
    return {view: sorted(own, key=repr) for view, own in found.items()}


def residents_in(db):
    return {row[0] for own in past(db).values() for row in own} - {None, ""}


def test_import_with_a_config_that_dad_has_left_keeps_everyones_past(db, config, tmp_path, simulation):
    before, sensor = past(db), "binary_sensor.porch_motion"
    assert any(row[0] == "dad" for row in before["measures"])
    sensors = simulation.home.model_dump(mode="json", exclude_defaults=True)["sensors"] | {sensor: {"kind": "motion"}}
    settings = write_config(tmp_path / "home.yaml", simulation.home, residents=MUM, sensors=sensors)
    states = [(MOVE - histories.START + 60, sensor, "off"), (MOVE - histories.START + 120, sensor, "on")]
    output = succeeds(
        "import", histories.write_csv(tmp_path / "h.csv", states), "--config", settings, "--db", db, "--timezone", "UTC"
    )
    assert "'dad' is no longer in the config" in output
    assert past(db) == before


@pytest.mark.parametrize(
    "residents", [MUM, MUM | DAD | {"gran": {}}, MUM | {"gran": {"formerly": []}}], ids=["out", "in", "both"]
)
@pytest.mark.parametrize("start", [BEGIN, MOVE], ids=["a log that has grown", "the next log"])
def test_a_replay_with_other_residents_starts_with_them_where_the_database_ends(db, config, log, residents, start):
    before = past(db)
    succeeds("replay", log(start, SCENARIO.time(5)), "--config", config(residents), "--db", db)
    assert past(db) == before
    later = "SELECT DISTINCT resident FROM activities WHERE coalesce(ended_at, 'A') > ?"
    assert {key for (key,) in rows(db, later, to_text(MOVE))} == set(residents)


def test_the_service_keeps_the_past_when_older_history_arrives_after_a_move(db, simulation, config, log):
    before = past(db)
    alone = simulation.home.model_copy(update={"residents": {"mum": Resident()}})
    alone = alone.model_copy(
        update={
            "rooms": {key: room.model_copy(update={"owner": None}) for key, room in alone.rooms.items()},
            "sensors": {key: sensor.model_copy(update={"owner": None}) for key, sensor in alone.sensors.items()},
        }
    )
    with Store(db) as store:
        with Engine(store, alone, live=True) as engine:
            engine.advance(MOVE + 600)
        with store.reading() as connection:
            assert resident_names(connection)["dad"] == "Dad"
    succeeds("replay", log(0, BEGIN), "--db", db)
    assert past(db) == before
    assert rows(db, "SELECT DISTINCT resident FROM activities WHERE started_at < ?", to_text(BEGIN)) == [("mum",)]


def test_someone_added_for_the_same_recording_lived_there_all_along(db, config, log):
    succeeds("replay", log(BEGIN, MOVE), "--config", config(MUM | DAD | {"gran": {}}), "--db", db)
    assert rows(db, "SELECT min(started_at) < ? FROM activities WHERE resident = 'gran'", to_text(BEGIN + 86400)) == [
        (1,)
    ]


def test_a_renamed_resident_takes_all_their_past_along(db, simulation):
    before = past(db)
    renamed = {"mary": Resident(formerly=("mum",)), "dad": Resident()}
    with Store(db) as store, store.writing() as connection:
        save_home(connection, simulation.home.model_copy(update={"residents": renamed}))
        assert read_moves(connection) == []
    assert past(db) == {
        view: sorted((("mary" if who == "mum" else who, *rest) for who, *rest in own), key=repr)
        for view, own in before.items()
    }
    assert rows(db, "SELECT topic FROM answer_rows") == [("drift:wake_time:mary",)]
    assert rows(db, "SELECT resident FROM residents ORDER BY 1") == [("dad",), ("mary",)]


def test_a_rename_in_a_released_database_leaves_no_third_resident(tmp_path):
    db = released_database(tmp_path / "home.db")
    with Store(db) as store, store.reading() as connection:
        home = read_home(connection)
    (log := tmp_path / "log.txt").write_text(
        "{} {} {}\n".format(*rows(db, "SELECT time, sensor, value FROM events")[0])
    )
    succeeds("replay", log, "--config", write_config(tmp_path / "home.yaml", home, residents=MARY | DAD), "--db", db)
    assert rows(db, "SELECT DISTINCT resident FROM activities ORDER BY 1") == [("dad",), ("mary",)]
    assert rows(db, "SELECT resident FROM activities WHERE activity = 'knitting' AND correction") == [("mary",)]


def test_a_replay_does_not_guess_whether_a_new_key_is_the_same_person(db, config, log):
    error = refusal(db, "replay", log(BEGIN, MOVE), "--config", config({"mary": {}} | DAD))
    assert "`formerly: [mum]`" in error
    assert "`formerly: []`" in error


def test_formerly_given_late_joins_two_keys_that_the_service_kept_apart(db, simulation, config, log):
    home = simulation.home.model_validate_json(simulation.home.model_dump_json().replace('"mum"', '"mary"'))
    with Store(db) as store, Engine(store, home, live=True) as engine:
        engine.advance(MOVE + 600)
    assert residents_in(db) == {"mum", "dad"}
    succeeds("replay", log(MOVE, SCENARIO.time(5)), "--config", config(MARY | DAD), "--db", db)
    assert residents_in(db) == {"mary", "dad"}
    with Store(db) as store, store.reading() as connection:
        assert read_moves(connection) == []


def test_the_residents_that_a_config_names_replace_the_guessed_one(tmp_path, config, log):
    db, file = tmp_path / "new.db", log(BEGIN, SCENARIO.time(2))
    succeeds("replay", file, "--db", db)
    succeeds("replay", file, "--config", config(MUM | DAD), "--db", db)
    assert rows(db, "SELECT DISTINCT resident FROM activities ORDER BY 1") == [("dad",), ("mum",)]


def test_someone_who_left_under_the_last_release_has_moved_out_after_the_upgrade(tmp_path):
    db = released_database(tmp_path / "home.db")
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("DELETE FROM resident_rows WHERE key = 'dad'")
    ((clock,),) = rows(db, "SELECT clock FROM status")
    with Store(db) as store, store.reading() as connection:
        assert read_moves(connection) == [(from_text(clock), "dad", "dad", False)]
