import numpy as np
import pytest

from kettleon.evaluation.simulator import Absence, Fault, Scenario, simulate
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Events
from kettleon.sensors.monitor import Monitor
from kettleon.sensors.sampler import Sampler


def judged(scenario, keep=lambda event: True):
    simulation = simulate(scenario)
    events = Events.of(filter(keep, simulation.events.rows()))
    frame = Sampler(simulation.home).sample(events, (), int(simulation.start), int(simulation.end))
    frame, faults = Monitor(simulation.home).judge(frame)
    return dict(zip(simulation.home.sensors, frame.trusted.T, strict=True)), frame.ends, faults


def test_sound_sensors_are_nearly_always_trusted_and_never_called_faulty():
    trusted, _, faults = judged(Scenario(days=21))
    assert np.mean(list(trusted.values())) > 0.99
    assert faults == []


@pytest.mark.parametrize(
    ("kind", "sensor", "verdict", "doubted_within", "sure_after"),
    [
        ("stuck", "kitchen_motion", "stuck", 65 * MINUTE, 23 * HOUR),
        ("stuck", "sofa", "stuck", 7 * HOUR, 23 * HOUR),
        ("flapping", "hall_motion", "flapping", 5 * MINUTE, 25 * MINUTE),
        ("dead", "kitchen_motion", "silent", DAY, DAY),
        ("dead", "bed_dad", "silent", 2 * DAY, DAY),
    ],
)
def test_a_failed_sensor_loses_trust_early_is_reported_later_and_recovers(
    kind, sensor, verdict, doubted_within, sure_after
):
    scenario = Scenario(days=19, faults=[Fault(kind, sensor, 10.25, 6 if kind == "dead" else 2)])
    trusted, ends, faults = judged(scenario)
    began = scenario.time(10.25)
    assert not trusted[sensor][(ends > began + doubted_within) & (ends < began + 2 * DAY)].any()
    assert trusted[sensor][-1]
    assert [(change.sensor, change.fault) for change in faults] == [(sensor, verdict), (sensor, None)]
    assert faults[0].time > began + sure_after
    assert faults[0].since == pytest.approx(began, abs=12 * HOUR)


def test_a_sensor_that_never_worked_is_reported():
    _, _, faults = judged(Scenario(days=25, faults=[Fault("dead", "study_motion", 0)]))
    assert [(change.sensor, change.fault) for change in faults] == [("study_motion", "silent")]


def test_the_sensors_of_someone_in_hospital_are_not_faulty():
    trusted, _, faults = judged(Scenario(days=21, absences=[Absence(10, 9, "dad")]))
    assert faults == []
    assert trusted["bed_dad"].mean() > 0.95


def test_a_room_that_nobody_enters_is_not_faulty():
    scenario = Scenario(days=16, residents=1)
    kitchen = {key for key, sensor in simulate(scenario).home.sensors.items() if sensor.room == "kitchen"}
    trusted, _, faults = judged(scenario, lambda event: event.sensor not in kitchen or event.time < scenario.time(10))
    assert faults == []
    assert trusted["kitchen_motion"].mean() > 0.95


def test_a_home_with_no_sensors_has_no_faults():
    frame = Sampler(Home()).sample(Events.of([]), (), 0, DAY)
    assert Monitor(Home()).judge(frame)[1] == []
