import re
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from kettleon.adapters.casas import read_logs
from kettleon.adapters.config_file import load_config
from kettleon.adapters.labels_file import read_labels
from kettleon.evaluation.simulator import PET, VISITOR, Absence, Change, Collapse, Fault, Scenario, Visit, simulate
from kettleon.evaluation.simulator.floor_plan import PLANS
from kettleon.home.activities import Category
from kettleon.home.beliefs import NOBODY
from kettleon.home.clock import DAY, HOUR
from kettleon.home.errors import InputError

ROOT = Path(__file__).parents[3]
USUAL = Scenario()
at = USUAL.time


def of(simulation, sensor, start=0, end=np.inf):
    events = simulation.events.between(start, end)
    return events[events.sensor == events.names.index(sensor)]


def causes(simulation, start, end):
    return set(simulation.causes[(simulation.events.time >= start) & (simulation.events.time < end)].tolist())


def hours(simulation, activity, resident, start):
    labels = [x for x in simulation.labels if (x.resident, x.activity) == (resident, activity) and x.start >= start]
    return sum(label.end - label.start for label in labels) / HOUR


def test_a_seed_gives_one_home_and_another_seed_another():
    first, again, other = (simulate(Scenario(days=2, seed=seed)).events.rows() for seed in (1, 1, 2))
    assert first == again != other


def test_the_days_before_a_change_are_as_they_were():
    changed = replace(USUAL, days=9, changes=[Change("movement", 7, -0.5)], faults=[Fault("ghosts", None, 7)])
    before, after = (simulate(scenario).events for scenario in (USUAL, changed))
    assert before.between(0, at(6, 20)).rows() == after.between(0, at(6, 20)).rows()


@pytest.mark.parametrize("residents", range(1, 7))
def test_each_resident_has_a_whole_and_likely_day(residents):
    simulation = simulate(Scenario(days=7, residents=residents, seed=residents, shared_bedrooms=residents != 3))
    for key in simulation.home.residents:
        own = [label for label in simulation.labels if label.resident == key]
        assert (own[0].start, own[-1].end) == (simulation.start, simulation.end)
        assert all(one.end == other.start for one, other in pairwise(own))
        assert {label.activity for label in own} <= set(Category)
        assert 6 < hours(simulation, "sleeping", key, 0) / 7 < 11
        assert 0.3 < hours(simulation, "bathroom", key, 0) / 7 < 1.5
    assert simulation.concurrent


def test_people_walk_through_doors_and_set_off_the_room_they_are_in():
    simulation, next_to = simulate(Scenario(days=2, residents=4)), PLANS["house"].next_to
    for rooms in simulation.rooms_at(np.arange(simulation.start, simulation.end)).T:
        for one, other in set(pairwise(rooms[np.append(True, rooms[1:] != rooms[:-1])].tolist())):
            assert (
                next_to(one) == other
                or next_to(other) == one
                or {one, other} in ({"hall", "landing"}, {"living", "kitchen"})
            )
    caused = (simulation.events.state == 1) & (simulation.causes >= 0)
    events = simulation.events[caused]
    actual = simulation.rooms_at(events.time)[np.arange(len(events)), simulation.causes[caused]]
    sensed = np.array([sensor.room for sensor in simulation.home.sensors.values()])[events.sensor]
    assert 0.8 < np.mean(actual == sensed) < 1


def test_sound_sensors_alternate_and_pulse_sensors_only_say_on():
    simulation = simulate(Scenario(days=3, sensors=100, presence=True))
    assert len(simulation.home.sensors) == 102
    assert all((np.diff(of(simulation, key).state, prepend=0) != 0).all() for key in simulation.home.sensors)
    assert simulate(Scenario(days=1, sensors=7, pulse=True)).events.state.all()


def test_a_holiday_is_silent_and_one_absence_is_not():
    simulation = simulate(replace(USUAL, pet=True, presence=True, absences=[Absence(2, 3), Absence(8, 4, "dad")]))
    assert causes(simulation, at(2, 12), at(5, 15)) <= {NOBODY}
    assert causes(simulation, at(8, 12), at(12, 15)) - {NOBODY} == {0, PET}
    assert simulation.activities_at([at(3), at(9, 3)]).tolist() == [["away", "away"], ["sleeping", "away"]]


def test_a_cleaner_comes_each_week():
    simulation = simulate(replace(USUAL, visits=[Visit(1, every_days=7, cleaning=True)]))
    assert [arrival for arrival, _ in simulation.visits] == [at(1, 10), at(8, 10)]
    assert VISITOR in causes(simulation, at(8, 10), at(8, 12)) - causes(simulation, at(1, 13), at(8, 10))


def test_after_a_collapse_one_resident_is_still_and_the_other_goes_on():
    simulation = simulate(Scenario(days=4, collapses=[Collapse(2, 3, "mum", "bathroom", hours=20)]))
    (collapse,) = simulation.collapses
    assert collapse.start == pytest.approx(at(2, 3), abs=60)
    assert simulation.rooms_at([at(2, 12)])[0, 0] == "bathroom"
    assert causes(simulation, collapse.start + 120, collapse.end) - {NOBODY} == {1}
    assert 0 in causes(simulation, collapse.end, simulation.end)


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [("dead", 0, 0), ("stuck", 0, 0), ("lost", 0.7, 0.9), ("ghosts", 1.1, 2), ("flapping", 99, 999)],
)
def test_a_fault_changes_what_its_sensor_says_while_it_lasts(kind, low, high):
    sound, faulty = (simulate(Scenario(days=4, faults=f)) for f in ([], [Fault(kind, "kitchen_motion", 1, days=2)]))
    during, after = ("kitchen_motion", at(1) + 1, at(3) - 1), ("kitchen_motion", at(3, 1))
    assert low <= len(of(faulty, *during)) / len(of(sound, *during)) <= high
    assert of(faulty, *after).rows() == of(sound, *after).rows()


@pytest.mark.parametrize(
    ("change", "activity", "low", "high"),
    [
        (Change("kitchen_use", 4, -0.7, "mum"), "eating", 0, 0.6),
        (Change("wake_time", 4, 2, "mum"), "sleeping", 1.12, 1.35),
        (Change("wake_time", 4, 2, "mum", over_days=20), "sleeping", 1.01, 1.12),
        (Change("time_out", 4, -1, "mum"), "away", 0, 0),
        (Change("night_bathroom", 4, 4, "mum"), "bathroom", 1.1, 1.8),
        (Change("missed_medication", 4, 1, "mum"), "medication", 0, 0),
    ],
)
def test_a_change_of_habit_shows_in_that_resident_alone(change, activity, low, high):
    usual, changed = simulate(USUAL), simulate(replace(USUAL, changes=[change]))
    mum, dad = (hours(changed, activity, key, at(4)) / hours(usual, activity, key, at(4)) for key in USUAL.keys)
    assert low <= mum <= high
    assert dad == pytest.approx(1, abs=0.1)


def test_a_new_activity_appears_on_its_day():
    labels = simulate(replace(USUAL, changes=[Change("hobby", 10, 1, "dad")])).labels
    assert at(10) < min(label.start for label in labels if label.activity == "hobby") < at(12)


@pytest.mark.parametrize("timezone", ["UTC", "Europe/London"])
def test_the_files_read_back_exactly_even_as_the_clocks_change(tmp_path, timezone):
    simulation = simulate(Scenario(days=3, start=date(2024, 10, 26), timezone=timezone, pet=True))
    simulation.write(tmp_path)
    home = load_config(tmp_path / "home.yaml").home
    assert home == simulation.home
    assert home.simulated
    assert simulation.end - simulation.start == 3 * DAY + HOUR * (timezone != "UTC")
    assert read_logs([tmp_path / "events.txt"], home.zone, strict=True).events.rows() == simulation.events.rows()
    assert read_labels(tmp_path / "labels.csv", home) == simulation.labels


@pytest.mark.parametrize(
    "options", [{"residents": 7}, {"absences": [Absence(1, 1, "gran")]}, {"faults": [Fault("dead", "kitchen", 1)]}]
)
def test_a_scenario_that_names_what_is_not_there_is_refused(options):
    with pytest.raises(InputError):
        simulate(Scenario(**options))


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/simulator.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert load_config(tmp_path / "home/home.yaml").pets == ("cat",)
