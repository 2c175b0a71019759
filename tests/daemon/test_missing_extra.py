import sys

import pytest

from kettleon.daemon.replay import replay
from kettleon.evaluation.api import Scenario, simulate
from kettleon.home.config import Home
from kettleon.home.errors import InputError
from kettleon.recognition.models.registry import create
from kettleon.store.database import Store
from support.pipeline import replay_into, rows


@pytest.fixture(autouse=True)
def without_crfsuite(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)


def test_asking_for_the_model_says_what_to_install():
    with pytest.raises(InputError, match=r"pip install '\.\[crf\]'"):
        create("crf")


def test_the_home_is_watched_as_if_it_had_no_labels_and_the_log_says_why(tmp_path, caplog):
    sim = simulate(Scenario(days=2))
    home = Home(**sim.home.model_dump() | {"recognition": {"model": "crf"}})
    with Store(taught := tmp_path / "taught.db", "create") as store:
        replay(store, home, sim.events, sim.labels, (), None)
    untaught = replay_into(tmp_path / "untaught.db", sim.home, sim.events)
    for query in ("SELECT resident, activity, started_at FROM live_activities", "SELECT kind, raised_at FROM alerts"):
        assert rows(taught, query) == rows(untaught, query)
    assert rows(taught, "SELECT count(*) > 20 FROM live_activities") == [(1,)]
    assert "pip install '.[crf]'" in caplog.text
