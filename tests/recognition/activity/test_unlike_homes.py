"""Simulated homes unlike those that the priors were chosen on, through the whole pipeline."""

from functools import cache

import numpy as np
import pytest

from benchmarks.tracking import evidence_of
from kettleon.evaluation.backtest import Predictions
from kettleon.evaluation.simulator import Commute, Fault, Scenario, simulate
from kettleon.home.clock import DAY, HOUR, TICK
from kettleon.home.runs import runs
from kettleon.recognition.activity.activity_states import StateSpace
from kettleon.recognition.activity.transition_constraints import HOURS, SLOTS, TransitionConstraints
from kettleon.recognition.activity.transitions import TransitionModel
from support.label_free import flat, sample
from support.pipeline import run

DAYS, SCORED = 12, 5
HOMES = {
    "contacts_and_a_microwave": {"plan": "flat"},
    "no_bed_sensor": {"sensors": 8},
    "pulsing_mats": {"faults": [Fault("pulsing", None)]},
    "sticky_mats": {"faults": [Fault("sticky", None, rate=0.1)]},
    "frequent_ghosts": {"sensors": 8, "faults": [Fault("ghosts", ("living_motion", "kitchen_motion"), rate=5)]},
    "couple_with_motion_and_doors": {"residents": 2, "sensors": 8},
}
ALONE = [name for name, home in HOMES.items() if "residents" not in home]


@cache
def lived(name):
    """What was said and what was so, each (days, ticks, residents), and the measures."""
    life = simulate(Scenario(**{"days": DAYS, "residents": 1, "seed": 6} | HOMES[name]))
    outcome, end = run(life.home, life.events, life.end), int(life.end)
    said = Predictions.of(life.home, [outcome], end - SCORED * DAY, end).category
    truth = life.activities_at(np.arange(end - SCORED * DAY, end, TICK))
    return said.reshape(SCORED, DAY // TICK, -1), truth.reshape(SCORED, DAY // TICK, -1), outcome.measures


def hours(doing, activity):
    """(days,): for the average resident, since those who own nothing cannot be told apart."""
    return (doing == activity).sum(axis=1).mean(axis=1) * TICK / HOUR


@pytest.mark.parametrize("name", HOMES)
@pytest.mark.parametrize("activity", ["sleeping", "away"])
def test_the_hours_of_sleep_and_of_time_out_are_about_right(name, activity):
    said, truth, _ = lived(name)
    assert abs(hours(said, activity) - hours(truth, activity)).mean() < 1.5


@pytest.mark.parametrize("name", ALONE)
def test_the_measures_agree_with_what_happened(name):
    _, truth, measures = lived(name)
    out, rest = ([m.value for m in measures if m.name == name][-SCORED:] for name in ("time_out", "sleep_duration"))
    assert abs(out - hours(truth, "away")).mean() < 0.5
    nights = hours(truth[:-1, 20 * HOUR // TICK :], "sleeping") + hours(truth[1:, : 12 * HOUR // TICK], "sleeping")
    assert abs(rest[1:] - nights).mean() < 0.75


def test_meals_are_found_with_only_a_microwave_and_cupboards():
    said, truth = (doing.ravel() == "cooking" for doing in lived("contacts_and_a_microwave")[:2])
    assert np.mean([said[start:end].any() for start, end in zip(*runs(truth, 10), strict=True)]) > 0.7
    assert said.sum() < 1.5 * truth.sum()


def test_a_weekend_runs_from_friday_evening_to_sunday_evening():
    home = flat()
    frame = sample(home, [], 7 * 24)
    weekend = TransitionConstraints(StateSpace(home)).kinds(frame, evidence_of(home, frame)) % SLOTS >= HOURS
    assert [(row[0] + 1) * TICK / HOUR for row in runs(weekend)] == [4 * 24 + 18, 6 * 24 + 18]


def test_a_commuter_is_expected_to_leave_early_only_on_weekdays(monkeypatch):
    learned, changes = [], TransitionModel.changes
    monkeypatch.setattr(TransitionModel, "changes", lambda model: learned.append(changes(model)) or learned[-1])
    life = simulate(Scenario(days=21, residents=1, sensors=8, commutes=[Commute("mum")]))
    run(life.home, life.events, life.end)
    out = ~StateSpace(life.home).at_home[0, :, 0]
    weekday, weekend = (learned[-1][slot, 0][np.ix_(out, ~out)][-1].sum() for slot in (12, HOURS + 12))
    assert weekday < weekend  # of coming home from a long trip at noon
    weekday, weekend = (learned[-1][slot, 0][np.ix_(~out, out)][:, -1].sum() for slot in (8, HOURS + 8))
    assert weekday > 1.3 * weekend
