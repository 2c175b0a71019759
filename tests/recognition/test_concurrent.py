from dataclasses import replace

from kettleon.home.activities import Category, Span
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from kettleon.recognition.concurrent import find_concurrent
from kettleon.sensors.sampler import Sampler

HOME = Home(
    residents={"mum": {}, "dad": {}},
    rooms={"kitchen": {"kind": "kitchen"}, "living": {"kind": "living"}, "bathroom": {"kind": "bathroom"}},
    sensors={
        "tv": {"kind": "appliance", "room": "living", "object": "tv"},
        "stove": {"kind": "appliance", "room": "kitchen", "object": "stove"},
        "pills": {"kind": "item", "room": "kitchen", "object": "pillbox", "owner": "mum"},
    },
)


def day_of(resident, *stays):
    """From (minutes, category, room) in order."""
    spans, start = [], 0
    for minutes, category, room in stays:
        spans.append(Span(resident, category, Category(category), start, start + 60 * minutes, 0.9, room=room))
        start += 60 * minutes
    return spans


def found(spans, trusted=True, **on):
    events = [
        Event(60 * minute, sensor, state)
        for sensor, minutes in on.items()
        for minute, state in zip(minutes, (State.ON, State.OFF), strict=True)
    ]
    frame = Sampler(HOME).sample(Events.of(events), [], 0, 7200)
    second = find_concurrent(HOME, replace(frame, trusted=frame.trusted & trusted), spans)
    return [(span.resident, span.activity, span.start / 60, span.end / 60) for span in second]


def test_a_meal_in_front_of_the_tv_is_also_relaxing_but_only_for_whoever_is_in_the_room():
    spans = day_of("mum", (20, "eating", "living")) + day_of("dad", (20, "eating", "kitchen"))
    assert found(spans, tv=(5, 30)) == [("mum", "relaxing", 5, 20)]


def test_a_tv_that_is_stuck_on_or_plays_to_a_sleeper_shows_nothing():
    assert found(day_of("mum", (20, "eating", "living")), trusted=False, tv=(5, 30)) == []
    assert found(day_of("mum", (20, "sleeping", "living")), tv=(5, 30)) == []


def test_cooking_broken_by_a_bathroom_visit_is_found_once_though_the_stove_shows_it_too():
    spans = day_of("mum", (10, "cooking", "kitchen"), (4, "bathroom", "bathroom"), (10, "cooking", "kitchen"))
    assert found(spans) == found(spans, stove=(2, 20)) == [("mum", "cooking", 10, 14)]


def test_a_simmering_pot_is_the_cooks_until_someone_takes_over():
    mum = day_of("mum", (10, "cooking", "kitchen"), (30, "relaxing", "living"))
    assert found(mum + day_of("dad", (40, "relaxing", "living")), stove=(5, 35)) == [("mum", "cooking", 10, 35)]
    assert found(mum + day_of("dad", (10, "relaxing", "living"), (30, "cooking", "kitchen")), stove=(5, 35)) == []


def test_pills_taken_during_a_meal_are_their_owners():
    spans = day_of("mum", (20, "eating", "kitchen")) + day_of("dad", (20, "eating", "kitchen"))
    assert found(spans, pills=(5, 5.5)) == [("mum", "medication", 5, 6)]


def test_a_long_pause_a_nameless_one_or_one_that_outlasts_the_activity_is_no_break():
    for minutes, pause, between in ((30, 25, "bathroom"), (30, 3, "other"), (1, 5, "bathroom")):
        work = (minutes, "working", "living")
        assert found(day_of("mum", work, (pause, between, "bathroom"), work)) == []
