import pytest

from kettleon.recognition.tracking import observations
from kettleon.recognition.tracking.sensor_groups import sensor_groups
from support.label_free import at, blips, flat, held, sample
from support.tracking import window_of


def steps_of(home, events, hours):
    return observations.observation_steps(window_of(sample(home, events, hours)), home, *sensor_groups(home))


def test_a_flickering_mat_is_one_interval():
    found = steps_of(flat(), blips("bed_mum", 1, 2, every=12), 3)
    assert found.time[found.within == observations.INSTANT] == pytest.approx([at(1), at(2)], abs=5)


def test_flapping_sensors_make_a_bounded_number_of_steps(monkeypatch):
    monkeypatch.setattr(observations, "MOST_STEPS", 100)
    events = [event for room in flat().rooms for event in blips(room, 0.1, 2, every=25)]
    assert (steps_of(flat(), events, 2).group != observations.NO_GROUP).sum() <= 100 < len(events) / 10


def test_too_many_kinds_of_step_only_mask_more_groups():
    events = [event for n, room in enumerate(flat().rooms) for event in blips(room, 1, 1.01) + held(room, 2 + n, 4 + n)]
    found = steps_of(flat(), events, 9)
    kind, masked, _ = observations.step_kinds(found, most=3)
    assert len(masked) == 3 < len(observations.step_kinds(found, most=100)[1])
    assert (masked[kind] >= found.on).all()
