from itertools import product

import numpy as np
import pytest

from kettleon.evaluation.benchmarks.tracking import nearest_track, true_causes
from kettleon.home.clock import TICK
from kettleon.recognition.tracking import particles
from kettleon.recognition.tracking.pair import track_pair
from kettleon.recognition.tracking.paths import AT_REST, Paths, stays
from kettleon.recognition.tracking.sightings import Sightings, pick
from support.label_free import blips, flat, held, lived, sample


def puzzle(people, count):
    home, random = flat(), np.random.default_rng(people)
    time, sensor = random.exponential(40, count).cumsum(), random.integers(0, 5, count)
    sightings = Sightings(time, sensor, random.uniform(0.1, 1, (count, people)), np.append(1, random.random(count - 1)))
    return Paths(home), sightings, np.eye(len(home.sensors))[:people]


def by_enumeration(paths, sightings, start):
    """Weighs every way of sharing out the sightings."""
    time, sensor, odds, crowding = sightings
    pace, hazard, who = paths.pace, paths.hazard, np.zeros_like(odds)
    for causes in product(range(len(start)), repeat=len(time)):
        last, weight = [(chances.argmax(), time[0], AT_REST) for chances in start], 1
        for step, person in enumerate(causes):
            at, since, paces = last[person]
            weight *= (paces * stays(time[step] - since)) @ hazard[sensor[step], at] * odds[step, person]
            weight *= crowding[step] if person != causes[step - 1] else 1
            last[person] = sensor[step], time[step], pace[sensor[step]]
        who[np.arange(len(time)), causes] += weight * np.prod([p @ stays(time[-1] - since) for _, since, p in last])
    return who / who.sum(axis=1, keepdims=True)


def test_two_are_tracked_exactly():
    np.testing.assert_allclose(track_pair(*puzzle(2, 9)), by_enumeration(*puzzle(2, 9)), atol=1e-6)


@pytest.mark.parametrize(("count", "within"), [(100, 0.06), (20, 0.1)])
def test_particles_come_close_to_the_exact_answer_for_three(count, within, monkeypatch):
    monkeypatch.setattr(particles, "PARTICLES", count)
    np.testing.assert_allclose(particles.track_many(*puzzle(3, 7)), by_enumeration(*puzzle(3, 7)), atol=within)


def test_adjacency_is_learned_from_where_people_go():
    home = flat()
    bedroom, bathroom, kitchen, hall = map(list(home.sensors).index, ("bedroom", "bathroom", "kitchen", "hall"))
    paths, route = Paths(home), np.tile([bedroom, bathroom, bedroom, hall, kitchen, hall], 50)
    assert paths.adjacency[bedroom, bathroom] == paths.adjacency[bedroom, kitchen]
    paths.learn(5.0 * np.arange(len(route)), route)
    assert paths.adjacency[bedroom, bathroom] > 50 * paths.adjacency[bedroom, kitchen]


def test_flicker_and_bursts_make_few_sightings():
    home = flat()
    edges = sample(home, blips("bed_mum", 1, 2, every=12) + held("fridge", 3, 3.1), 4).edges
    seen = edges[pick(home, edges)]
    assert [list(home.sensors)[sensor] for sensor in seen.sensor] == ["bed_mum"] * 2 + ["fridge"] * 2


@pytest.mark.parametrize(("residents", "least"), [(2, 0.9), pytest.param(3, 0.8, marks=pytest.mark.slow)])
def test_rooms_and_names_beat_the_nearest_track(residents, least):
    life, frame, past = lived(days=4, residents=residents, shared_bedrooms=False, seed=3)
    rooms, causes = nearest_track(life.home, frame)
    true_rooms, truth = life.rooms_at(frame.ends - TICK), true_causes(life, frame.edges)
    ours = np.mean(np.array([*life.home.rooms, "outside"])[past.rooms] == true_rooms)
    assert ours > max(least, np.mean(rooms == true_rooms))
    assert np.mean((past.causes != truth) & (past.causes >= 0)) < np.mean(causes != truth) / 3
