"""`kettleon alerts away --resident`, and what the engine makes of it."""

import time

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Absence, Scenario, simulate
from kettleon.home.clock import DAY
from kettleon.store.absences import begin_absence, current_absences
from kettleon.store.database import Store
from kettleon.store.erasure import erase, forget_before
from kettleon.store.events import add_events
from kettleon.store.status import read_status
from support.cli import kettleon
from support.page import recorded_home
from support.pipeline import replay_into, rows
from support.recordings import succeeds

SCENARIO = Scenario(days=7, absences=[Absence(2, 3, "mum")])


def reductions(db, days_ahead=0):
    with Store(db) as store, store.reading() as connection:
        return [absence.resident for absence in current_absences(connection, time.time() + days_ahead * DAY)]


def test_it_lasts_until_its_end_or_until_ended(tmp_path):
    db = recorded_home(tmp_path)
    assert "until they are seen to be back" in succeeds("alerts", "away", "--resident", "MUM", "--db", db)
    assert reductions(db, 400) == ["mum"]
    assert "Mum is marked as away" in succeeds("alerts", "--db", db)
    succeeds("alerts", "away", "--resident", "mum", "--for", "3d", "--db", db)
    assert (reductions(db, 2.9), reductions(db, 3.1)) == (["mum"], [])
    assert "is no longer marked" in succeeds("alerts", "away", "--resident", "mum", "--off", "--db", db)
    assert "was not marked" in succeeds("alerts", "away", "--resident", "mum", "--off", "--db", db)
    assert reductions(db) == []


@pytest.mark.parametrize("arguments", [["mom"], ["mum", "--off", "--for", "3d"], ["mum", "--for", "200d"]])
def test_a_slip_is_refused(tmp_path, arguments):
    db = recorded_home(tmp_path)
    assert kettleon("alerts", "away", "--resident", *arguments, "--db", db).status
    assert reductions(db) == []


def test_she_is_shown_as_away_until_her_return_ends_the_mode(tmp_path):
    simulation, at = simulate(SCENARIO), SCENARIO.time
    db = replay_into(tmp_path / "home.db", simulation.home, simulation.events.between(0, at(2, 12)), at(2, 12))
    with Store(db) as store:
        with store.writing() as connection:
            begin_absence(connection, "mum", at(2, 12), None)
            add_events(connection, simulation.events.between(at(2, 12), simulation.end))
        with Engine(store, simulation.home) as engine:
            engine.advance(at(4, 12))
            with store.reading() as connection:
                assert [each.cause for each in read_status(connection, 0).reductions] == ["Mum is marked as away"]
            engine.advance(simulation.end)
        during = "resident = 'mum' AND started_at < '2024-01-13T12' AND ended_at > '2024-01-10T13'"
        for view in ("activities", "live_activities"):
            assert rows(db, f"SELECT DISTINCT activity FROM {view} WHERE {during}") == [("away",)]
        measured = "SELECT measure FROM daily_measures WHERE resident = 'mum' AND day = '2024-01-12' AND value NOTNULL"
        assert set(rows(db, measured)) <= {("time_out",)}
        assert rows(db, "SELECT resident FROM alerts WHERE kind = 'returned'") == [("mum",)]
        assert reductions(db) == []

        erase(store, at(5), at(6, 20))
        assert reductions(db) == []
        forget_before(store, at(6, 22))
        assert rows(db, "SELECT * FROM absence_rows") == []
