import pytest

from kettleon.daemon.routines import refresh
from kettleon.evaluation.simulator import simulate
from kettleon.home.activities import Label
from kettleon.home.errors import InputError
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.labels import add_corrections, read_labels
from kettleon.store.routines import name_routine, read_discovery, read_namings, unname_routine
from support.page import CLOCK, SCENARIO, recorded_home


@pytest.fixture
def store(tmp_path):
    with Store(recorded_home(tmp_path)) as store:
        yield store


def routine_of(connection, *sensors):
    return next(routine for routine in read_discovery(connection).routines if routine.sensors == sensors)


def name(connection, routine, resident=None):
    name_routine(connection, read_home(connection), routine.key, "Paperwork", resident)
    return [label for label in read_labels(connection, CLOCK + 60) if label.activity == "paperwork"]


def test_naming_a_routine_labels_all_its_occurrences(store):
    with store.writing() as connection:
        desk = routine_of(connection, "desk_chair")
        assert name(connection, desk, "mum") == [Label("mum", "paperwork", *times) for times in desk.occurrences]


def test_with_no_resident_given_each_occurrence_goes_to_whoever_was_there(store):
    with store.writing() as connection:
        labels = name(connection, routine_of(connection, "desk_chair"))
    rooms = simulate(SCENARIO).rooms_at([(label.start + label.end) / 2 for label in labels])
    right = [
        label for label, row in zip(labels, rooms, strict=True) if row[SCENARIO.keys.index(label.resident)] == "study"
    ]
    assert sum(label.end - label.start for label in right) > 0.6 * sum(label.end - label.start for label in labels) > 0


def test_a_correction_outlasts_naming_and_its_undoing(store):
    with store.writing() as connection:
        desk = routine_of(connection, "desk_chair")
        correction = Label("mum", "eating", *desk.occurrences[0])
        add_corrections(connection, [correction])
        assert len(name(connection, desk, "mum")) == len(desk.occurrences) - 1
        assert unname_routine(connection, desk.key)
        assert read_labels(connection, CLOCK + 60) == [correction]


def test_a_name_outlasts_the_next_discovery(store):
    with store.writing() as connection:
        name(connection, routine_of(connection, "desk_chair"), "mum")
    refresh(store, CLOCK - 7200)
    with store.reading() as connection:
        assert read_namings(connection)[routine_of(connection, "desk_chair").key].activity == "paperwork"


def test_a_routine_that_has_gone_cannot_be_named(store):
    with store.writing() as connection, pytest.raises(InputError, match="not among those found"):
        name_routine(connection, read_home(connection), "00000000", "tea")
