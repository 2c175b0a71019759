import pickle
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.recorded_home import RecordedHome
from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.evaluation.simulator import Absence, Collapse, Fault, Scenario, simulate
from kettleon.home.alerts import Answer
from kettleon.home.clock import HOUR, TICK, tick_floor
from kettleon.home.events import Events, Gap
from kettleon.home.settings import AlertSettings
from kettleon.rules.alerts.blind import Blind
from support.cottage import Cottage, kinds

TROUBLED = Scenario(
    days=11,
    timezone="Europe/London",
    presence=True,
    absences=[Absence(1, 2)],
    collapses=[Collapse(4, 10, room="bathroom", hours=9), Collapse(8, 23, hours=15), Collapse(10, 10, hours=9)],
    faults=[Fault("stuck", "study_motion", 4, 2), Fault("dead", "kitchen_motion", 6), Fault("flapping", "tv", 7, 0.1)],
)


@pytest.mark.parametrize(
    "changes", [{"residents": 1}, pytest.param({"residents": 2, "pet": True, "seed": 1}, marks=pytest.mark.slow)]
)
def test_where_time_is_cut_and_a_restart_change_no_alert(changes):
    scenario = replace(TROUBLED, **changes)
    simulation = simulate(scenario)
    alerts = AlertSettings.model_validate({"missed": {"pills": {"sensors": ["pillbox_mum"], "by": "09:00"}}})
    home, start, end = simulation.home.model_copy(update={"alerts": alerts}), int(simulation.start), int(simulation.end)
    answers = [
        Answer(scenario.time(2, 9), "away", until=scenario.time(3, 20)),
        Answer(scenario.time(4, 12.01), "new_normal", "overstay:bathroom"),
        Answer(scenario.time(4, 18.01), "new_normal", "inactivity"),
        Answer(scenario.time(6, 9), "visitors", until=scenario.time(6, 20)),
    ]
    inputs = Inputs(simulation.events, [Gap(scenario.time(5, 9), scenario.time(5, 11), "down")], answers)
    whole = Pipeline(home, start).advance(inputs, end)

    moments = np.random.default_rng(0).integers(start, end, 20).tolist() + [alert.time for alert in whole.alerts]
    pipeline, alerts, faults = Pipeline(home, start), [], []
    for cut in sorted({tick_floor(moment) - early for moment in moments for early in (0, TICK)} | {end}):
        part = pipeline.advance(inputs, cut)
        assert not part.failures
        alerts, faults, pipeline = alerts + part.alerts, faults + part.faults, pickle.loads(pickle.dumps(pipeline))
    assert {"not_returned", "sensor_fault", "blind", "missed", "inactivity"} <= set(kinds(whole))
    assert (alerts, faults) == (whole.alerts, whole.faults)


def test_a_rule_that_throws_is_reported_and_silences_no_other(monkeypatch):
    monkeypatch.setattr(Blind, "check", lambda *_: 1 / 0)
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "kitchen")
    outcome = Pipeline(cottage.home, cottage.at(0, 7)).advance(Inputs(Events.of(cottage.events)), stopped + 8 * HOUR)
    assert kinds(outcome) == ["inactivity"]
    assert isinstance(outcome.failures["HouseholdRunner"], ZeroDivisionError)


@pytest.mark.parametrize("changes", [{"residents": 1}, {"residents": 2}, {"residents": 2, "pet": True}])
def test_a_simulated_fortnight_raises_nothing(changes):
    simulation = simulate(Scenario(**changes))
    recording = RecordedHome("simulated", simulation.home, simulation.events)
    pipeline = Pipeline(recording.home, recording.start, recognising=False)
    assert alerts_raised(pipeline, recording.events, recording.end) == []
