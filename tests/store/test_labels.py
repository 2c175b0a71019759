import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.activities import Category, Label, Span
from kettleon.home.beliefs import Hindsight
from kettleon.home.config import Home
from kettleon.home.frame import Edges
from kettleon.store.database import Store
from kettleon.store.description import save_home
from kettleon.store.estimates import revise
from kettleon.store.labels import add_corrections, add_labels, read_labels, withdraw_corrections
from kettleon.store.moments import from_text

HOME = Home(residents={"mum": {}, "dad": {}})
NO_EDGES = Edges(np.empty(0), np.empty(0, np.intp), np.empty(0, bool))
START = 1_700_000_000


def account(*pieces):
    """Both residents do each (activity, start, end)."""
    spans = [
        Span(who, name, Category(name), START + a, START + b, 0.8) for who in HOME.residents for name, a, b in pieces
    ]
    return Hindsight(spans[0].start, spans[-1].end, spans, NO_EDGES, np.empty(0, np.intp))


def label(resident, activity, start, end):
    return Label(resident, activity, START + start, START + end)


def activities(connection, resident="mum"):
    query = "SELECT activity, started_at, ended_at FROM activities WHERE resident = ? ORDER BY started_at"
    found = connection.exec_driver_sql(query, (resident,))
    return [(name, from_text(start) - START, end and from_text(end) - START) for name, start, end in found]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("corrections") / "home.db", "create") as store:
        with store.writing() as connection:
            save_home(connection, HOME)
            revise(connection, HOME, [account(("sleeping", 0, 10), ("cooking", 10, 20), ("eating", 20, 30))])
        yield store


@pytest.fixture
def connection(store):
    with store.reading() as connection:  # never committed
        yield connection


def test_a_revision_replaces_what_follows_its_start_and_joins_what_it_continues(connection):
    revise(connection, HOME, [account(("cooking", 15, 25), ("away", 25, 40)), account(("relaxing", 35, 50))])
    assert activities(connection) == [
        ("sleeping", 0, 10),
        ("cooking", 10, 25),
        ("away", 25, 35),
        ("relaxing", 35, None),
    ]


def test_a_correction_shows_at_once_outlasts_revisions_and_can_be_undone(connection):
    ids = add_corrections(connection, [label("mum", "bathroom", 5, 22)])
    revise(connection, HOME, [account(("eating", 20, 40))])
    assert activities(connection) == [("sleeping", 0, 5), ("bathroom", 5, 22), ("eating", 22, None)]
    assert withdraw_corrections(connection, ids) == 1
    assert activities(connection) == [("sleeping", 0, 10), ("cooking", 10, 20), ("eating", 20, None)]


def test_a_new_name_takes_the_category_of_the_time_that_it_names(connection):
    add_corrections(connection, [label("mum", "breakfast", 18, 29)])
    assert (
        connection.exec_driver_sql("SELECT category FROM activities WHERE activity = 'breakfast'").scalar() == "eating"
    )


def test_training_sees_a_label_once_the_clock_reaches_its_end_with_corrections_on_top(connection):
    assert add_labels(connection, [label("mum", "nap", 0, 20)] * 2) == 1
    add_corrections(connection, [label("mum", "reading", 5, 10)])
    assert read_labels(connection, START + 19) == [label("mum", "reading", 5, 10)]
    assert read_labels(connection, START + 20) == [
        label("mum", "nap", 0, 5),
        label("mum", "reading", 5, 10),
        label("mum", "nap", 10, 20),
    ]


@given(st.lists(st.tuples(st.sampled_from(["mum", "dad", None]), st.integers(0, 24), st.integers(1, 12)), max_size=6))
def test_every_moment_has_one_activity_and_the_latest_correction_wins(store, corrections):
    expected = ["sleeping"] * 10 + ["cooking"] * 10 + ["eating"] * 20
    with store.reading() as connection:
        for number, (resident, start, length) in enumerate(corrections):
            add_corrections(connection, [label(resident, f"fix{number}", start, start + length)])
            if resident != "dad":
                expected[start : start + length] = [f"fix{number}"] * length
        spans = activities(connection)
    found = [[name for name, start, end in spans if start <= moment < (end or 99)] for moment in range(40)]
    assert found == [[name] for name in expected]
