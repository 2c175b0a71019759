import numpy as np
import pytest

from kettleon.recognition.tracking import Tracker
from kettleon.recognition.tracking import tracker as tracker_module
from kettleon.recognition.tracking.location_states import LocationState, MotionMode, location_states
from kettleon.recognition.tracking.sensor_groups import sensor_groups
from support.label_free import flat, held, sample, walk
from support.tracking import window_of


def test_adjacency_is_learned_from_where_people_go():
    home, events = flat(), held("bed_dad", 0, 12)
    for hour in np.arange(0.5, 11, 0.5):
        events += walk(hour, "kitchen", "living") + walk(hour + 0.25, "living", "kitchen")
    tracker, window = Tracker(home), window_of(sample(home, events, 12))
    passing = {
        room: location_states(home, sensor_groups(home)[0]).index(LocationState(MotionMode.PASSING, room))
        for room in home.rooms
    }

    def odds():
        onward = tracker.rates.moves[0, passing["kitchen"]]
        return onward[passing["living"]] / onward[passing["bathroom"]]

    assert odds() == pytest.approx(1)
    tracker.learn(tracker.track(window)[1], np.ones(12 * 60, bool), window.end)
    assert odds() > 10


def test_settled_rates_go_on_learning_from_both_days_and_nights(monkeypatch):
    monkeypatch.setattr(tracker_module, "SETTLED_AFTER", 2)
    home = flat()
    tracker, window = Tracker(home), window_of(sample(home, walk(0.5, "kitchen", "living"), 1))
    changed = []
    for _ in range(8):
        before = tracker.rates.moves
        tracker.learn(tracker.track(window)[1], np.ones(60, bool), window.end)
        changed.append((tracker.rates.moves != before).any())
    assert all(changed[:2])
    assert not all(changed[2:])
    assert any(changed[2::2])
    assert any(changed[3::2])
