import pickle

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import Events, State
from support.cottage import BED, SOFA, Cottage, endings
from support.pipeline import raised

FLIPPED = {State.ON: State.OFF, State.OFF: State.ON}


def pulsing_bed(days):
    """The mat feels only movement."""
    cottage = Cottage(BED).days(days)
    cottage.erase(0, float("inf"), "bed")
    for day in range(days - 1):
        cottage.potter(cottage.at(day, 22.1), cottage.at(day + 1, 6.9), "bed", minutes=20)
    return cottage


def findings(outcome):
    return {key: (one.edges_only, one.inverted) for key, one in outcome.profiles.items() if any(one[:2])}


def test_sound_sensors_are_left_as_they_are_even_if_the_sleeper_rolls_off_the_mat():
    cottage = Cottage(BED | SOFA).days(6)
    for day in range(5):
        cottage.say(cottage.at(day + 1, 2), "bed", State.OFF)
        cottage.say(cottage.at(day + 1, 2) + 40 * MINUTE, "bed", State.ON)
    assert findings(cottage.run()) == {}


def test_a_mat_that_only_feels_movement_is_read_by_its_edges_after_one_night():
    cottage = pulsing_bed(12)
    assert findings(cottage.run(cottage.at(1, 13))) == {"bed": (True, False)}
    assert raised(cottage.run()) == []


@pytest.mark.parametrize("sensor", ["bed", "fridge", "front_door"])
def test_a_sensor_wired_the_other_way_round_is_put_right(sensor):
    cottage = Cottage(BED).days(6)
    for day in range(6):
        cottage.walk(cottage.at(day, 12), "hall", "front_door", "hall", "kitchen")
    cottage.events = [one._replace(state=FLIPPED[one.state]) if one.sensor == sensor else one for one in cottage.events]
    assert findings(cottage.run()) == {sensor: (False, True)}


@pytest.mark.parametrize(("times", "expected"), [(1, {}), (2, {"hall": (True, False)})])
def test_staying_on_once_may_be_real_and_twice_is_sticking(times, expected):
    cottage = Cottage().days(5)
    for day in range(1, 1 + times):
        cottage.erase(cottage.at(day, 10), cottage.at(day, 14), "hall")
        cottage.use(cottage.at(day, 10), "hall", 3 * HOUR)
    assert findings(cottage.run()) == expected


def test_an_urgent_alert_stands_through_a_new_description_wherever_time_is_cut():
    cottage = pulsing_bed(2)
    stopped = cottage.stop(1, 10, "hall", "bathroom")
    whole = cottage.run(stopped + DAY)
    alert = raised(whole, "overstay")[0]
    assert (findings(whole), endings(whole, alert)) == ({"bed": (True, False)}, [])

    pipeline, alerts = Pipeline(cottage.home, cottage.at(0, 7)), []
    for cut in range(cottage.at(0, 8), stopped + DAY + 1, HOUR):
        alerts += pipeline.advance(Inputs(Events.of(cottage.events)), cut).alerts
        pipeline = pickle.loads(pickle.dumps(pipeline))
    assert alerts == whole.alerts
