"""Runs simulated homes past the habits detector."""

from kettleon.evaluation.alerting.habit_watcher import HabitWatcher
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.alerts import Alert, Measure, Resolution
from kettleon.home.clock import DAY, tick_floor


class Watched:
    """Quick by default: with no recognition, so with no names but those of beds and pillboxes."""

    def __init__(self, answers=(), recognise=False, budgets=(), **scenario):
        self.scenario = Scenario(**{"residents": 1, **scenario})
        self.simulation = simulation = simulate(self.scenario)
        watcher = HabitWatcher(simulation.home, tick_floor(simulation.start), budgets, recognise)
        self.findings = watcher.advance(simulation.events, tick_floor(simulation.end), answers)[0]
        self.alerts = [finding for finding in self.findings if isinstance(finding, Alert)]
        self.resolutions = [finding for finding in self.findings if isinstance(finding, Resolution)]
        self.changes = [(alert.resident, alert.measure, alert.direction) for alert in self.alerts]

    def day_of(self, finding):
        return (finding.time - self.simulation.start) / DAY

    def measures(self, name, resident="mum"):
        return [m for m in self.findings if isinstance(m, Measure) and (m.name, m.resident) == (name, resident)]
