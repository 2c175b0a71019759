from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.config import Home
from kettleon.home.events import Event, Events, Gap, State
from kettleon.home.frame import Frame
from kettleon.sensors.sampler import Sampler

ON, OFF, READING = State.ON, State.OFF, State.READING


def sample(sensor, *reports, gaps=(), end=180):
    events = Events.of(Event(time, "S", *rest) for time, *rest in reports)
    return Sampler(Home(sensors={"s": sensor})).sample(events, gaps, 0, end)


def edges(frame):
    return list(zip(frame.edges.time.tolist(), frame.edges.on.tolist(), strict=True))


def test_held_is_the_share_of_each_tick_for_which_a_sensor_was_on():
    frame = sample({"kind": "pressure"}, (45, ON), (135, OFF))
    assert frame.held[:, 0].tolist() == [0.25, 1, 0.25]
    assert frame.level[:, 0].tolist() == [True, True, False]


def test_a_pulse_sensor_is_never_left_on():
    frame = sample({"kind": "door", "reports": "pulse"}, (10, ON), (20, OFF), (30, ON))
    assert edges(frame) == [(10, True), (30, True)]
    assert not frame.level.any()


def test_an_inverted_sensor_is_on_when_it_says_off():
    assert edges(sample({"kind": "pressure", "inverted": True}, (10, OFF), (70, ON))) == [(10, True), (70, False)]


def test_only_crossings_of_a_threshold_are_edges():
    readings = [(time, READING, watts) for time, watts in ((5, 1), (10, 900), (20, 950), (70, 2), (80, 3))]
    assert edges(sample({"kind": "appliance", "threshold": 10}, *readings)) == [(10, True), (70, False)]


def test_with_no_threshold_a_changed_reading_is_a_sign_of_use():
    readings = [(time, READING, value) for time, value in ((5, 1), (10, 1), (20, 2))]
    assert edges(sample({"kind": "appliance"}, *readings)) == [(20, True)]


def test_a_level_found_after_a_restart_is_no_activity():
    frame = sample({"kind": "motion"}, (10, State.UNAVAILABLE), (70, State.FOUND_ON))
    assert edges(frame) == []
    assert frame.blind.tolist() == [True, False, False]
    assert frame.level[:, 0].tolist() == [False, True, True]


def test_a_gap_blinds_the_ticks_that_end_in_it():
    assert sample({"kind": "motion"}, gaps=[Gap(70, 150, "test")]).blind.tolist() == [False, True, False]


def test_a_replaced_sensor_carries_on_its_history():
    home = Home(sensors={"new": {"kind": "motion", "formerly": ["old"]}})
    events = Events.of([Event(10, "old", ON), Event(70, "new", ON), Event(80, "stranger", ON)])
    assert Sampler(home).sample(events, (), 0, 120).rises.tolist() == [[1], [1]]


def test_the_wall_clock_follows_a_change_of_the_clocks():
    start = int(datetime(2025, 3, 30, 0, 58, tzinfo=ZoneInfo("Europe/London")).timestamp())
    frame = Sampler(Home(timezone="Europe/London")).sample(Events.of([]), (), start, start + 120)
    assert (frame.time_of_day // 60).tolist() == [59, 120]


@given(
    st.lists(st.tuples(st.integers(0, 599), st.sampled_from("abc"), st.sampled_from(State), st.integers(0, 3))),
    st.integers(1, 9),
)
def test_frames_are_the_same_wherever_time_is_cut(reports, cut):
    home = Home(sensors={"a": {"kind": "door"}, "b": {"kind": "appliance", "threshold": 1}, "c": {"kind": "appliance"}})
    numeric = (READING, State.FOUND_READING)
    events = Events.of(Event(*report[:3], report[3] if report[2] in numeric else None) for report in reports)
    whole, sampler = Sampler(home).sample(events, (), 0, 600), Sampler(home)
    joined = Frame.join([sampler.sample(events, (), 0, 60 * cut), sampler.sample(events, (), 60 * cut, 600)])
    assert edges(joined) == edges(whole)
    for name in ("rises", "falls", "held", "level", "available"):
        np.testing.assert_array_equal(getattr(joined, name), getattr(whole, name))
