"""Runs simulated homes through the pipeline, with no rule but drift."""

from benchmarks.drift import drift_pipeline
from kettleon.daemon.pipeline import Inputs
from kettleon.evaluation.backtest import advance
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.alerts import Alert, Resolution
from kettleon.home.clock import DAY, tick_floor


class Watched:
    def __init__(self, answers=(), budget=None, **scenario):
        self.scenario = Scenario(**{"residents": 1, **scenario})
        self.simulation = simulation = simulate(self.scenario)
        pipeline = drift_pipeline(simulation.home, tick_floor(simulation.start), budget)
        self.outcome = advance(pipeline, Inputs(simulation.events, answers=answers), tick_floor(simulation.end))
        self.alerts = [finding for finding in self.outcome.alerts if isinstance(finding, Alert)]
        self.resolutions = [finding for finding in self.outcome.alerts if isinstance(finding, Resolution)]
        self.changes = [(alert.resident, alert.measure, alert.direction) for alert in self.alerts]

    def day_of(self, finding):
        return (finding.time - self.simulation.start) / DAY

    def measures(self, name, resident="mum"):
        return [m for m in self.outcome.measures if (m.name, m.resident) == (name, resident)]
