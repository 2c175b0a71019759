"""Simulated homes whose sensors misbehave from the start: two ordinary weeks, and then a collapse."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from kettleon.evaluation.backtest import Predictions
from kettleon.evaluation.simulator import Collapse, Commute, Fault, Scenario, Vacuum, simulate
from kettleon.home.clock import HOUR, TICK
from support.pipeline import raised, run

ALONE = Scenario(days=15, residents=1, seed=3, collapses=[Collapse(14, 9, room="living")])
at = ALONE.time
HOMES = {
    "sound": {},
    "flat": {"plan": "flat"},
    "couple_in_a_bungalow": {"plan": "bungalow", "residents": 2},
    "commuter": {"commutes": [Commute("mum")]},
    "pulsing_mats": {"faults": [Fault("pulsing", None)]},
    "sticky_mats_and_taps": {"faults": [Fault("sticky", None, rate=0.1)]},
    "inverted_bed": {"faults": [Fault("inverted", "bed_mum")]},
    "inverted_doors": {"faults": [Fault("inverted", ("front_door", "fridge_door"))]},
    "steady_ghosts": {"faults": [Fault("ghosts", ("living_motion", "hall_motion", "bedroom_motion"), rate=1)]},
    "hourly_ghosts": {"faults": [Fault("periodic", ("living_motion", "kitchen_motion"))]},
    "ghosts_in_bursts": {"faults": [Fault("bursts", ("living_motion", "study_motion"), rate=0.2)]},
    "ghost_with_a_twin": {"faults": [Fault("ghosts", "hall_motion", rate=1)], "twins": ["hall_motion"]},
    "radar": {"faults": [Fault("radar", "living_motion")]},
    "vacuum": {"vacuum": Vacuum(hour=11)},
    "vacuum_with_its_entity": {"vacuum": Vacuum(hour=11, entity=True)},
    "hob_left_cycling": {"faults": [Fault("stuck", "stove", 14 + 8.9 / 24), Fault("cycling", "stove")]},
    "dozing_phone": {"presence": True, "faults": [Fault("dropouts", None), Fault("dead", "phone_mum", 14 + 9.1 / 24)]},
}
each_home = pytest.mark.parametrize("name", HOMES)


class Result(NamedTuple):
    false_alarms: list[str]
    hours_to_tell: float
    called_off: bool
    error: dict[str, float]  # in hours a day of each activity, over the second week


@cache
def lived(name):
    simulation = simulate(replace(ALONE, **HOMES[name]))
    outcome = run(simulation.home, simulation.events, simulation.end)
    fell = max(collapse.start for collapse in simulation.collapses)
    urgent = [alert for alert in raised(outcome) if alert.severity == "urgent"]
    told = next((alert for alert in urgent if alert.time >= fell), None)
    week = int(at(7)), int(at(14))
    said = Predictions.of(simulation.home, [outcome], *week).category
    truth = simulation.activities_at(np.arange(*week, TICK))

    def daily_error(activity):
        surplus = (said == activity).astype(int) - (truth == activity)
        return float(abs(surplus.reshape(7, -1, said.shape[1]).sum(axis=1)).mean() * TICK / HOUR)

    last_word = {change.topic: change for change in outcome.alerts}
    return Result(
        false_alarms=[alert.kind for alert in urgent if alert.time < fell],
        hours_to_tell=(told.time - fell) / HOUR if told else np.inf,
        called_off=bool(told) and last_word[told.topic] != told,
        error={activity: daily_error(activity) for activity in ("sleeping", "away")},
    )


@each_home
def test_a_collapse_is_told_the_same_day(name):
    assert lived(name).hours_to_tell <= 9


# With no entity of its own, a robot that varies its route passes for someone walking about.
@pytest.mark.parametrize("name", [name for name in HOMES if name != "vacuum"])
def test_the_alert_is_not_called_off_while_nobody_moves(name):
    assert not lived(name).called_off


@each_home
def test_two_ordinary_weeks_raise_one_false_alarm_at_most(name):
    assert len(lived(name).false_alarms) <= 1


@each_home
@pytest.mark.parametrize("activity", ["sleeping", "away"])
def test_sleep_and_time_out_stay_right(name, activity):
    assert lived(name).error[activity] <= 1.5


def test_sensors_that_freeze_together_are_a_fault_and_not_an_emergency_each_day():
    keys = tuple(key for key in simulate(replace(ALONE, days=1)).home.sensors if key != "living_motion")
    simulation = simulate(replace(ALONE, days=19, collapses=(), faults=[Fault("frozen", keys, 14.1)]))
    since = [alert for alert in raised(run(simulation.home, simulation.events, simulation.end)) if alert.time > at(14)]
    assert any(alert.kind in ("sensor_fault", "blind") and alert.time < at(16.1) for alert in since)
    assert sum(alert.severity == "urgent" for alert in since) <= 1
