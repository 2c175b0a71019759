import numpy as np
import pytest

from kettleon.recognition.tracking import Tracker
from kettleon.recognition.tracking.bathroom_alternation import BathroomAlternation
from kettleon.recognition.tracking.sensor_groups import sensor_groups
from support.label_free import blips, flat, held, sample, walk
from support.tracking import fidgets, likeliest, one_sofa, window_of


@pytest.mark.parametrize(("first", "second"), [("mum", "dad"), ("dad", "mum")])
def test_whoever_has_just_been_to_the_bathroom_is_not_the_next_to_go(first, second):
    events = one_sofa(first, second) + walk(8, "living", "hall") + blips("bathroom", 8.003, 8.05, every=20)
    events += walk(8.052, "hall") + walk(8.0535, "living") + fidgets(8.2, 9)
    assert likeliest(flat(), events, "bathroom", 8)[second] > 0.7


def test_a_home_in_which_the_same_one_keeps_going_stops_expecting_turns():
    home, events = flat(), held("bed_dad", 0, 12)
    for hour in range(1, 12):
        events += walk(hour, "living", "hall") + blips("bathroom", hour + 0.003, hour + 0.05, every=20)
        events += walk(hour + 0.052, "hall", "living") + fidgets(hour + 0.1, hour + 1)
    _, trace = Tracker(home).track(window_of(sample(home, events, 12)))
    alternation = BathroomAlternation(home, sensor_groups(home)[0])
    assert min(alternation.visits(trace.observed).values()) == pytest.approx(0.25)
    alternation.learn(trace.observed, trace.posterior.repeats, np.arange(len(trace.observed.time)))
    assert min(alternation.visits(trace.observed).values()) == pytest.approx(1)
