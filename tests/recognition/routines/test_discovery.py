import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Home, Room, Sensor
from kettleon.home.events import Event, Events, State
from kettleon.recognition.routines.clustering import HourlyMixture, SelfOrganisingMap, k_means
from kettleon.recognition.routines.discovery import METHODS, discover, frequent_set
from kettleon.recognition.routines.topics import strongest_topics
from kettleon.sensors.sampler import Sampler
from support.pipeline import replay_into

HOME = Home(
    rooms={"kitchen": Room(kind="kitchen"), "living": Room(kind="living")},
    sensors={
        "stove": Sensor(kind="appliance", room="kitchen"),
        "tap": Sensor(kind="appliance", room="kitchen"),
        "cupboard": Sensor(kind="door", room="kitchen"),
        "sofa": Sensor(kind="pressure", room="living"),
        "movement": Sensor(kind="motion", room="living"),
    },
)
DAILY = [("stove", 18, 18.5), ("tap", 18, 18.5), ("tap", 7, 7.25), ("sofa", 18, 21), ("movement", 19, 19.25)]


def week(*more):
    uses = [(sensor, day * 24 + start, day * 24 + end) for day in range(7) for sensor, start, end in DAILY]
    events = Events.of(
        Event(hour * HOUR, sensor, state)
        for sensor, start, end in (*uses, *more)
        for hour, state in ((start, State.ON), (end, State.OFF))
    )
    return Sampler(HOME).sample(events, (), 0, 7 * DAY)


def found(frame, method="map"):
    return {routine.sensors: routine for routine in discover(HOME, frame, METHODS[method]).routines}


@pytest.mark.parametrize("method", METHODS)
def test_daily_routines_are_found_whole_even_when_two_run_at_once(method):
    routines = found(week(), method)
    assert list(routines) == [("sofa",), ("stove", "tap"), ("tap",)]
    assert routines["sofa",].occurrences == tuple((day * DAY + 18 * HOUR, day * DAY + 21 * HOUR) for day in range(7))
    assert routines["tap",].by_hour[7] == 1


def test_a_door_left_open_once_is_no_routine():
    assert ("cupboard",) not in found(week(("cupboard", 10, 130)))


def test_a_sensor_that_is_not_trusted_is_left_out():
    frame = week()
    assert ("sofa",) not in found(replace(frame, trusted=frame.trusted & [key != "sofa" for key in HOME.sensors]))


def test_a_silent_home_has_no_routines():
    assert discover(HOME, Sampler(HOME).sample(Events.of([]), (), 0, DAY)) == ([], [])


def test_every_routine_has_a_place_on_the_map():
    assert {unit.routine for unit in discover(HOME, week()).units} == {0, 1, 2, None}


def test_a_frequent_set_is_frequent_as_a_whole():
    used = np.array([[1, 1, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1], [1, 0, 1]], bool)
    assert frequent_set(used) == (0, 1)


def test_k_means_gives_weighted_means_and_no_spare_centres():
    points, weights = np.array([[0.0], [1.0], [10.0]]), np.array([3.0, 1.0, 1.0])
    assert sorted(k_means(points, weights, 2, np.random.default_rng(0)).ravel()) == [0.25, 10]
    assert len(k_means(points, weights, 9, np.random.default_rng(0))) == 3


def test_the_u_matrix_has_a_ridge_between_two_clusters():
    random = np.random.default_rng(0)
    points = np.concatenate([random.normal(centre, 0.3, (200, 2)) for centre in (0, 10)])
    som = SelfOrganisingMap.fit(points, np.ones(400), random)
    assert som.u_matrix().max() > 5 * np.median(som.u_matrix()[som.best_units(points)])
    groups = som.cluster_units(points, np.ones(400), 2, random)[som.best_units(points)]
    assert (groups == np.repeat([groups[0], 1 - groups[0]], 200)).all()


def test_the_mixture_recovers_its_components_and_lets_the_hour_settle_a_doubt():
    random = np.random.default_rng(0)
    truth, evening = np.array([[0.9, 0.9, 0.1, 0.1], [0.1, 0.1, 0.9, 0.9]]), np.arange(2000) % 2
    points = (random.uniform(size=(2000, 4)) < truth[evening]).astype(float)
    mixture = HourlyMixture.fit(points, 8 + 12 * evening, np.ones(2000), 2, random)
    order = mixture.responsibilities(np.ones((2, 4)), np.array([8, 20])).argmax(axis=1)
    np.testing.assert_allclose(mixture.chances[order], truth, atol=0.04)


def test_topics_gather_the_sets_that_share_their_sensors():
    random = np.random.default_rng(0)
    second = np.arange(600) % 2
    points = (random.uniform(size=(600, 8)) < 0.7 * np.eye(2).repeat(4, axis=1)[second]).astype(float)
    points, second = points[points.any(axis=1)], second[points.any(axis=1)]
    topics = strongest_topics(points, np.ones(len(points)), 2, random)
    assert ((topics == topics[0]) == (second == second[0])).all()


def test_the_command_finds_topics_and_only_they_load_scikit_learn(tmp_path):
    life = simulate(Scenario(days=3, residents=1))
    database = replay_into(tmp_path / "home.db", life.home, life.events)
    script = f"""
import sys
from kettleon.cli.main import build_app
for method in ("map", "topics"):
    build_app()(["routines", "--method", method, "--db", {str(database)!r}], standalone_mode=False)
    print("loaded:", "sklearn" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "bed" in output.partition("loaded: False")[2].partition("loaded: True")[0]
    assert output.endswith("loaded: True\n")
