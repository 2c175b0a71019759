import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.config import Home
from kettleon.home.events import Event, Events, Gap, State
from kettleon.store.database import Store
from kettleon.store.description import read_home, save_home
from kettleon.store.events import add_events, read_events, times_as_text
from kettleon.store.gaps import read_gaps, remove_gap, save_gap
from kettleon.store.moments import from_text, to_text
from kettleon.store.progress import read_progress, write_progress
from support.pipeline import rows

NOON = from_text("2025-07-01T12:00:00Z")
HOME = Home(timezone="Europe/London", rooms={"hall": {}}, sensors={"Front_Door": {"kind": "door", "room": "hall"}})


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        with store.writing() as connection:
            save_home(connection, HOME)
        yield store


def add(store, *events):
    with store.writing() as connection:
        return add_events(connection, Events.of(events))


def test_an_event_stored_twice_is_stored_once(store):
    events = [Event(NOON + second, "front_door", State(second % 2)) for second in range(250)]
    assert add(store, *events[:120]) == 120
    assert add(store, *events, events[-1]) == 130


def test_on_off_and_on_again_at_one_instant_keep_their_order(store):
    events = [Event(NOON, "Front_Door", state) for state in (State.ON, State.OFF, State.ON)]
    assert (add(store, *events), add(store, *events)) == (3, 0)
    with store.reading() as connection:
        assert read_events(connection, NOON, NOON + 1).rows() == events


def test_readings_come_back_to_the_last_digit_among_other_events(store):
    events = [
        Event(NOON + 0.25, "meter", State.READING, 0.1 + 0.2),
        Event(NOON + 1, "Front_Door", State.UNAVAILABLE),
        Event(NOON + 2, "meter", State.FOUND_READING, 0),
        Event(NOON + 3, "meter", State.READING, -1e-300),
    ]
    add(store, *events)
    with store.reading() as connection:
        assert read_events(connection, NOON, NOON + 4).rows() == events
        assert read_events(connection, NOON + 1, NOON + 3).rows() == events[1:3]
        assert read_events(connection, NOON + 4, NOON + 5).rows() == []


def test_the_view_spells_sensors_as_the_config_does_and_gives_local_time(store):
    add(store, Event(NOON + 0.25, "FRONT_DOOR", State.ON), Event(NOON + 1, "kettle", State.READING, 1800.5))
    assert rows(store.path, "SELECT time, sensor, room, value, local_time FROM events") == [
        ("2025-07-01T12:00:00.250000Z", "Front_Door", "hall", "on", "2025-07-01 13:00:00"),
        ("2025-07-01T12:00:01.000000Z", "kettle", None, 1800.5, "2025-07-01 13:00:01"),
    ]


def test_local_time_changes_at_the_very_second_that_the_clocks_do(store):
    change = from_text("2025-10-26T01:00:00Z")
    add(store, Event(change - 0.0001, "a", State.ON), Event(change, "a", State.OFF))
    assert rows(store.path, "SELECT time(local_time) FROM events") == [("01:59:59",), ("01:00:00",)]


def test_levels_and_unavailable_are_kept_but_are_not_events(store):
    assert add(store, Event(NOON, "a", State.UNAVAILABLE), Event(NOON + 1, "a", State.FOUND_ON)) == 2
    assert rows(store.path, "SELECT * FROM events") == []
    assert rows(store.path, "SELECT last_seen FROM sensors WHERE sensor = 'a'") == [(None,)]


def test_only_new_events_count_as_late(store):
    old, new = Event(NOON, "a", State.ON), Event(NOON + 600, "a", State.OFF)
    add(store, old)
    with store.writing() as connection:
        write_progress(connection, clock=NOON + 60, changed_since=None)
    add(store, old, new)
    with store.reading() as connection:
        assert read_progress(connection).changed_since == new.time


def test_a_gap_can_be_ended_and_removed(store):
    with store.writing() as connection:
        save_gap(connection, Gap(NOON, None, "disconnected"))
        assert read_gaps(connection, NOON + 500, NOON + 600) == [Gap(NOON, None, "disconnected")]
        save_gap(connection, ended := Gap(NOON, NOON + 90, "disconnected"))
        assert read_gaps(connection, NOON + 500, NOON + 600) == []
        assert read_gaps(connection, NOON, NOON + 600) == [ended]
        remove_gap(connection, ended)
        assert read_gaps(connection, NOON, NOON + 600) == []


def test_the_database_keeps_the_description_of_the_home(store):
    with store.reading() as connection:
        assert read_home(connection) == HOME


@given(st.lists(st.floats(0, 4e9)))
def test_a_column_of_times_is_spelled_as_one_time_is(moments):
    assert times_as_text(np.array(moments, np.float64)) == list(map(to_text, moments))
