from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.config import Home, Sensor
from kettleon.home.events import Event, Events, State
from kettleon.home.gap_reasons import ALL_UNAVAILABLE, MOST_UNAVAILABLE
from kettleon.home.outages import Outages, is_unseen
from kettleon.sensors.roles import Roles
from kettleon.sensors.sampler import Sampler, ticks_in

MOTION, PHONE = Sensor(kind="motion"), Sensor(kind="presence")
GONE, BACK = State.UNAVAILABLE, State.FOUND_OFF


def test_an_outage_is_one_gap_whose_reason_follows_the_sensors():
    outages = Outages(dict.fromkeys("abc", MOTION))
    assert outages.follow([Event(1, "a", GONE), Event(2, "other", GONE)]) == []
    assert outages.follow([Event(3, "b", GONE)]) == [(3, None, MOST_UNAVAILABLE)]
    assert outages.follow([Event(4, "c", State.ON)]) == []
    assert outages.follow([Event(5, "c", GONE)]) == [(3, None, ALL_UNAVAILABLE)]
    assert outages.follow([Event(90, "a", BACK)]) == [(3, None, MOST_UNAVAILABLE)]
    assert outages.follow([Event(91, "b", BACK)]) == [(3, 91, ALL_UNAVAILABLE)]


def test_phones_neither_hide_an_outage_nor_make_one():
    sensors = {"a": MOTION, **dict.fromkeys("xyz", PHONE)}
    assert Outages(sensors).follow([Event(1, "a", GONE)]) == [(1, None, MOST_UNAVAILABLE)]
    assert Outages(sensors).follow([Event(1, phone, GONE) for phone in "xyz"]) == []


def test_a_sensor_is_known_by_its_former_name_and_in_any_letter_case():
    outages = Outages({"Hall": Sensor(kind="motion", formerly=("M01",))})
    assert outages.follow([Event(1, "m01", GONE), Event(5, "HALL", BACK)]) == [(1, 5, ALL_UNAVAILABLE)]


@given(st.lists(st.tuples(st.sampled_from("abcx"), st.sampled_from([GONE, GONE, BACK, State.ON])), max_size=40))
def test_the_gaps_are_the_minutes_that_the_rules_call_unseen(run):
    home, end = Home(sensors={**dict.fromkeys("abc", MOTION), "x": PHONE}), 3600
    events = [Event(30 + 60 * minute, *entry) for minute, entry in enumerate(run)]
    available = Sampler(home).sample(Events.of(events), [], 0, end).available
    unseen = is_unseen(available, Roles(home).telling)
    assert ticks_in(Outages(home.sensors).follow(events), 0, end).tolist() == unseen.tolist()
