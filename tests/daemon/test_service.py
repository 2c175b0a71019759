"""What a family would see: from Home Assistant's states to alerts, entities and the status."""

import multiprocessing
import os
from collections import Counter
from contextlib import contextmanager
from datetime import datetime

import pytest
from sqlalchemy import event

from kettleon.daemon import housekeeping
from kettleon.daemon.engine import Engine
from kettleon.daemon.service import BACKFILL_GRACE
from kettleon.home import gap_reasons as why
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.rules import detectors
from kettleon.store import erasure
from kettleon.store.database import Store
from kettleon.store.labels import add_labels
from kettleon.store.progress import read_progress
from support.live import BATHROOM, BED, DOOR, HALL, HOME, KITCHEN, live_home  # noqa: F401
from support.pipeline import rows

NIGHT = pytest.mark.parametrize("home", [{"start": "2027-03-01T02:20Z"}], indirect=True)


def kinds(home):
    return [kind for kind, _ in home.alerts()]


def published(home):
    return {name: state["state"] for name, state in home.server.states.items() if "kettleon" in name}


def progress(home):
    with Store(home.path, "read") as store, store.reading() as connection:
        return read_progress(connection)


def test_a_minute_is_judged_only_once_it_is_heard_so_a_stop_leaves_no_result_out_of_date(home):
    home.start(quiet=HOUR)
    home.wait_till("07:05")
    home.wait(seconds=53)
    minute = progress(home).clock
    with home.unheard(seconds=5):
        home.service.tick()
        assert progress(home).clock == minute
    home.work()
    home.stop()
    assert progress(home).changed_since >= progress(home).clock == minute + MINUTE


@pytest.mark.parametrize("home", [{"start": "2027-03-01T07:55Z"}], indirect=True)
def test_a_restart_that_restamps_every_sensor_does_not_break_a_silence(home):
    home.start()
    home.wait_till("08:00")
    home.move(HALL)
    last_movement = home.events()[-1][0]
    home.stop()
    home.wait_till("10:58")
    home.start()
    home.wait_till("11:00")
    home.cut_off()
    home.time += 40
    home.server.restart()
    home.connected()
    home.wait_till("12:00")
    assert home.events()[-1][0] == last_movement
    assert rows(home.path, "SELECT max(local_last_seen) FROM sensors") == [("2027-03-01 08:00:06",)]
    assert home.gaps() == [(why.RESTARTED, 1)]


@NIGHT
@pytest.mark.parametrize("listening", [True, False])
def test_an_open_door_that_reads_closed_during_a_restart_is_no_night_exit(home, listening):
    home.server.set(DOOR, "unavailable")
    home.server.set(DOOR, "on")
    home.start()
    home.wait_till("03:00")
    home.cut_off() if listening else home.stop()
    home.time += 30
    home.server.restart(front_door="off")
    if listening:
        home.connected()
    home.time += 20
    home.server.set(DOOR, "on")
    if not listening:
        home.start()
    home.wait(30)
    assert home.events() == []
    assert "night_exit" not in kinds(home)


@NIGHT
def test_an_opening_that_arrives_twice_live_and_again_by_backfill_is_one_event_and_one_alert(home):
    home.start()
    home.wait_till("02:30")
    home.move(HALL)
    before = home.server.states[DOOR]
    home.server.set(DOOR, "on")
    home.server.fire("state_changed", {"entity_id": DOOR, "old_state": before, "new_state": home.server.states[DOOR]})
    home.time += 9
    home.server.set(DOOR, "off")
    for _ in range(3):
        home.wait(1)
        home.server.drop_connections()
        home.time += 1
        home.connected()
    home.wait(40)
    assert [value for _, _, value in home.events(DOOR)] == ["on", "off"]
    assert kinds(home) == ["night_exit"]


def test_every_sensor_unavailable_for_3_minutes_is_nothing_and_for_an_hour_is_one_blind_alert(home):
    home.start()
    for minutes, expected in ((3, []), (60, ["blind"])):
        home.move(HALL)
        for state, wait in (("unavailable", minutes), ("off", 10)):
            for sensor in HOME["sensors"]:
                home.server.set(sensor, state)
            home.wait(wait / 2)
            home.server.drop_connections()  # so that the outage is met again in history, from its middle
            home.time += 0.1
            home.connected()
            home.wait(wait / 2)
        assert kinds(home) == expected
    assert home.gaps() == [(why.ALL_UNAVAILABLE, 3), (why.ALL_UNAVAILABLE, 60)]


@pytest.mark.parametrize("home", [{"start": "2027-03-01T23:55Z"}], indirect=True)
def test_it_starts_with_6_mib_of_states_and_loses_nothing_of_a_burst_during_training_that_drops_the_socket(home):
    for number in range(3000):
        home.server.set(f"sensor.filler_{number}", "0", text=os.urandom(1024).hex())
    home.start()
    with home.store.writing() as connection:
        add_labels(connection, [Label("mum", "cooking", home.time, home.time + MINUTE)])
    home.wait(5)
    assert multiprocessing.active_children()
    home.server.lag = 5
    for number in range(5000):
        home.server.set(KITCHEN, "off" if number % 2 else "on")
        if number == 1200:
            home.server.drop_connections()
    home.time += 1
    home.connected()
    home.wait(seconds=15)
    assert Counter(value for _, _, value in home.events()) == {"on": 2500, "off": 2500}


def test_a_restart_of_the_service_does_not_move_an_overstay_alert(home):
    home.start()
    home.move(KITCHEN, HALL, BATHROOM)
    entered = home.time
    home.wait(30)
    home.stop()
    home.time += 20
    home.start()
    home.wait(10)
    home.wait(10, step=1)
    (raised,) = rows(home.path, "SELECT raised_at FROM alerts WHERE kind = 'overstay'")
    assert 45 <= (datetime.fromisoformat(raised[0]).timestamp() - entered) / MINUTE < 46
    assert [service for _, service, _ in home.server.service_calls][:1] == ["mobile_app_phone"]


def test_a_renamed_entity_keeps_its_history_whether_or_not_the_config_follows(home):
    new = "binary_sensor.passage"
    home.start()
    home.move(HALL)
    home.server.rename(HALL, new)
    home.move(new)
    home.connected()
    home.stop()
    home.move(new)
    home.start()
    assert len(home.events(HALL)) == 6
    home.stop()
    home.settings["sensors"] = {key.replace(HALL, new): sensor for key, sensor in HOME["sensors"].items()}
    home.start()
    home.move(new)
    home.wait(2)
    assert len(home.events()) == len(home.events(new)) == 8
    assert home.status().verdict == "fine"


def test_a_replacement_that_takes_the_old_name_carries_on_its_history(home):
    home.start()
    home.move(HALL)
    home.server.rename(HALL, "binary_sensor.retired")
    home.wait(1)
    home.connected()
    home.server.add(HALL)
    home.server.fire("entity_registry_updated", {"action": "create", "entity_id": HALL})
    home.wait(2)
    home.connected()
    home.move(HALL, "binary_sensor.retired")
    assert len(home.events()) == len(home.events(HALL)) == 4


@pytest.mark.parametrize(
    ("home", "hours"),
    [
        ({"start": "2027-04-03T09:00Z", "timezone": "Pacific/Auckland"}, 25),
        ({"start": "2027-09-25T10:00Z", "timezone": "Pacific/Auckland"}, 23),
    ],
    indirect=["home"],
)
def test_when_the_clocks_change_the_nightly_work_and_the_note_come_once_and_durations_are_true(
    home, hours, monkeypatch
):
    nights = []
    monkeypatch.setattr(housekeeping, "back_up_nightly", lambda store, folder, day, keep: nights.append(day))
    home.settings["notify"] = {
        "caregivers": {"anna": {"channels": ["notify.mobile_app_phone"], "daily_note": "02:30"}},
        "quiet_hours": None,
    }
    home.start()
    home.server.set(BED, "on")
    home.wait(9 * 60, step=20)
    home.server.set(BED, "off")
    assert len(nights) == len(set(nights)) == 2  # on starting, and in the night
    query = "SELECT round(24 * (julianday(max(local_time)) - julianday(min(local_time)))) FROM events"
    home.settle()
    assert rows(home.path, query) == [(9 + 24 - hours,)]
    assert home.events()[1][0] - home.events()[0][0] == pytest.approx(9 * HOUR, abs=1)
    assert (kinds(home), len(home.server.service_calls)) == ([], 1)


def test_downtime_that_history_fills_raises_no_alarm_while_home_assistant_starts(home):
    home.start()
    home.wait(2)
    home.stop()
    for _ in range(20):
        home.time += HOUR / 2
        home.move(KITCHEN, HALL)
    home.server.stop()
    home.start(connects=False)
    home.wait(seconds=BACKFILL_GRACE - 10, step=1)
    home.server.reachable = True
    home.connected()
    home.wait(5)
    assert (len(home.events()), home.alerts(), home.gaps()) == (80, [], [])


def test_a_home_assistant_that_never_comes_is_reported_as_blindness(home):
    home.server.stop()
    home.start(connects=False)
    home.wait(40)
    assert kinds(home) == ["blind"]


def test_a_detector_that_throws_is_never_reported_as_fine(home, monkeypatch):
    class Broken:
        def watch(self, observation):
            raise ZeroDivisionError

    home.start()
    home.wait(2)
    assert home.status().verdict == "fine"
    home.stop()
    build = detectors.build
    monkeypatch.setattr(detectors, "build", lambda home, with_drift: [Broken(), *build(home)])
    home.start()
    home.wait(2)
    assert home.status().verdict == published(home)["sensor.kettleon_status"] == "failing"
    assert "Broken" in home.status().problems[0]


def test_an_urgent_alert_is_sent_on_time_and_once_while_the_engine_is_not_advancing(home, monkeypatch):
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(40)
    with monkeypatch.context() as patch:
        patch.setattr(Engine, "advance", lambda *_: 1 / 0)
        home.wait(7, step=1)
        assert (kinds(home), len(home.server.service_calls)) == (["overstay"], 1)
    home.wait(2, step=1)
    assert kinds(home) == ["overstay"]
    assert (home.status().verdict, home.status().problems) == ("urgent", [])


def test_entities_come_back_after_home_assistant_restarts(home):
    home.start()
    home.server.set(BED, "on")
    home.wait(10)
    before = published(home)
    names = "status alert last_sign_of_life mum_activity mum_room mum_getting_up mum_night_trips"
    assert before.keys() == {f"sensor.kettleon_{name}" for name in names.split()}
    assert before["sensor.kettleon_mum_activity"] == home.status().residents[0].activity
    home.cut_off()
    home.server.restart()
    assert published(home) == {}
    home.connected()
    home.work()
    assert published(home) == before


def test_with_an_ordinary_token_all_else_works_and_no_login_fails(home):
    home.start(token=home.server.user_token)
    home.move(HALL, BATHROOM)
    home.wait(52)
    assert kinds(home) == ["overstay"]
    assert home.server.service_calls
    assert (published(home), home.server.failed_logins) == ({}, 0)


def test_a_tap_on_the_phone_answers_the_alert(home):
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(48)
    home.server.fire(
        "mobile_app_notification_action",
        home.server.service_calls[0][2]["data"]["actions"][-1] | {"reply_text": "On my way"},
    )
    home.wait(1)
    assert home.status().alerts[0].acknowledged_at
    assert home.status().alerts[0].note == "On my way"


@contextmanager
def full_disk(store):
    """SQLite gives the same error for a full disk as for a database that may not grow."""

    def refuse(cursor, statement, *_):
        if statement == "BEGIN IMMEDIATE":
            cursor.execute("PRAGMA max_page_count = 1")
            try:
                cursor.execute("CREATE TABLE filler AS SELECT zeroblob(9000000)")
            finally:
                cursor.execute("PRAGMA max_page_count = 1000000")

    event.listen(store._engine, "do_execute", refuse)
    yield
    event.remove(store._engine, "do_execute", refuse)


def test_a_full_disk_loses_nothing_and_raises_no_false_alarm(home, caplog):
    home.start()
    home.move(HALL)
    home.wait(2)
    with full_disk(home.store):
        for _ in range(12):
            home.move(KITCHEN, HALL)
            home.wait(60, step=30)
        assert home.status().verdict == "stopped"
    assert caplog.text.count("the disk is full") <= 3
    home.connected()
    home.wait(5)
    assert (len(home.events()), home.alerts(), home.gaps()) == (50, [], [])
    assert home.status().verdict == "fine"


def test_erasing_reaches_a_running_service_and_history_does_not_bring_it_back(home):
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(50)
    home.move(HALL)
    with Store(home.path) as store:
        erasure.erase(store, erasure.DAWN_OF_TIME, home.time)
    home.server.drop_connections()
    home.time += 1
    home.connected()
    home.wait(5)
    home.move(KITCHEN)
    home.wait(5)
    assert [sensor for _, sensor, _ in home.events()] == [KITCHEN, KITCHEN]
    assert home.alerts() == []
    assert rows(home.path, "SELECT count(*) FROM activities WHERE local_start < '2027-03-01 07:50'") == [(0,)]
    assert home.status().verdict == "fine"


@pytest.mark.slow
def test_retention_and_backups_are_nightly(home):
    home.settings["home_assistant"]["history_days"] = 40
    home.settings["storage"] = {"keep_days": 30, "backups": 2}
    home.start()
    home.move(HALL)
    for days in (28, 1, 2):
        assert len(home.events(HALL)) == 2
        home.stop()
        home.time += days * DAY - 9
        home.move(KITCHEN)
        home.start()
        home.wait(1)
    assert home.events(HALL) == []
    assert sorted(path.name for path in (home.path.parent / "backups").iterdir()) == [
        "home-2027-03-30.db",
        "home-2027-04-01.db",
    ]
