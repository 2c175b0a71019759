from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import frame_of, nearest_track, score
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.config import Home
from kettleon.home.events import Event, State
from kettleon.recognition.tracking import IncrementalTracker, SensorWindow, Tracker, observations
from kettleon.recognition.tracking.active_intervals import active_intervals
from kettleon.recognition.tracking.bathroom_alternation import BathroomAlternation
from kettleon.recognition.tracking.location_states import LocationState, MotionMode, location_states
from kettleon.recognition.tracking.sensor_groups import Modality, sensor_groups
from kettleon.sensors.hold_time import HoldTimes
from support.label_free import at, between, blips, causes_in, flat, held, lived, recalled, sample, walk

TV = {"kind": "appliance", "room": "living", "object": "tv"}


def window_of(frame):
    return SensorWindow(frame.start, frame.edges, frame.level, frame.trusted, frame.hold)


def steps_of(home, events, hours):
    return observations.observation_steps(window_of(sample(home, events, hours)), home, *sensor_groups(home))


def intervals_in_the_hall(home, events):
    frame = sample(home, events, 5)
    window = window_of(replace(frame, hold=HoldTimes(home).learn(frame)))
    sensors = {n: s for n, s in enumerate(home.sensors.values()) if s.kind == "motion" and s.room == "hall"}
    return active_intervals(window, Modality.MOTION, sensors)


def test_a_sensors_hold_is_taken_off_its_intervals():
    events = held("hall", 1, 1.025) + held("hall", 2, 2.025) + held("hall", 3, 3.1)
    intervals = intervals_in_the_hall(flat(), events)
    assert intervals.hold == 90
    assert intervals.last.tolist() == [at(1), at(2), at(3.1) - 90]


def test_the_rest_of_a_sensor_that_only_says_on_is_learned():
    home = flat(hall={"kind": "motion", "room": "hall", "reports": "pulse"})
    assert intervals_in_the_hall(home, [Event(at(hour), "hall", State.ON) for hour in (1, 1.025, 2, 3)]).rest == 90


def test_a_lost_off_does_not_fill_a_room_that_others_watch():
    home = flat(stairs={"kind": "motion", "room": "hall"})
    intervals = intervals_in_the_hall(home, blips("stairs", 1, 1.1) + held("stairs", 2, 4))
    assert (intervals.last == intervals.first).all()


def test_a_flickering_mat_is_one_interval():
    found = steps_of(flat(), blips("bed_mum", 1, 2, every=12), 3)
    assert found.time[found.within == observations.INSTANT] == pytest.approx([at(1), at(2)], abs=5)


def test_flapping_sensors_make_a_bounded_number_of_steps(monkeypatch):
    monkeypatch.setattr(observations, "MOST_STEPS", 100)
    events = [event for room in flat().rooms for event in blips(room, 0.1, 2, every=25)]
    assert (steps_of(flat(), events, 2).group != observations.NO_GROUP).sum() <= 100 < len(events) / 10


def test_too_many_kinds_of_step_only_make_groups_more_masked():
    events = [event for n, room in enumerate(flat().rooms) for event in blips(room, 1, 1.01) + held(room, 2 + n, 4 + n)]
    found = steps_of(flat(), events, 9)
    kind, masked, _ = observations.step_kinds(found, most=3)
    assert len(masked) == 3 < len(observations.step_kinds(found, most=100)[1])
    assert (masked[kind] >= found.on).all()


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


@pytest.mark.parametrize(("sitter", "other"), [("mum", "dad"), ("dad", "mum")])
def test_whoever_keeps_a_chair_pressed_is_not_the_one_who_leaves(sitter, other):
    home = flat(chair={"kind": "pressure", "room": "living", "object": "chair"})
    events = held(f"bed_{sitter}", 0, 7) + walk(7, "bedroom", "hall", "living") + held("chair", 7.005, 9)
    events += held(f"bed_{other}", 0, 7.5) + walk(7.5, "bedroom", "hall") + blips("living", 7.503, 7.55, every=20)
    events += walk(7.552, "hall") + blips("kitchen", 7.554, 8, every=25)
    assert causes_in(recalled(home, events, 8), home, "kitchen", 7.5, 8) == {other}


def fidgets(start, end):
    return [event for hour in np.arange(start, end - 0.05, 0.047) for event in walk(hour, "living")]


def one_sofa(first, second):
    """Both come to sit in the living room, the first by way of the bathroom, half an hour before the other."""
    events = held(f"bed_{first}", 0, 7) + walk(7, "bedroom", "hall") + blips("bathroom", 7.003, 7.05, every=20)
    events += walk(7.052, "hall") + walk(7.0535, "living") + fidgets(7.2, 8)
    return events + held(f"bed_{second}", 0, 7.5) + walk(7.5, "bedroom", "hall", "living")


def likeliest(home, events, sensor, since):
    past = recalled(home, events, 9)
    rows = (past.edges.sensor == list(home.sensors).index(sensor)) & (past.edges.time > at(since))
    return dict(zip(home.residents, past.shares[rows].mean(axis=0), strict=True))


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


@pytest.mark.parametrize(("off", "leaver"), [(8, "mum"), (9, "dad")])
def test_the_television_goes_off_when_the_one_who_was_watching_it_leaves(off, leaver):
    events = one_sofa("mum", "dad") + held("tv", 7.055, off + 0.001) + fidgets(8.2, 9)
    events += walk(8, "living", "hall") + blips("kitchen", 8.003, 9, every=25)
    assert likeliest(flat(tv=TV), events, "kitchen", 8)[leaver] > 0.55


def test_a_television_left_on_keeps_nobody_in_front_of_it():
    home = flat(tv=TV)
    events = held("bed_mum", 0, 6) + held("bed_dad", 0, 0.5) + walk(0.5, "bedroom", "hall") + held("tv", 0.505, 7)
    events += (
        blips("living", 0.503, 1, every=200) + walk(1, "living", "hall", "bedroom") + blips("bedroom", 1.1, 6, 3000)
    )
    places = Tracker(home).track(window_of(sample(home, events, 6)))[0].places
    assert (places[between(1.2, 6), 1].argmax(axis=1) == 1 + list(home.rooms).index("bedroom")).all()


def test_little_is_tracked_afresh_and_it_says_what_the_whole_window_would(monkeypatch):
    life = simulate(Scenario(days=1, seed=2))
    tracker, day = Tracker(life.home), window_of(frame_of(life))
    windows = [day.between(day.start, day.start + minutes * 60) for minutes in (14 * 60 - 1, 14 * 60, 860, 865)]
    whole, fresh = tracker.track(windows[-1])[0], IncrementalTracker(tracker).track(windows[-1])
    lengths, track, incremental = [], tracker.track, IncrementalTracker(tracker)
    monkeypatch.setattr(tracker, "track", lambda part, *belief: lengths.append(len(part.level)) or track(part, *belief))
    *_, last = map(incremental.track, windows)
    assert lengths == [810, 59, 840, 50, 55]
    np.testing.assert_equal(last, fresh)
    np.testing.assert_array_equal(last.followed, whole.followed)
    assert abs(last.who - whole.who).mean() < 0.03
    assert abs(last.places - whole.places).sum(axis=2).mean() < 0.06


def test_an_untrusted_sensor_is_not_intervals():
    home = flat()
    asleep = held("bed_mum", 0, 3) + held("bed_dad", 0, 1) + walk(1, "bedroom", "hall") + blips("living", 1.003, 3, 200)

    def places(events):
        frame = sample(home, events, 3)
        frame = replace(frame, trusted=frame.trusted & (np.array(list(home.sensors)) != "kitchen"))
        return Tracker(home).track(window_of(frame))[0].places

    np.testing.assert_array_equal(places(asleep), places(asleep + blips("kitchen", 0.5, 3)))
    assert (places(asleep)[between(1.1, 2.9), 1].argmax(axis=1) == 1 + list(home.rooms).index("living")).all()


@pytest.mark.parametrize("residents", [2, 3])
def test_a_day_with_no_events_gets_finite_answers(residents):
    home = Home(**flat().model_dump() | {"residents": {key: {} for key in ("mum", "dad", "gran")[:residents]}})
    places = Tracker(home).track(window_of(sample(home, [], 15)))[0].places
    np.testing.assert_allclose(places.sum(axis=2), 1, atol=1e-4)


@pytest.mark.parametrize(("residents", "least"), [(2, 0.9), pytest.param(3, 0.8, marks=pytest.mark.slow)])
def test_rooms_and_names_beat_the_nearest_track(residents, least):
    life, frame, past = lived(days=5, residents=residents, shared_bedrooms=False, seed=3)
    ours = score(
        life, frame, np.array([*life.home.rooms, "outside"])[past.rooms], past.shares.argmax(axis=1), past.causes
    )
    rooms, causes = nearest_track(life.home, frame)
    theirs = score(life, frame, rooms, causes, causes)
    assert min(ours.minutes, ours.in_the_room) > max(least, theirs.minutes, theirs.in_the_room)
    assert ours.named_wrongly < theirs.named_wrongly / 5
