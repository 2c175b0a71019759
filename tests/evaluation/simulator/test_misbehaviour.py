from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from kettleon.evaluation.simulator import VACUUM, Absence, Collapse, Commute, Fault, Scenario, Vacuum, Visit, simulate
from kettleon.evaluation.simulator.floor_plan import PLANS
from kettleon.evaluation.simulator.scenario import FaultKind
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.errors import InputError

ALONE = Scenario(days=6, residents=1, presence=True)
SOUND = simulate(ALONE)
at = ALONE.time
MINUTES = np.arange(at(0), at(6), MINUTE)


def with_faults(*faults, **more):
    return simulate(replace(ALONE, faults=faults, **more))


def of(simulation, sensor, start=0, end=np.inf):
    events = simulation.events.between(start, end)
    return events[events.sensor == events.names.index(sensor)]


def onsets(simulation, sensor, *between):
    events = of(simulation, sensor, *between)
    return events.time[events.state == 1]


def level(simulation, sensor, times=MINUTES):
    events = of(simulation, sensor)
    return np.append(0, events.state)[np.searchsorted(events.time, times, "right")] == 1


@pytest.mark.parametrize("kind", sorted(set(get_args(FaultKind)) - {"lost", "flapping"}))
def test_a_fault_acts_from_its_day_and_levels_still_alternate(kind):
    faulty = with_faults(Fault(kind, None, 2, days=3))
    assert faulty.labels == SOUND.labels
    assert faulty.events.between(0, at(2)).rows() == SOUND.events.between(0, at(2)).rows()
    assert faulty.events.rows() != SOUND.events.rows()
    assert all((np.diff(of(faulty, key).state, prepend=0) != 0).all() for key in faulty.home.sensors)


def test_a_pulsing_mat_is_mostly_off_under_a_sleeper_and_silent_when_empty():
    pulsing, lain_on = with_faults(Fault("pulsing", None)), level(SOUND, "bed_mum")
    assert level(pulsing, "bed_mum")[lain_on].mean() < 0.05
    assert 4 < len(onsets(pulsing, "bed_mum")) / (lain_on.sum() / 60) < 9
    times = onsets(pulsing, "bed_mum")
    assert (level(SOUND, "bed_mum", times - 1) | level(SOUND, "bed_mum", times + 1)).all()


def test_a_sticky_flush_now_and_then_stays_on_for_hours():
    sticky = with_faults(Fault("sticky", "toilet", rate=0.1))
    lengths = np.diff(of(sticky, "toilet").time)[::2]
    assert np.median(lengths) < 2 * MINUTE < 2 * HOUR < lengths.max()
    assert set(onsets(sticky, "toilet")) <= set(onsets(SOUND, "toilet"))


def test_an_inverted_sensor_says_the_opposite():
    assert (level(with_faults(Fault("inverted", "sofa")), "sofa") != level(SOUND, "sofa")).all()


def test_frozen_sensors_keep_their_last_state_and_then_catch_up():
    frozen = with_faults(Fault("frozen", ("bed_mum", "kitchen_motion"), 2, days=1.5))
    during = (at(2) <= MINUTES) & (at(3.5) > MINUTES)
    assert level(frozen, "bed_mum")[during].all()
    assert not len(of(frozen, "kitchen_motion", at(2), at(3.5)))
    assert (level(frozen, "bed_mum") == level(SOUND, "bed_mum"))[~during].all()


def test_ghosts_keep_time_or_come_in_bursts():
    empty = with_faults(
        Fault("periodic", "hall_motion"), Fault("bursts", "living_motion", rate=0.2), absences=[Absence(0, 9)]
    )
    assert np.median(abs(np.diff(onsets(empty, "hall_motion", at(1))) - HOUR)) < 10
    pauses = np.diff(onsets(empty, "living_motion", at(1)))
    assert np.median(pauses) < 3 * MINUTE < 3 * HOUR < pauses.max()


def test_a_radar_finds_someone_still_in_its_own_room_only():
    radars = with_faults(Fault("radar", None), collapses=[Collapse(4, 3, room="bathroom")])
    assert 3 < len(onsets(radars, "bathroom_motion", at(5))) / 24 < 7
    assert not len(onsets(radars, "living_motion", at(5)))


def test_a_hob_left_on_cycles_on_its_thermostat():
    left_on = with_faults(Fault("stuck", "stove", 4), Fault("cycling", None))
    assert 35 < len(onsets(left_on, "stove", at(5))) / 24 < 45
    assert not level(left_on, "stove")[~level(SOUND, "stove") & (at(4) > MINUTES)].any()


def test_a_phone_reads_away_at_home_and_never_at_home_when_away():
    dozing, true = level(with_faults(Fault("dropouts", None)), "phone_mum"), level(SOUND, "phone_mum")
    assert 0.5 < dozing[true].mean() < 0.9
    assert not dozing[~true].any()


def test_a_twin_says_the_same_a_moment_later():
    doubled = with_faults(Fault("ghosts", "hall_motion"), twins=["hall_motion"])
    lag = of(doubled, "hall_motion_twin").time - of(doubled, "hall_motion").time
    assert 0 < lag.min() < lag.max() < 1
    assert doubled.events.names == tuple(doubled.home.sensors)


def test_a_vacuum_varies_its_start_and_route_and_stays_downstairs():
    cleaned = with_faults(vacuum=Vacuum(hour=11))
    seen = cleaned.events[(cleaned.causes == VACUUM) & (cleaned.events.state == 1)]
    runs = [seen.between(at(day), at(day + 1)) for day in range(6)]
    assert MINUTE < np.ptp([run.time[0] % DAY for run in runs]) < 30 * MINUTE
    assert len({tuple(dict.fromkeys(run.sensor.tolist())) for run in runs}) > 2
    assert {seen.names[sensor] for sensor in seen.sensor} == {"hall_motion", "living_motion", "kitchen_motion"}


@pytest.mark.parametrize(
    ("plan", "kinds"), [("flat", {"door", "appliance"}), ("bungalow", {"motion", "door"})], ids=["flat", "bungalow"]
)
def test_other_plans_have_their_own_rooms_and_sensors(plan, kinds):
    simulation = simulate(Scenario(days=5, plan=plan, pet=True, visits=[Visit(1)], vacuum=Vacuum()))
    assert {sensor.kind for sensor in simulation.home.sensors.values()} == kinds
    assert all(len(of(simulation, key)) for key in simulation.home.sensors)
    rooms = simulation.rooms_at(np.arange(simulation.start, simulation.end))[:, 0]
    assert set(rooms) == {*simulation.home.rooms, "outside"}
    assert not any(PLANS[plan].route(*step) for step in set(pairwise(rooms.tolist())))


def test_the_flats_kitchen_is_reached_through_the_living_room():
    assert PLANS["flat"].route("bedroom", "kitchen") == ["hall", "living"]
    assert PLANS["bungalow"].route("bedroom", "kitchen") == ["hall"]


def test_a_commuter_is_out_on_weekdays_and_lies_in_at_weekends():
    simulation = simulate(Scenario(days=14, commutes=[Commute("dad")]))
    weekdays, weekends = ([day for day in range(14) if (day % 7 >= 5) == weekend] for weekend in (False, True))

    def share(activity, days, hour):
        return np.mean(simulation.activities_at([at(day, hour) for day in days])[:, 1] == activity)

    assert share("away", weekdays, 13) == 1 > 0.5 > share("away", weekends, 13)
    assert share("sleeping", weekends, 7.6) == 1 > 0.2 > share("sleeping", weekdays, 7.6)


@pytest.mark.parametrize(
    "options",
    [{"plan": "castle"}, {"twins": ["hall"]}, {"commutes": [Commute("gran")]}, {"faults": [Fault("stiky", None)]}],
)
def test_what_is_not_there_is_refused(options):
    with pytest.raises(InputError):
        simulate(Scenario(**options))
