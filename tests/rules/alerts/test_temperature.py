import math

import pytest

from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import Event, State
from support.cottage import Cottage, endings
from support.pipeline import raised


def lounge(readings, days=2, **settings):
    """`readings` are by the hour, counted from the first midnight."""
    cottage = Cottage({"air": {"kind": "temperature", "room": "living", **settings}}).days(days)
    for hour, degrees in readings.items():
        state = State.UNAVAILABLE if degrees is None else State.READING
        cottage.events.append(Event(cottage.at(0, hour), "air", state, degrees))
    return cottage


def told(cottage):
    return [(alert.severity, (alert.time - cottage.at(0, 0)) / HOUR) for alert in raised(cottage.run(), "temperature")]


def test_a_living_room_at_nine_degrees_is_urgent_within_an_hour_and_ends_once_it_is_warm():
    cottage = lounge({8: 20, 26: 9, 36: 19})
    outcome = cottage.run()
    (alert,) = raised(outcome, "temperature")
    assert (alert.severity, alert.time) == ("urgent", cottage.at(1, 3))
    assert alert.message == "The living room is at 9 °C, which is too cold. It went below 12 °C at 02:00."
    assert [(end.time, end.message) for end in endings(outcome, alert)] == [
        (cottage.at(1, 12.5), "The living room is now at 19 °C.")
    ]


@pytest.mark.parametrize(
    ("degrees", "settings", "expected"),
    [
        (15, {}, [("notice", 16)]),
        (27, {}, [("notice", 16)]),
        (33, {}, [("urgent", 11)]),
        (21, {}, []),
        (68, {"unit": "F"}, []),
        (48, {"unit": "F"}, [("urgent", 11)]),
        (59, {"unit": "F"}, [("notice", 16)]),
        (282, {"unit": "K"}, [("urgent", 11)]),
        (64, {"unit": "F", "too_cold": 65}, [("notice", 16)]),
        (57, {"unit": "F", "too_cold": 65}, [("urgent", 11)]),
        (27, {"too_hot": 29}, []),
    ],
)
def test_limits_are_in_the_sensors_own_unit(degrees, settings, expected):
    assert told(lounge({10: degrees}, **settings)) == expected


def test_a_room_that_goes_on_cooling_is_a_notice_and_then_urgent():
    assert told(lounge({8: 15, 20: 11})) == [("notice", 14), ("urgent", 21)]


def test_airing_the_room_and_a_wild_reading_raise_nothing():
    assert told(lounge({8: 20, 9: 10, 9.5: 19, 12: 85, 12.1: 20})) == []


def test_a_reading_that_hovers_about_the_limit_is_one_alert():
    hovering = {8 + step / 6: 12 + 0.3 * math.copysign(1, step % 2 - 0.5) for step in range(24)}
    assert [severity for severity, _ in told(lounge(hovering | {12: 20}))] == ["urgent"]


def test_a_thermometer_that_is_lost_neither_alarms_nor_gives_the_all_clear():
    assert told(lounge({8: 9, 8.5: None})) == []
    outcome = lounge({8: 9, 10: None}).run()
    assert not endings(outcome, *raised(outcome, "temperature"))
    assert "living thermometer has been out of reach" in raised(outcome, "sensor_fault")[0].message


def test_alarms_and_thermometers_change_nothing_that_is_said_of_people():
    hazards = {
        "air": {"kind": "temperature", "room": "living"},
        "pendant": {"kind": "alarm", "object": "sos", "reports": "pulse", "owner": "mum"},
        "leak": {"kind": "alarm", "object": "leak", "room": "bathroom"},
    }
    residents = {"mum": {}, "dad": {}}
    plain, fitted = (Cottage(extra, residents=residents).days(9) for extra in ({}, hazards))
    for cottage in (plain, fitted):
        stopped = cottage.stop(8, 10, "living")
    for step, time in enumerate(range(fitted.at(0, 8), fitted.at(9, 0), 5 * MINUTE)):
        fitted.events.append(Event(time, "air", State.READING, 20 + step % 3))
    for hour in range(1, 9):
        fitted.say(stopped + hour * HOUR, "pendant", State.ON)
        fitted.use(stopped + hour * HOUR + MINUTE, "leak")
    without, beside = (cottage.run(until=plain.at(9, 0)) for cottage in (plain, fitted))
    assert raised(without, "inactivity")
    assert (beside.alerts, beside.measures, beside.faults) == (without.alerts, without.measures, without.faults)
    for (_, one), (_, other) in zip(without.beliefs, beside.beliefs, strict=True):
        assert (one.activity == other.activity).all()
