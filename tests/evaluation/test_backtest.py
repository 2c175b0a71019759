from copy import deepcopy

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.backtest import Predictions, advance, alerts_raised, backtest
from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.clock import DAY, HOUR
from kettleon.rules.detector import Detector


def test_minutes_that_were_not_run_are_unknown():
    life = simulate(Scenario(days=1, residents=1))
    start = int(life.start)
    outcomes = backtest(life.home, life.events, start, start + 15 * HOUR)
    said = Predictions.of(life.home, outcomes, start, start + DAY)
    for minutes in (said.live, said.activity):
        assert (minutes[2 * 60 : 4 * 60] == "sleeping").mean() > 0.8
        assert (minutes[12 * 60 : 15 * 60] != "unknown").any()  # after the last review
        assert (minutes[15 * 60 + 1 :] == "unknown").all()


def test_a_part_that_fails_is_not_scored_as_silence():
    class Broken(Detector):
        def watch(self, observation):
            raise ZeroDivisionError

    life = simulate(Scenario(days=1, residents=1))
    with pytest.raises(ZeroDivisionError):
        advance(Pipeline(life.home, int(life.start), False, lambda _: [Broken()]), Inputs(life.events), int(life.end))


def test_a_copy_of_the_pipeline_carries_on_with_other_events():
    calm = simulate(Scenario(days=3, residents=1))
    stricken = simulate(Scenario(days=3, residents=1, collapses=[Collapse(2, 9, room="bathroom")]))
    pipeline = Pipeline(calm.home, int(calm.start), recognising=False)
    alerts_raised(pipeline, calm.events, int(calm.start + 2 * DAY))
    assert "urgent" in [alert.severity for alert in alerts_raised(deepcopy(pipeline), stricken.events, int(calm.end))]
    assert "urgent" not in [alert.severity for alert in alerts_raised(pipeline, calm.events, int(calm.end))]
