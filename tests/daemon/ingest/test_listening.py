"""Every change is stored once, nothing is invented, and unseen time is a gap."""

from datetime import UTC, datetime

import pytest

from kettleon.daemon.history import read_frame
from kettleon.daemon.ingest import intake
from kettleon.home import gap_reasons as why
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.store import privacy
from support.live import BED, DOOR, HALL, HOME, KITCHEN, live_home  # noqa: F401
from support.pipeline import rows


def values(home, sensor):
    return [value for _, _, value in home.events(sensor)]


def frame_of_last(home, minutes):
    with home.store.reading() as connection:
        end = tick_floor(home.time)
        return read_frame(connection, home.config, end - minutes * MINUTE, end)


def column(home, sensor):
    return list(home.config.sensors).index(sensor)


def test_only_changes_of_watched_sensors_between_real_values_are_events(home):
    home.start()
    opened = home.server.set(DOOR, "on")
    home.server.set(DOOR, "on", battery=80)
    for state in ("unavailable", "unknown", "on"):
        home.server.set(DOOR, state)
    home.server.set("light.porch", "on")
    home.settle()
    assert home.events() == [(opened, DOOR, "on")]
    assert home.gaps() == []


def test_the_first_run_takes_in_history_with_its_restarts(home):
    home.settings["home_assistant"]["history_days"] = 10
    home.move(KITCHEN)
    home.time += 2 * DAY
    home.move(HALL)
    home.time += 3 * HOUR
    home.server.restart(front_door="on")  # not the latest restart, so only the repeated rows give it away
    home.time += DAY
    home.move(BED)
    home.time += HOUR
    home.server.restart()
    home.time += HOUR
    home.start()
    home.work()
    assert [sensor for _, sensor, _ in home.events()] == [KITCHEN, KITCHEN, HALL, HALL, BED, BED]
    assert home.gaps() == [(why.RESTARTED, 180), (why.RESTARTED, 60)]
    assert rows(home.path, "SELECT min(local_date) FROM activities") == [("2027-03-01",)]


def test_a_break_that_history_fills_leaves_no_gap(home):
    home.start()
    home.move(HALL)
    home.cut_off()
    home.move(KITCHEN)
    home.wait(10)
    assert home.gaps() == [(why.UNREACHABLE, None)]
    assert home.status().verdict == "blind"
    home.server.reachable = True
    home.connected()
    assert len(home.events()) == 4
    assert home.gaps() == []


def test_changes_that_history_did_not_have_yet_are_fetched_again(home):
    home.start()
    home.cut_off()
    home.server.lag = 6
    home.move(KITCHEN)
    home.server.set(KITCHEN, "on")
    home.server.reachable = True
    home.connected()
    home.server.set(KITCHEN, "off")
    home.wait(seconds=15)
    assert values(home, KITCHEN) == ["on", "off", "on", "off"]


def test_they_are_waited_for_when_a_burst_puts_the_recorder_many_minutes_behind(home):
    home.time += HOUR
    home.start()
    home.cut_off()
    home.server.lag = 25 * MINUTE
    home.move(KITCHEN)
    home.server.reachable = True
    home.connected()
    home.wait(20)
    assert home.events() == []
    home.wait(8)
    assert values(home, KITCHEN) == ["on", "off"]


def test_they_are_fetched_even_if_the_service_stops_first(home):
    home.server.lag = 6
    home.move(KITCHEN)
    home.start()
    home.stop()
    home.time += HOUR
    home.start()
    assert values(home, KITCHEN) == ["on", "off"]


def test_a_restart_is_one_gap_however_often_it_is_seen(home):
    home.start()
    home.cut_off()
    home.time += 5 * MINUTE
    home.server.restart()
    home.connected()
    home.server.set("zone.home", "1")  # the first entity that came back
    home.wait(1)
    home.server.drop_connections()
    home.time += 1
    home.connected()
    assert home.gaps() == [(why.RESTARTED, 5)]


def test_a_power_cut_is_a_gap_even_if_home_assistant_came_back_with_a_stale_clock(home):
    home.start()
    home.wait(1)
    home.stop()
    home.time += 20
    home.server.restart()
    home.time += 6 * HOUR  # the clock is set
    home.booted_at = home.time - MINUTE
    home.start()
    assert sum(minutes for _, minutes in home.gaps()) == pytest.approx(359, abs=1)


def test_a_frozen_home_assistant_is_noticed_and_its_silence_is_a_gap(home):
    home.start(quiet=0.1)
    home.server.freeze()
    home.disconnected()
    home.time += HOUR
    home.server.thaw()
    home.connected()
    assert home.gaps() == [(why.NOT_ANSWERING, 60)]


def test_downtime_past_the_reach_of_history_stays_a_gap(home):
    home.start()
    home.work()
    home.stop()
    home.time += 3 * DAY
    home.start()
    assert home.gaps() == [(why.NOT_RUNNING, 2 * 24 * 60)]


def test_with_no_history_a_break_stays_a_gap_and_invents_nothing(home):
    home.server.has_history = False
    home.start()
    home.cut_off()
    home.time += 5 * MINUTE
    home.server.set(BED, "on")
    home.time += 5 * MINUTE
    home.server.reachable = True
    home.connected()
    home.wait(2)
    assert (home.events(), home.gaps()) == ([], [(why.UNREACHABLE, 10)])
    assert frame_of_last(home, 20).level[-1, column(home, BED)]


def test_a_sensor_that_the_recorder_leaves_out_is_unavailable_for_the_break(home):
    home.server.unrecorded, home.server.rows = {BED}, [row for row in home.server.rows if row[1] != BED]
    home.start()
    home.cut_off()
    home.time += 5 * MINUTE
    home.move(BED)
    home.server.reachable = True
    home.connected()
    home.wait(2)
    unavailable = (~frame_of_last(home, 20).available).sum(axis=0)
    assert unavailable[column(home, BED)] == unavailable.sum() == 5


def test_a_recorder_that_stopped_during_a_break_does_not_make_it_silence(home):
    home.start()
    home.cut_off()
    home.server.unrecorded = {KITCHEN}
    home.time += 5 * MINUTE
    home.move(KITCHEN)
    home.time += 20 * MINUTE
    home.server.reachable = True
    home.connected()
    home.wait(2)
    assert (~frame_of_last(home, 40).available[:, column(home, KITCHEN)]).sum() == 25


def test_a_sensor_that_home_assistant_lacks_is_unavailable_until_it_appears(home):
    home.settings["sensors"] = {**HOME["sensors"], "binary_sensor.new": {"kind": "motion"}, "M 01": {"kind": "motion"}}
    home.start()
    home.wait(2)
    assert frame_of_last(home, 5).available[-1].tolist() == [True] * 5 + [False] * 2
    home.server.set("binary_sensor.new", "off")
    home.move("binary_sensor.new")
    assert values(home, "binary_sensor.new") == ["on", "off"]


def test_numeric_inverted_event_and_person_entities(home):
    kettle, mat, button, mum = "sensor.kettle_power", "binary_sensor.mat", "event.pillbox", "person.mum"
    home.settings["sensors"] = {
        kettle: {"kind": "appliance", "threshold": 100},
        mat: {"kind": "pressure", "inverted": True},
        button: {"kind": "item"},
        mum: {"kind": "presence", "owner": "mum"},
    }
    for entity, state in ((kettle, "0.4"), (mat, "on"), (button, "unknown"), (mum, "Shops")):
        home.server.add(entity, state)
    home.time += MINUTE
    home.start()
    pressed = datetime.fromtimestamp(home.time, UTC).isoformat(timespec="milliseconds")
    for entity, state in ((kettle, "1.1"), (kettle, "2100"), (mat, "off"), (button, pressed), (mum, "not_home")):
        home.time += 1
        home.server.set(entity, state)
    home.server.set(mum, "home")
    home.cut_off()
    home.server.restart()
    home.connected()
    home.wait(3)
    frame = frame_of_last(home, 10)
    assert frame.rises.sum(axis=0).tolist() == [1, 1, 1, 1]
    assert frame.level[-1].tolist() == [True, True, False, True]


def test_nothing_is_taken_in_while_home_assistant_is_still_starting(home):
    home.server.run_state = "STARTING"
    home.start(connects=False)
    assert "is starting" in home.status().problems[0]
    home.server.run_state = "RUNNING"
    home.connected()
    assert not home.status().problems


def test_a_rejected_token_is_said_plainly_and_tried_once(home, caplog):
    home.start(token="revoked", connects=False)
    home.wait(20)
    assert "rejected the token" in home.status().problems[0]
    assert caplog.text.count("rejected the token") == home.server.failed_logins == 1


def test_a_sensor_past_the_rate_limit_is_set_aside_for_the_hour_and_others_are_not(home, monkeypatch, caplog):
    monkeypatch.setattr(intake, "MAX_EVENTS_AN_HOUR", 50)
    home.start()
    home.move(*[HALL] * 40, KITCHEN)
    home.wait(3)
    assert 49 <= len(home.events(HALL)) <= 50
    assert len(home.events(KITCHEN)) == 2
    assert not frame_of_last(home, 10).available[-1, column(home, HALL)]
    assert "ignored until the next" in caplog.text
    home.time += HOUR
    home.move(HALL)
    assert home.events(HALL)[-1][0] > home.time - MINUTE


def test_a_pause_keeps_nothing_even_from_history_and_then_knows_the_levels(home):
    home.start()
    with home.store.writing() as connection:
        privacy.pause(connection, home.time, home.time + HOUR)
    home.wait(1)
    home.move(HALL)
    home.server.set(BED, "on")
    home.stop()
    home.move(KITCHEN)
    home.start()
    home.wait(40)
    assert home.status().verdict == "paused"
    home.wait(25)
    assert (home.events(), home.alerts(), home.gaps()) == ([], [], [(why.PAUSED, 60)])
    assert frame_of_last(home, 10).level[-1, column(home, BED)]
    assert home.status().verdict == "fine"
