"""Replacing and withdrawing the labels that files gave."""

from datetime import UTC

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.store.database import Store
from support.pipeline import rows
from support.recordings import refusal, succeeds, write_config, write_labels, write_log

SCENARIO = Scenario(days=1)


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "home.db"


@pytest.fixture
def command(tmp_path, simulation):
    log = write_log(tmp_path / "log.txt", simulation.events, UTC)
    return ["replay", log, "--config", write_config(tmp_path / "home.yaml", simulation.home)]


@pytest.fixture
def give(command, db, tmp_path):
    return lambda name, labels: succeeds(*command, "--db", db, "--labels", write_labels(tmp_path / name, labels, UTC))


@pytest.fixture
def right(simulation):
    return simulation.labels[:20]


def stored(db):
    return sorted(rows(db, "SELECT resident, activity FROM labels"))


def names(labels):
    return sorted(label[:2] for label in labels)


def forget_files(db):
    """The last release did not note them."""
    with Store(db) as store, store.writing() as connection:
        connection.exec_driver_sql("UPDATE label_rows SET file = NULL")


@pytest.mark.parametrize(("name", "noted"), [("labels.csv", True), ("mended.csv", True), ("labels.csv", False)])
def test_a_mended_file_replaces_the_faulty_one(db, give, right, name, noted):
    give("labels.csv", [right[0]._replace(activity="slepping"), right[1]._replace(activity="stray"), *right[1:]])
    if not noted:
        forget_files(db)
    assert "now withdrawn: 2" in give(name, right)
    assert stored(db) == names(right)


def test_a_file_is_replaced_whole_under_its_own_name(db, give, right):
    give("labels.csv", [label._replace(resident="dad") for label in right if label.resident == "mum"])
    give("labels.csv", hers := [label for label in right if label.resident == "mum"])
    assert stored(db) == names(hers)


@pytest.mark.parametrize(
    "part",
    [lambda label: label.resident, lambda label: label.start < SCENARIO.time(0, 8)],
    ids=["by resident", "by time"],
)
def test_files_that_label_different_things_add_up(db, give, right, part):
    for value in {part(label) for label in right}:
        assert "withdrawn" not in give(f"{value}.csv", [label for label in right if part(label) == value])
    assert stored(db) == names(right)


@pytest.mark.parametrize("noted", [True, False])
def test_withdrawing_a_file_takes_back_what_it_taught(db, give, command, simulation, tmp_path, noted):
    until = ["--until", f"{SCENARIO.start:%Y-%m}-{SCENARIO.start.day + 1:02} 04:00"]
    succeeds(*command, *until, "--db", tmp_path / "never.db")
    give("labels.csv", [label._replace(activity=f"my_{label.activity}") for label in simulation.labels])
    succeeds(*command, *until, "--db", db)
    if noted:
        (tmp_path / "labels.csv").unlink()
    else:
        forget_files(db)
    succeeds(*command, "--db", db, "--withdraw-labels", tmp_path / "labels.csv")
    assert stored(db) == []
    assert rows(db, "SELECT * FROM activities") == rows(tmp_path / "never.db", "SELECT * FROM activities")
    assert "holds no labels from" in refusal(db, *command, "--withdraw-labels", tmp_path / "labels.csv")
