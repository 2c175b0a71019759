"""What labels taught outlives the labels. The home is simulated, and only its first two days are labelled."""

import gzip
import io
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import zstandard

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Home
from kettleon.occupancy.state import OccupancyReader
from kettleon.recognition.stage import Recognition
from kettleon.recognition.supervised import stored
from kettleon.store import erasure
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.labels import add_labels
from kettleon.store.moments import to_text
from kettleon.store.status import read_status
from support.pipeline import replay_into, rows
from support.released import FOLDER
from support.taught_home import OWN_NAMES, days, taught_home, taught_model

SCENARIO = Scenario(days=9)
NOW = SCENARIO.time(6)


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


def taught(path, simulation, home):
    early = (label for label in simulation.labels if label.end <= SCENARIO.time(2))
    labels = [label._replace(activity=OWN_NAMES.get(label.activity, label.activity)) for label in early]
    replay_into(path, home, simulation.events.between(0, NOW), NOW, labels=labels)
    with Store(path) as store:
        erasure.forget_before(store, SCENARIO.time(3))
    assert rows(path, "SELECT * FROM labels") == []
    return path


@pytest.fixture(scope="module")
def original(simulation, tmp_path_factory):
    return taught(tmp_path_factory.mktemp("taught") / "home.db", simulation, simulation.home)


@pytest.fixture
def path(original, tmp_path):
    """Without the cache, as after an upgrade."""
    return shutil.copy(original, tmp_path / "home.db")


def said(path, simulation, home, until=NOW + DAY, labels=()):
    """Who was said to do what on the last day."""
    with Store(path) as store, Engine(store, home) as engine:
        with store.writing() as connection:
            add_events(connection, simulation.events.between(NOW, until))
            add_labels(connection, labels)
        engine.advance(until)
    assert rows(path, "SELECT failures FROM status") == [("{}",)]
    return set(rows(path, "SELECT resident, activity FROM live_activities WHERE started_at > ?", to_text(until - DAY)))


def problems(path):
    with Store(path) as store, store.reading() as connection:
        return read_status(connection, NOW).problems


def edited(home, **sections):
    return Home(**home.model_dump() | sections)


def test_the_stored_form_gives_the_same_beliefs():
    case, model = taught_home(), taught_model()
    occupancy = OccupancyReader(case.home).read(days(case, 3, 3.5))
    restored = stored.decode(stored.VERSION, stored.encode(model))
    one, other = (Recognition(case.home).advance(occupancy, each) for each in (model, restored))
    assert one.names == other.names
    assert np.array_equal(one.activity, other.activity)
    assert np.array_equal(one.confidence, other.confidence)


def test_the_stored_form_still_has_the_inputs_that_stored_models_were_taught_with():
    """Eleven measures of each sensor, six of the clock, and eleven beliefs about each resident."""
    home = taught_home().home
    with np.load(io.BytesIO(zstandard.decompress(stored.encode(taught_model())))) as arrays:
        assert (stored.VERSION, len(arrays.files)) == (4, 45)
        assert arrays["live.used"].max() + 1 == 11 * len(home.sensors) + 6 + 11 * len(home.residents)


@pytest.mark.parametrize(("labels_removed", "told"), [(0, 0), (5, 1), (10**6, 1)])
def test_a_pickled_model_of_format_1_is_wiped_and_reported_if_its_labels_are_gone(tmp_path, labels_removed, told):
    (path := tmp_path / "home.db").write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE cache SET content = ?", (b"a pickle " * 100,))
        connection.execute("DELETE FROM label_rows WHERE id <= ?", (labels_removed,))
    assert sum("this upgrade" in problem for problem in problems(path)) == told
    assert b"a pickle" not in path.read_bytes()


def test_it_outlives_an_upgrade(path, simulation):
    assert {("mum", "asleep"), ("dad", "asleep")} <= said(path, simulation, simulation.home)
    assert problems(path) == []


def test_it_outlives_an_added_sensor_a_removed_one_and_a_new_order(path, simulation):
    sensors = dict([("shed", {"kind": "motion"}), *reversed(list(simulation.home.sensors.items())[:-1])])
    names = {name for _, name in said(path, simulation, edited(simulation.home, sensors=sensors))}
    assert {"asleep", "making_a_meal"} <= names
    assert problems(path) == []


def test_it_follows_a_renamed_resident_and_leaves_a_newcomer_to_the_label_free_model(path, simulation):
    def owned(section):
        return {key: one.model_dump() | {"owner": {"mum": "mary"}.get(one.owner, one.owner)} for key, one in section}

    home = simulation.home
    residents = {"gran": {}, "dad": {}, "mary": {"formerly": ["mum"]}}
    home = edited(home, residents=residents, sensors=owned(home.sensors.items()), rooms=owned(home.rooms.items()))
    found = said(path, simulation, home)
    assert ("mary", "asleep") in found
    assert {name for who, name in found if who == "gran"}.isdisjoint({"making_a_meal", "gone_out"})


def test_a_new_label_adds_to_it_and_does_not_replace_it(path, simulation):
    knitting = Label("mum", "knitting", NOW + 15 * HOUR, NOW + 16 * HOUR)
    found = said(path, simulation, simulation.home, NOW + 3 * DAY, [knitting])
    assert rows(path, "SELECT 1 FROM learned WHERE kind = 'model' AND about LIKE '%knitting%'")
    assert {"asleep", "making_a_meal"} <= {name for _, name in found}
    assert problems(path) == []


def test_status_says_so_when_it_no_longer_fits_the_home_and_stops_when_it_does_again(path, simulation):
    few = edited(simulation.home, sensors=dict(list(simulation.home.sensors.items())[:3]))
    assert ("mum", "asleep") not in said(path, simulation, few)
    assert ["cannot be used" in problem for problem in problems(path)] == [True]
    assert ("mum", "asleep") in said(path, simulation, simulation.home, NOW + 2 * DAY)
    assert problems(path) == []


def test_erasing_later_time_keeps_it_and_erasing_its_own_time_removes_it_and_says_so(path, simulation):
    with Store(path) as store:
        erasure.erase(store, SCENARIO.time(5, 10), SCENARIO.time(5, 11))
        assert ("mum", "asleep") in said(path, simulation, simulation.home)
        erasure.erase(store, SCENARIO.time(0, 10), SCENARIO.time(0, 11))
    assert ("mum", "asleep") not in said(path, simulation, simulation.home, NOW + 2 * DAY)
    assert ["was erased" in problem for problem in problems(path)] == [True]


def test_a_model_from_a_library_outlives_a_config_edit_and_is_reported_when_its_cache_is_lost(tmp_path, simulation):
    home = edited(simulation.home, recognition={"model": "naive-bayes"})
    path = taught(tmp_path / "home.db", simulation, home)
    copy = shutil.copy(path, tmp_path / "copy.db")
    with_shed = edited(home, sensors=home.sensors | {"shed": {"kind": "motion"}})
    assert ("mum", "asleep") in said(path, simulation, with_shed)
    assert ("mum", "asleep") not in said(copy, simulation, home)
    assert (len(problems(path)), len(problems(copy))) == (0, 1)
