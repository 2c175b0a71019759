from kettleon.home.clock import MINUTE
from kettleon.home.events import Events, State
from kettleon.sensors.hold_time import REMEMBERED
from kettleon.sensors.recording import judged_frames
from support.cottage import Cottage


def hold_of(cottage, sensor):
    events = Events.of(cottage.events)
    *_, frame = judged_frames(cottage.home, events, (), cottage.at(0, 0), cottage.at(4, 0))
    return frame.hold[-1, list(cottage.home.sensors).index(sensor)]


def test_a_hold_outlasts_a_glitch_and_follows_a_changed_setting():
    cottage = Cottage()
    for step, seconds in enumerate([75, 60, 0.1, 200, 60, 61]):
        cottage.use(cottage.at(0, step), "hall", seconds)
    assert hold_of(cottage, "hall") == 60
    for step in range(REMEMBERED):
        cottage.use(cottage.at(0, 7) + step * 12 * MINUTE, "hall", 120)
    assert hold_of(cottage, "hall") == 120


def test_a_sensor_that_only_says_on_rests_for_the_shortest_time_between_its_reports():
    cottage = Cottage({"landing": {"kind": "motion", "room": "hall", "reports": "pulse"}})
    for minutes in (0, 3, 20, 23, 60, 63, 90):
        cottage.say(cottage.at(0, 9) + minutes * MINUTE, "landing", State.ON)
    assert hold_of(cottage, "landing") == 3 * MINUTE
