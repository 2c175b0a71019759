from dataclasses import replace

import numpy as np

from kettleon.home.events import Event, State
from kettleon.recognition.tracking.active_intervals import active_intervals
from kettleon.recognition.tracking.sensor_groups import Modality
from support.label_free import at, blips, flat, held, sample
from support.tracking import window_of


def intervals_in_the_hall(home, events, hold):
    frame = sample(home, events, 5)
    window = window_of(replace(frame, hold=np.full_like(frame.hold, hold)))
    sensors = {n: s for n, s in enumerate(home.sensors.values()) if s.kind == "motion" and s.room == "hall"}
    return active_intervals(window, Modality.MOTION, sensors)


def test_a_sensors_hold_is_taken_off_its_intervals():
    events = held("hall", 1, 1.025) + held("hall", 2, 2.025) + held("hall", 3, 3.1)
    intervals = intervals_in_the_hall(flat(), events, hold=90)
    assert intervals.hold == 90
    assert intervals.last.tolist() == [at(1), at(2), at(3.1) - 90]


def test_a_sensor_that_only_says_on_rests_instead():
    home = flat(hall={"kind": "motion", "room": "hall", "reports": "pulse"})
    assert intervals_in_the_hall(home, [Event(at(hour), "hall", State.ON) for hour in (1, 2)], hold=90).rest == 90


def test_a_lost_off_does_not_fill_a_room_that_others_watch():
    home = flat(stairs={"kind": "motion", "room": "hall"})
    intervals = intervals_in_the_hall(home, blips("stairs", 1, 1.1) + held("stairs", 2, 4), hold=10)
    assert (intervals.last == intervals.first).all()


def test_a_hold_that_is_only_assumed_does_not_lengthen_a_rooms():
    home = flat(stairs={"kind": "motion", "room": "hall"})
    assert intervals_in_the_hall(home, blips("hall", 1, 1.01), hold=120).hold == 10
