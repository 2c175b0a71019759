from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import nearest_track, score
from kettleon.home.config import Home
from kettleon.recognition.tracking import Tracker
from support.label_free import between, blips, causes_in, flat, held, lived, recalled, sample, walk
from support.tracking import fidgets, likeliest, one_sofa, window_of

TV = {"kind": "appliance", "room": "living", "object": "tv"}


@pytest.mark.parametrize(("sitter", "other"), [("mum", "dad"), ("dad", "mum")])
def test_whoever_keeps_a_chair_pressed_is_not_the_one_who_leaves(sitter, other):
    home = flat(chair={"kind": "pressure", "room": "living", "object": "chair"})
    events = held(f"bed_{sitter}", 0, 7) + walk(7, "bedroom", "hall", "living") + held("chair", 7.005, 9)
    events += held(f"bed_{other}", 0, 7.5) + walk(7.5, "bedroom", "hall") + blips("living", 7.503, 7.55, every=20)
    events += walk(7.552, "hall") + blips("kitchen", 7.554, 8, every=25)
    assert causes_in(recalled(home, events, 8), home, "kitchen", 7.5, 8) == {other}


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


def test_an_untrusted_sensor_is_ignored():
    home = flat()
    asleep = held("bed_mum", 0, 3) + held("bed_dad", 0, 1) + walk(1, "bedroom", "hall") + blips("living", 1.003, 3, 200)

    def places(events):
        frame = sample(home, events, 3)
        frame = replace(frame, trusted=frame.trusted & (np.array(list(home.sensors)) != "kitchen"))
        return Tracker(home).track(window_of(frame))[0].places

    np.testing.assert_array_equal(places(asleep), places(asleep + blips("kitchen", 0.5, 3)))
    assert (places(asleep)[between(1.1, 2.9), 1].argmax(axis=1) == 1 + list(home.rooms).index("living")).all()


@pytest.mark.parametrize("pets", [(), ("cat",)])
@pytest.mark.parametrize("residents", [2, 3, 5])
@pytest.mark.parametrize("hours", [0, 2])
def test_silence_and_more_going_on_than_anybody_could_cause_both_get_finite_answers(residents, pets, hours):
    keys = ("mum", "dad", "gran", "aunt", "uncle")[:residents]
    home = Home(**flat(pets=pets).model_dump() | {"residents": {key: {} for key in keys}})
    events = [event for number, key in enumerate(home.sensors) for event in blips(key, 0, hours, 90 + number)]
    tracker, window = Tracker(home), window_of(sample(home, events, 15))
    tracker.learn(tracker.track(window)[1], np.ones(len(window.level), bool), window.end)
    estimate, _ = tracker.track(window)
    np.testing.assert_allclose(estimate.places.sum(axis=2), 1, atol=1e-4)
    assert (estimate.who.sum(axis=1) < 1.001).all()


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
