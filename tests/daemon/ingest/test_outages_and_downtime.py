"""A hub that fails is a gap at once; a break is on record, and leaves no fault that was not there."""

import pytest

from kettleon.home import gap_reasons as why
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import State
from kettleon.store.events import read_events
from kettleon.store.gaps import read_downtime
from support.live import BATHROOM, BED, DOOR, HALL, HOME, KITCHEN, live_home  # noqa: F401
from support.pipeline import rows

HUB = (KITCHEN, BATHROOM, DOOR, BED)


def set_all(home, sensors, state):
    for sensor in sensors:
        home.server.set(sensor, state)
    home.settle()


def stored(home):
    with home.store.reading() as connection:
        return read_events(connection, 0, home.time + HOUR).rows()


def out_of_reach(home):
    latest = {event.sensor: event.state for event in stored(home)}
    return {sensor for sensor, state in latest.items() if state == State.UNAVAILABLE}


@pytest.mark.parametrize("state", ["unavailable", "unknown", None], ids=["unavailable", "unknown", "deleted"])
def test_a_hub_that_drops_most_sensors_is_a_gap_at_once(home, state):
    home.start()
    home.wait(2)
    set_all(home, HUB[:-1], state)
    assert home.gaps() == []
    set_all(home, HUB, state)
    assert (home.gaps(), home.status().verdict) == ([(why.MOST_UNAVAILABLE, None)], "blind")
    assert out_of_reach(home) == set(HUB)
    home.move(HALL)
    home.wait(10)
    assert (len(home.events(HALL)), home.status().verdict) == (2, "blind")
    set_all(home, HUB, "off")
    assert (home.gaps(), out_of_reach(home)) == ([(why.MOST_UNAVAILABLE, 10)], set())


@pytest.mark.parametrize("state", ["unavailable", None], ids=["unavailable", "deleted"])
def test_an_outage_stays_one_gap_through_restarts_and_a_long_break(home, state):
    home.start()
    set_all(home, HUB, state)
    for seconds in (5, 20 * MINUTE, 14 * HOUR):
        home.stop()
        home.time += seconds
        home.start()
        assert (home.gaps(), out_of_reach(home)) == ([(why.MOST_UNAVAILABLE, None)], set(HUB))
    home.stop()
    set_all(home, HUB, "off")
    home.time += HOUR
    home.start()
    assert home.gaps() == [(why.MOST_UNAVAILABLE, 14 * 60 + 20)]


def test_an_outage_that_only_history_saw_is_a_gap(home):
    home.start()
    home.stop()
    for hours, state in ((5, "unavailable"), (3, "off")):
        home.time += hours * HOUR
        set_all(home, HUB, state)
    home.time += HOUR
    home.start()
    assert home.gaps() == [(why.MOST_UNAVAILABLE, 180)]


def test_sensors_that_home_assistant_never_had_are_an_outage_until_the_config_drops_them(home):
    absent = {f"binary_sensor.absent_{number}": {"kind": "motion"} for number in range(10)}
    home.settings["sensors"] = HOME["sensors"] | absent
    for _ in range(2):
        home.start()
        home.wait(2)
        assert (home.gaps(), out_of_reach(home)) == ([(why.MOST_UNAVAILABLE, None)], set(absent))
        home.stop()
    home.settings["sensors"] = HOME["sensors"]
    home.start()
    assert home.gaps() == [(why.MOST_UNAVAILABLE, 4)]


def test_a_break_that_history_fills_is_on_record_as_downtime(home):
    home.start()
    home.server.drop_connections()
    home.time += 2
    home.connected()
    home.wait(2)
    home.stop()
    home.time += 3 * HOUR
    home.start()
    home.cut_off()
    home.time += 10 * MINUTE
    home.server.reachable = True
    home.connected()
    assert home.gaps() == []
    downtime = rows(home.path, "SELECT reason, round(minutes), local_date FROM downtime ORDER BY started_at")
    assert downtime == [(why.NOT_RUNNING, 180, "2027-03-01"), (why.UNREACHABLE, 10, "2027-03-01")]
    with home.store.reading() as connection:
        assert [gap.reason for gap in read_downtime(connection, home.time - MINUTE, home.time)] == [why.UNREACHABLE]


@pytest.mark.parametrize("fraction", [n * 2.4e-7 for n in range(4)])
def test_a_long_break_leaves_no_sensor_out_of_reach_however_its_start_is_rounded(home, fraction):
    home.start()
    home.move(HALL)
    home.wait(5)
    home.cut_off()
    home.service.listener._complete_until = int(home.time) - 200 + fraction
    home.time += HOUR
    home.move(KITCHEN)
    home.time += 7 * HOUR
    home.server.reachable = True
    home.connected()
    assert State.UNAVAILABLE not in {event.state for event in stored(home)}
    home.wait(3)
    assert home.service.listener.subscription.is_complete
    assert home.gaps() == []


def test_a_sensor_that_has_not_changed_since_before_a_long_break_needs_no_history(home):
    home.start()
    home.wait(5)
    home.cut_off()
    home.server.rows = [row for row in home.server.rows if row[1] != DOOR]  # the recorder has purged its last change
    home.time += 8 * HOUR
    home.server.reachable = True
    home.connected()
    assert State.UNAVAILABLE not in {event.state for event in stored(home)}
