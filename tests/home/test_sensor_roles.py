from itertools import compress

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.roles import SensorRoles
from kettleon.rules.drift.measure_tests import MeasureTests
from support.pipeline import run


@pytest.mark.parametrize("without", [(), ("bed_mum",), ("bed_mum", "bed_dad")])
@pytest.mark.parametrize(
    "scenario", [{"residents": 1, "presence": True}, {}, {"shared_bedrooms": False, "presence": True}]
)
def test_the_sensors_said_to_be_behind_a_measure_are_those_that_it_was_taken_from(monkeypatch, scenario, without):
    readings, track = [], MeasureTests.series_of
    monkeypatch.setattr(
        MeasureTests, "series_of", lambda drift, reading: readings.append(reading) or track(drift, reading)
    )
    simulation = simulate(Scenario(days=2, **scenario))
    sensors = {key: sensor for key, sensor in simulation.home.sensors.items() if key not in without}
    home = simulation.home.model_copy(update={"sensors": sensors})
    run(home, simulation.events, simulation.end)
    assert len(readings) > 10
    for reading in readings:
        assert SensorRoles(home).behind(reading.name, reading.resident) == set(compress(sensors, reading.sensors))
