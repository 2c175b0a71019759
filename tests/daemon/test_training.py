import pytest

from kettleon.daemon.pipeline import Fit
from kettleon.daemon.training import Trainer
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Home
from kettleon.sensors.wiring import AS_CONFIGURED
from kettleon.store.database import Store
from kettleon.store.description import save_home
from kettleon.store.labels import add_corrections, add_labels, withdraw_corrections
from kettleon.store.progress import write_progress

HOME = Home(residents={"mum": {}})
LAST_FIT = Fit(30 * DAY, 30 * DAY)
THIS_EVENING = Label("mum", "reading", 31 * DAY - 2 * HOUR, 31 * DAY - HOUR)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        with store.writing() as connection:
            save_home(connection, HOME)
            add_labels(connection, [Label("mum", "resting", day * DAY, (day + 1) * DAY) for day in range(30)])
        yield store


def is_planned(store, day):
    return Trainer(store, HOME, in_child=False).plan(day * DAY, LAST_FIT, AS_CONFIGURED) is not None


def test_nothing_is_fitted_while_no_label_changes(store):
    assert not is_planned(store, 60)


def test_a_little_more_from_a_file_waits_until_the_labels_stop_coming(store):
    with store.writing() as connection:
        add_labels(connection, [THIS_EVENING])
    assert not is_planned(store, 31)
    assert is_planned(store, 32)


def test_a_correction_is_learned_that_night_however_many_labels_come_with_it(store):
    with store.writing() as connection:
        add_labels(connection, [Label("mum", "resting", 30 * DAY, 31 * DAY)])
        add_corrections(connection, [THIS_EVENING])
    assert is_planned(store, 31)


def test_an_undone_correction_is_unlearned_that_night(store):
    with store.writing() as connection:
        ids = add_corrections(connection, [Label("mum", "reading", DAY, DAY + HOUR)])
        write_progress(connection, clock=THIS_EVENING.end)
        withdraw_corrections(connection, ids)
    assert is_planned(store, 31)


def test_a_correction_that_has_been_learned_hurries_no_later_labels(store):
    with store.writing() as connection:
        add_corrections(connection, [Label("mum", "reading", DAY, DAY + HOUR)])
        add_labels(connection, [THIS_EVENING])
    assert not is_planned(store, 31)
