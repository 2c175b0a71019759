"""Which baselines outlive which edits of the config. The homes are simulated."""

from functools import cache

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import DAY, tick_floor
from kettleon.home.config import Home
from kettleon.rules.drift import DriftDetector
from kettleon.rules.learned import Learned

OWN = {"bed_time", "wake_time", "sleep_duration", "night_bathroom", "night_up", "medication_time"}


@cache
def first_week(**scenario):
    simulation = simulate(Scenario(days=7, **scenario))
    start = tick_floor(simulation.start)
    (learned,) = Pipeline(simulation.home, start).advance(Inputs(simulation.events), start + 7 * DAY).learned.values()
    return simulation.home, Learned.decode(1, learned.encode()).habits


def recalled(home, memory, **edits):
    habits = DriftDetector(Home(**home.model_dump() | edits))
    habits.recall(memory, 0)
    return habits.remember()


def tracks(memory):
    return {(track.measure, track.resident) for track in memory.tracks}


def with_owners(section, **owners):
    return {key: one.model_dump() | {"owner": owners.get(one.owner, one.owner)} for key, one in section.items()}


@pytest.mark.parametrize(
    "scenario", [{}, {"residents": 1}, {"pulse": True, "pet": True}, {"presence": True, "shared_bedrooms": False}]
)
def test_in_an_unchanged_home_all_comes_back_as_it_was(scenario):
    home, memory = first_week(**scenario)
    assert memory.tracks
    assert recalled(home, memory) == memory


def test_when_someone_moves_in_only_what_rests_on_a_residents_own_sensors_is_kept():
    home, memory = first_week(residents=1)
    assert tracks(recalled(home, memory, residents={"mum": {}, "dad": {}})) == {(name, "mum") for name in OWN}


def test_and_so_it_is_when_someone_moves_out():
    home, memory = first_week()
    sensors = {key: sensor for key, sensor in home.sensors.items() if home.owner(sensor) != "dad"}
    after = recalled(home, memory, residents={"mum": {}}, sensors=sensors, rooms=with_owners(home.rooms, dad=None))
    assert tracks(after) == {(name, "mum") for name in OWN}


def test_nobody_inherits_anothers_nights_when_the_owners_of_the_beds_are_swapped():
    home, memory = first_week()
    after = recalled(home, memory, sensors=with_owners(home.sensors, mum="dad", dad="mum"))
    assert tracks(memory) - tracks(after) == {(name, resident) for name in OWN for resident in home.residents}


def test_another_time_zone_costs_only_what_is_read_off_the_clock():
    home, memory = first_week()
    lost = tracks(memory) - tracks(recalled(home, memory, timezone="Asia/Tokyo"))
    assert {name for name, _ in lost} == {"bed_time", "wake_time", "medication_time", "routine"}


def test_a_busy_new_kitchen_sensor_starts_that_measure_afresh_and_leaves_the_nights_alone():
    simulation = simulate(Scenario(days=16, residents=1))
    home, start = simulation.home, tick_floor(simulation.start)
    before = Home(**home.model_dump() | {"sensors": {k: s for k, s in home.sensors.items() if k != "kitchen_motion"}})
    monday, inputs = start + 14 * DAY, Inputs(simulation.events)
    pipeline = Pipeline(home, monday)
    pipeline.recall(Pipeline(before, start).advance(inputs, monday).learned[monday])
    latest = {measure.name: measure for measure in pipeline.advance(inputs, monday + 2 * DAY).measures}
    assert latest["kitchen_use"].usual_high is None
    assert latest["wake_time"].usual_high is not None
