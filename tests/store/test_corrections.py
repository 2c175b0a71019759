import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.store.corrections import correct, extent, read_spellings, recent_corrections
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.labels import add_labels, read_labels, withdraw_corrections
from kettleon.store.timeline import read_activities
from support.page import CLOCK, SCENARIO, recorded_home
from support.pipeline import replay_into, rows

NOON = SCENARIO.time(3, 12)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(recorded_home(tmp_path_factory.mktemp("correcting"))) as store:
        yield store


@pytest.fixture
def connection(store):
    with store.reading() as connection:  # never committed
        yield connection


def say(connection, *label, **options):
    return correct(connection, read_home(connection), Label(*label), **options)


def longest(connection, activity, resident="mum"):
    spans = [span for span in read_activities(connection, resident, 0, CLOCK) if span.activity == activity]
    return max(spans, key=lambda span: span.end - span.start)


def shown(connection, span):
    return [(own.activity, own.start, own.end) for own in read_activities(connection, span.resident, *span[3:5])]


def learned(connection):
    return {label.activity for label in read_labels(connection, CLOCK + HOUR)}


@pytest.mark.parametrize("activity", ["away", "sleeping"])
def test_a_span_can_be_shortened_at_both_ends_and_one_undo_restores_it(connection, activity):
    span = longest(connection, activity)
    start, end = span.start + 10 * MINUTE, span.end - 10 * MINUTE
    saved = say(connection, "mum", activity, start, end, was=(span.start, span.end))
    assert shown(connection, span) == [
        ("unknown", span.start, start),
        (activity, start, end),
        ("unknown", end, span.end),
    ]
    assert saved.kind == "corrected"
    withdraw_corrections(connection, [saved.number])
    assert shown(connection, span) == [(activity, span.start, span.end)]


def test_a_span_that_is_moved_leaves_nothing_behind(connection):
    span = longest(connection, "cooking")
    say(connection, "mum", "cooking", span.end + HOUR, span.end + 2 * HOUR, was=(span.start, span.end))
    assert shown(connection, span) == [("unknown", span.start, span.end)]


def test_another_name_for_part_of_a_span_leaves_the_rest(connection):
    span = longest(connection, "sleeping")
    say(connection, "mum", "reading", span.start, span.start + HOUR, was=(span.start, span.end))
    assert [name for name, *_ in shown(connection, span)] == ["reading", "sleeping"]


def test_the_extent_of_a_span_takes_in_its_confirmed_parts(connection):
    span = longest(connection, "sleeping")
    say(connection, "mum", "sleeping", span.start + HOUR, span.start + 2 * HOUR)
    assert extent(connection, Label("mum", "sleeping", span.start, span.start + MINUTE)) == (span.start, span.end)


@pytest.mark.parametrize("options", [{}, {"instead_of": "dad"}, {"was": (NOON - DAY, NOON + DAY)}, {"learn": True}])
@pytest.mark.parametrize("activity", ["relaxing", "GP visit"])
def test_saying_the_same_twice_saves_once(connection, activity, options):
    first, second = (say(connection, "mum", activity, NOON, NOON + HOUR, **options) for _ in range(2))
    assert first == second
    assert len(recent_corrections(connection, 9)) == 1


def test_saying_the_same_again_after_another_correction_holds(connection):
    for activity in ("cooking", "eating", "cooking"):
        say(connection, "mum", activity, NOON, NOON + HOUR)
    assert [span.activity for span in read_activities(connection, "mum", NOON, NOON + HOUR)] == ["cooking"]


def test_a_confirmed_span_keeps_its_reasons(connection):
    span = longest(connection, "sleeping")
    say(connection, "mum", "sleeping", span.start, span.end)
    confirmed = longest(connection, "sleeping")
    assert (confirmed.correction_kind, confirmed.reasons) == ("confirmed", span.reasons)
    assert (confirmed.evidence, confirmed.room) == (["bed_mum"], "bedroom")


@pytest.mark.parametrize(
    ("typed", "name", "category"),
    [("Out", "away", "away"), ("In bed", "sleeping", "sleeping"), (" in  BED", "sleeping", "sleeping"),
     ("About the house", "other", "other"), ("Not known", "unknown", "unknown"),
     ("taking medication", "medication", "medication"), ("Nap", "nap", "sleeping"), ("Jigsaw", "jigsaw", "relaxing")],
)  # fmt: skip
def test_typed_words_mean_what_they_say(connection, typed, name, category):
    span = longest(connection, "relaxing")
    say(connection, "mum", typed, span.start, span.end)
    assert [own[1:3] for own in read_activities(connection, "mum", span.start, span.end)] == [(name, category)]


def test_a_labels_files_own_name_goes_before_the_pages_words(connection):
    add_labels(connection, [Label("dad", "out", NOON - DAY, NOON - DAY + HOUR)])
    assert say(connection, "mum", "Out", NOON, NOON + HOUR).label.activity == "out"


def test_capitals_outlast_a_later_use_of_the_name_without_them(connection):
    first = say(connection, "mum", "GP visit", NOON, NOON + HOUR)
    assert say(connection, "dad", "Gp-visit", NOON, NOON + HOUR).label.activity == "gp_visit"
    withdraw_corrections(connection, [first.number])
    assert read_spellings(connection) == {"gp_visit": "GP visit"}


def test_a_new_name_is_learned_once_it_has_been_given_on_three_days(connection):
    for hours in (0, 2, 4, -24):
        assert not say(connection, "mum", "nurse visit", NOON + hours * HOUR, NOON + (hours + 1) * HOUR).teaches
    assert learned(connection) == set()
    third = say(connection, "mum", "nurse visit", NOON - 2 * DAY, NOON - 2 * DAY + HOUR)
    assert third.teaches
    assert learned(connection) == {"nurse_visit"}
    withdraw_corrections(connection, [third.number])
    assert learned(connection) == set()


def test_a_name_that_a_labels_file_uses_is_not_new(connection):
    add_labels(connection, [Label("dad", "knitting", NOON - DAY, NOON - DAY + HOUR)])
    assert say(connection, "mum", "knitting", NOON, NOON + HOUR).teaches


@pytest.mark.parametrize("learn", [False, True])
def test_a_name_given_once_is_seen_again_only_if_the_family_asked_for_that(tmp_path, learn):
    scenario = Scenario(days=4)
    simulation, evening = simulate(scenario), scenario.time(1, 22)
    path = replay_into(tmp_path / "home.db", simulation.home, simulation.events.between(0, evening), evening)
    with Store(path) as store, store.writing() as connection:
        spans = [span for span in read_activities(connection, "mum", 0, evening) if span.activity == "relaxing"]
        span = max(spans, key=lambda span: span.end - span.start)
        say(connection, "mum", "nurse visit", span.start, span.end, learn=learn)
    replay_into(path, simulation.home, simulation.events, simulation.end)
    for view in ("activities", "live_activities"):
        later = f"SELECT count(*) FROM {view} WHERE activity = 'nurse_visit' AND unixepoch(started_at) > ?"
        assert bool(rows(path, later, evening)[0][0]) == learn
