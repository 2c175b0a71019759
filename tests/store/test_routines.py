import pytest

from kettleon.daemon.routines import refresh
from kettleon.evaluation.simulator import simulate
from kettleon.home.activities import Label
from kettleon.home.errors import InputError
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.labels import add_corrections, read_labels
from kettleon.store.routines import name_routine, read_discovery, read_namings, unname_routine
from kettleon.store.timeline import read_activities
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


def shown(connection, *categories):
    spans = (span for who in SCENARIO.keys for span in read_activities(connection, who, 0, CLOCK))
    return [(span.resident, span.activity, span.start, span.end) for span in spans if span.category in categories]


@pytest.mark.parametrize("resident", [None, "mum"])
@pytest.mark.parametrize(
    ("sensors", "own"),
    [(("tv", "sofa"), "relaxing"), (("bed_mum", "bed_dad"), "sleeping"), (("desk_chair",), "working")],
)
def test_a_routine_renames_only_its_own_activity(store, sensors, own, resident):
    with store.writing() as connection:
        others = {"medication", "bathroom", "cooking", "dressing", "away", "sleeping"} - {own}
        before, routine = shown(connection, *others), routine_of(connection, *sensors)
        name_routine(connection, read_home(connection), routine.key, "The usual", resident)
        assert shown(connection, *others) == before
        renamed = [span for span in shown(connection, own) if span[1] == "the_usual"]
    assert sum(end - start for *_, start, end in renamed) > 0.6 * sum(end - start for start, end in routine.occurrences)
    assert resident is None or {span[0] for span in renamed} == {resident}


def test_a_brief_routine_names_its_own_minutes_and_not_what_went_on_around_them(store):
    with store.writing() as connection:
        doses = {(who, start, end) for who, _, start, end in shown(connection, "medication")}
        routine = routine_of(connection, "pillbox_mum")
        name_routine(connection, read_home(connection), routine.key, "Morning dose")
        labels = read_labels(connection, CLOCK + 60)
    assert labels
    assert {(label.resident, label.start, label.end) for label in labels} <= doses


def test_a_routine_given_to_one_resident_is_taken_from_whoever_was_mistaken_for_them(store):
    with store.writing() as connection:
        before = {who: read_activities(connection, who, 0, CLOCK) for who in SCENARIO.keys}
        labels = name(connection, routine_of(connection, "desk_chair"), "mum")
        taken = [label for label in read_labels(connection, CLOCK + 60) if label.activity == "unknown"]
    assert taken
    for label in taken:
        assert label.resident == "dad"
        assert label._replace(resident="mum", activity="paperwork") in labels
        assert {span.activity for span in before["dad"] if span.start < label.end and span.end > label.start} == {
            "working"
        }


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
        assert min(label.start for label in name(connection, desk, "mum")) >= correction.end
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
