"""What took long to learn outlives upgrades, config edits and `keep_days`. The homes are simulated."""

import shutil

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Change, Scenario, simulate
from kettleon.home.clock import DAY
from kettleon.home.config import Home
from kettleon.store import erasure
from kettleon.store.answers import answer_alert
from kettleon.store.cache import cache_path
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.moments import to_text
from support.pipeline import replay_into, rows

DRIFT = "SELECT raised_at, resident, measure, direction, message, resolved_at FROM alerts WHERE kind = 'drift'"


def carry_on(path, simulation, first, last, home=None):
    """Stores the events of those days, and runs the pipeline to their end."""
    start, end = (simulation.start + day * DAY for day in (first, last))
    with Store(path, "create") as store, Engine(store, home or simulation.home) as engine:
        with store.writing() as connection:
            add_events(connection, simulation.events.between(start, end))
        engine.advance(end)
    assert rows(path, "SELECT failures FROM status") == [("{}",)]
    return path


def upgraded(path, folder, forget_before=None):
    """A copy without the checkpoints, which no other release can read."""
    copy = shutil.copy(path, folder / "upgraded.db")
    if forget_before:
        with Store(copy) as store:
            erasure.forget_before(store, forget_before)
    return copy


def after(path, query, time):
    return [row for row in rows(path, query) if row[0] > to_text(time)]


def edited(home, **sections):
    return Home(**home.model_dump() | sections)


def test_a_decline_over_ten_months_is_told_the_same_after_an_upgrade_in_the_eighth(tmp_path):
    decline = Change("wake_time", 30, 1.15, over_days=270)
    simulation, eighth = simulate(Scenario(days=300, residents=1, changes=[decline])), 215
    upgrade = simulation.start + eighth * DAY
    path = carry_on(tmp_path / "home.db", simulation, 0, eighth)
    copy = upgraded(path, tmp_path, forget_before=upgrade - 30 * DAY)
    assert not [row for row in rows(path, DRIFT) if row[2] == "wake_time"]
    told, told_after_upgrade = (after(carry_on(one, simulation, eighth, 300), DRIFT, upgrade) for one in (path, copy))
    assert told[0][1:4] == ("mum", "wake_time", "up")
    assert told_after_upgrade[0] == told[0]


# From day 21, Mum is up three more times a night. By day 36 its alert is open, and `keep_days` has removed most days.
NOW = 36
USUAL = "SELECT day, resident, value, usual_low, usual_high FROM daily_measures WHERE measure = ? AND day > ?"


@pytest.fixture(scope="module")
def simulation():
    return simulate(Scenario(days=45, residents=1, changes=[Change("night_bathroom", 21, 3)]))


@pytest.fixture(scope="module")
def original(simulation, tmp_path_factory):
    path = carry_on(tmp_path_factory.mktemp("habit") / "home.db", simulation, 0, NOW)
    assert [row[1:4] + row[5:] for row in rows(path, DRIFT)] == [("mum", "night_bathroom", "up", None)]
    return path


@pytest.fixture
def path(original, simulation, tmp_path):
    return upgraded(original, tmp_path, forget_before=simulation.start + 27 * DAY)


def usual(path, simulation, measure="night_bathroom"):
    return rows(path, USUAL, measure, to_text(simulation.start + NOW * DAY)[:10])


def test_an_open_alert_and_its_usual_range_outlive_an_upgrade(original, path, simulation, tmp_path):
    whole = carry_on(shutil.copy(original, tmp_path / "whole.db"), simulation, NOW, 40)
    carry_on(path, simulation, NOW, 40)
    assert rows(path, DRIFT) == rows(original, DRIFT)
    for measure in ("night_bathroom", "kitchen_use", "routine"):
        assert usual(path, simulation, measure) == usual(whole, simulation, measure) != []


def test_they_outlive_a_renamed_resident_a_renamed_sensor_and_an_added_one(path, simulation):
    sensors = {
        f"new_{key}": sensor.model_dump() | {"formerly": [key], "owner": sensor.owner and "mary"}
        for key, sensor in simulation.home.sensors.items()
    }
    rooms = {key: {"kind": room.kind} for key, room in simulation.home.rooms.items()}
    sensors = {"shed": {"kind": "motion"}, **sensors}
    home = edited(simulation.home, residents={"mary": {"formerly": ["mum"]}}, sensors=sensors, rooms=rooms)
    carry_on(path, simulation, NOW, 38, home)
    assert [row[1:4] + row[5:] for row in rows(path, DRIFT)] == [("mary", "night_bathroom", "up", None)]
    assert all(who == "mary" and high < value for _, who, value, _, high in usual(path, simulation))


def test_a_measure_that_loses_its_sensors_starts_afresh_and_the_others_do_not(path, simulation):
    kept = {key: one for key, one in simulation.home.sensors.items() if one.room != "kitchen" or key == "stove"}
    carry_on(path, simulation, NOW, 42, edited(simulation.home, sensors=kept))
    assert [row[2] for row in rows(path, DRIFT)] == ["night_bathroom"]
    assert {high for *_, high in usual(path, simulation, "kitchen_use")} == {None}
    assert None not in {high for *_, high in usual(path, simulation, "wake_time")}


def test_a_new_normal_outlives_its_answer(path, simulation, tmp_path):
    with Store(path) as store, store.writing() as connection:
        (number,) = connection.exec_driver_sql("SELECT id FROM alerts WHERE kind = 'drift'").one()
        answer_alert(connection, number, "new_normal", simulation.start + NOW * DAY)
    carry_on(path, simulation, NOW, 43)
    (folder := tmp_path / "later").mkdir()
    later = carry_on(upgraded(path, folder, simulation.start + 41 * DAY), simulation, 43, 45)
    assert rows(later, "SELECT * FROM answer_rows") == rows(later, DRIFT) == []
    assert all(low >= 2 for *_, low, _ in usual(later, simulation))


def test_history_imported_from_before_the_kept_days_costs_nothing_learned(path, simulation):
    with Store(path) as store, store.writing() as connection:
        add_events(connection, simulation.events.between(simulation.start + 25 * DAY, simulation.start + 27 * DAY))
    carry_on(path, simulation, NOW, 38)
    assert all(high <= 2 for *_, high in usual(path, simulation))


def test_erasing_removes_what_was_learned_from_that_time_and_keeps_what_came_before(path, simulation):
    start = simulation.start + 30 * DAY
    with Store(path) as store:
        erasure.erase(store, start, start + DAY)
    assert rows(path, "SELECT count(*) FROM learned WHERE time > ?", to_text(start)) == [(0,)]
    carry_on(path, simulation, NOW, 38)
    assert all(high <= 2 for *_, high in usual(path, simulation))


def test_erasing_from_the_start_leaves_nothing_learned(path, simulation):
    with Store(path) as store:
        erasure.erase(store, erasure.DAWN_OF_TIME, simulation.start + NOW * DAY)
    assert rows(path, "SELECT count(*) FROM learned") == [(0,)]


def test_a_damaged_week_is_learned_again_from_the_one_before(path, simulation):
    with Store(path) as store, store.writing() as connection:
        connection.exec_driver_sql("UPDATE learned SET content = x'00' WHERE time = (SELECT max(time) FROM learned)")
    carry_on(path, simulation, NOW, 38)
    assert all(high <= 2 for *_, high in usual(path, simulation))


def test_a_database_with_nothing_stored_learns_from_all_of_its_past(original, simulation, tmp_path, monkeypatch):
    """As one of format 1 does."""
    monkeypatch.setattr("kettleon.daemon.engine.WARM_UP", 10 * DAY)
    path = upgraded(original, tmp_path)
    with Store(path) as store, store.writing() as connection:
        connection.exec_driver_sql("DELETE FROM learned")
    carry_on(path, simulation, NOW, NOW + 1)
    assert rows(path, "SELECT * FROM learned") == rows(original, "SELECT * FROM learned")
    assert rows(path, DRIFT) == rows(original, DRIFT)


def test_a_new_display_name_is_used_at_once_and_nothing_is_learned_again(tmp_path):
    simulation = simulate(Scenario(days=4, residents=1))
    path = replay_into(tmp_path / "home.db", simulation.home, simulation.events, simulation.end)
    assert cache_path(path).exists()
    clocks = []
    with Store(path) as store, Engine(store, edited(simulation.home, residents={"mum": {"name": "Mary"}})) as engine:
        engine.advance(simulation.end + 60, clocks.append)
        engine.advance(simulation.end + DAY)
    assert clocks == [simulation.end + 60]
    assert "Mary" in rows(path, "SELECT message FROM alerts WHERE severity = 'urgent'")[-1][0]
