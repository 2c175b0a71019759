"""A label such as `sleep` names the basic activity `sleeping`, and is not listed beside it."""

import shutil

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Category
from kettleon.home.activity_names import name_for
from kettleon.recognition.supervised.vocabulary import BASIC, Vocabulary
from kettleon.store.corrections import known_activities
from kettleon.store.database import Store
from support.cli import kettleon
from support.pipeline import rows

SPELT = {"sleeping": "sleep", "cooking": "cook", "relaxing": "relax"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    life = simulate(Scenario(days=2, residents=1))
    life.labels[:] = [
        label._replace(activity=SPELT[label.activity]) for label in life.labels if label.activity in SPELT
    ]
    life.write(folder)
    replay(folder, folder / "home.db", "--labels")
    return folder


def replay(folder, database, option):
    files = folder / "events.txt", "--config", folder / "home.yaml", option, folder / "labels.csv"
    done = kettleon("replay", *files, "--db", database)
    assert done.status == 0, done.errors


def names(database, view="activities", since=""):
    return {name for (name,) in rows(database, f"SELECT activity FROM {view} WHERE started_at >= ?", since)}


def test_the_days_before_the_labels_were_learned_take_their_spelling_too(folder):
    assert names(folder / "home.db") >= {*SPELT.values(), "bathroom"}
    assert not (names(folder / "home.db") | names(folder / "home.db", "concurrent_activities")) & set(SPELT)


def test_what_was_said_at_the_time_stands(folder):
    assert "sleeping" in names(folder / "home.db", "live_activities")
    assert names(folder / "home.db", "live_activities", "2024-01-09T02") & {"sleep", "sleeping"} == {"sleep"}


def test_withdrawn_labels_take_their_spelling_with_them(folder, tmp_path):
    shutil.copy(folder / "home.db", tmp_path / "home.db")
    replay(folder, tmp_path / "home.db", "--withdraw-labels")
    assert names(tmp_path / "home.db") <= set(Category)


def test_a_correction_is_offered_and_given_the_labels_spelling(folder):
    with Store(folder / "home.db") as store, store.reading() as connection:
        known = known_activities(connection)
    assert known == [SPELT.get(name, name) for name in BASIC.names if name != "unknown"]
    assert [name_for(typed, known) for typed in ("Sleeping", "In bed", "asleep", "eat")] == [*["sleep"] * 3, "eating"]


def test_labels_keep_the_distinctions_that_they_make():
    assert Vocabulary.of({"sleep": Category.SLEEPING, "sleeping": Category.SLEEPING}).names == (*BASIC.names, "sleep")
    assert Vocabulary.of({"nap": Category.SLEEPING, "work": Category.AWAY}).names == (*BASIC.names, "nap", "work")
    assert name_for("Work", BASIC.names) == "work"
