import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.tracking import evidence_of, frame_of, recall_all
from kettleon.evaluation.simulator import Change, Fault, Scenario, simulate
from kettleon.home.beliefs import NOBODY
from kettleon.home.clock import DAY, HOUR, TICK
from kettleon.home.config import Home
from kettleon.home.events import Gap
from kettleon.recognition.activity import LabelFree
from support.label_free import MONDAY, at, between, blips, flat, held, lived, names, recalled, sample


def accuracy(life, frame, past, since_day=1):
    return np.mean((names(past.categories) == life.activities_at(frame.ends - TICK))[since_day * DAY // TICK :])


@pytest.mark.parametrize(
    ("scenario", "least"),
    [
        ({"residents": 1}, 0.88),
        ({"residents": 2}, 0.8),
        ({"residents": 2, "pulse": True}, 0.7),
        ({"residents": 1, "pulse": True, "sensors": 7}, 0.75),
        ({"residents": 3}, 0.72),
        pytest.param({"residents": 6}, 0.65, marks=pytest.mark.slow),
    ],
)
def test_simulated_days_are_recognised(scenario, least):
    assert accuracy(*lived(days=3, seed=7, **scenario)) > least


@pytest.mark.parametrize("residents", [1, 2, 3])
def test_batches_restarts_and_recalling_change_nothing(residents):
    life = simulate(Scenario(days=1, residents=residents))
    frame, noon = frame_of(life), int(life.start) + 12 * HOUR
    evidence = evidence_of(life.home, frame)

    def run(cuts, restart):
        model, live = LabelFree(life.home), []
        for start, end in pairwise(sorted({frame.start, noon, frame.end, *cuts})):
            rows = slice((start - frame.start) // TICK, (end - frame.start) // TICK)
            live.append(model.advance(frame.between(start, end), evidence.at(rows)))
            if end == noon:
                model.review(frame.start)
            if restart and end == cuts[0]:
                model.recall(frame.start)
            if restart:
                model = pickle.loads(pickle.dumps(model))
        return np.concatenate(live), model.review(noon - 3 * HOUR)

    cuts = (frame.start + TICK * np.random.default_rng(0).integers(1, len(frame), 12)).tolist()
    (live, past), (cut_live, cut_past) = run([], False), run([*cuts, cuts[0] + TICK], True)
    np.testing.assert_array_equal(live, cut_live)
    np.testing.assert_array_equal(past.categories, cut_past.categories)
    np.testing.assert_array_equal(past.causes, cut_past.causes)


@pytest.mark.parametrize("residents", [0, 1, 2, 6])
@pytest.mark.parametrize("sensors", [{}, {"hall": {"kind": "motion"}, "door": {"kind": "door"}}])
def test_a_home_with_nothing_described_gets_finite_answers(residents, sensors):
    home = Home(residents={f"r{n}": {} for n in range(residents)}, sensors=sensors)
    past = recalled(home, blips("hall", 8, 9), 13)
    assert past.categories.shape[:2] == past.rooms.shape == (13 * 60, residents)
    np.testing.assert_allclose(past.categories.sum(axis=2), 1, atol=1e-3)
    assert "away" not in names(past.categories)


def test_residents_who_own_nothing_are_never_named():
    life = simulate(Scenario(days=3, sensors=7))
    past = recall_all(LabelFree(life.home), frame_of(life), life.home)
    assert (past.causes == NOBODY).all()
    np.testing.assert_array_equal(past.categories[:, 0], past.categories[:, 1])


def test_blind_time_is_unknown():
    home = flat()
    frame = sample(home, held("bed_mum", 0, 7) + held("bed_dad", 0, 7), 6, [Gap(at(2), at(3), "down")])
    model = LabelFree(home)
    for doing in names(model.advance(frame, evidence_of(home, frame))), names(model.recall(MONDAY).categories):
        assert (doing[between(2, 3)] == "unknown").all()
        assert (doing[between(3.1, 6)] == "sleeping").all()


def test_what_an_untrusted_sensor_says_makes_no_difference():
    def answers(kind):
        life = simulate(Scenario(days=1, faults=[Fault(kind, "kitchen_motion", 0)]))
        frame, model = frame_of(life), LabelFree(life.home)
        frame = replace(frame, trusted=frame.trusted & (np.array(list(life.home.sensors)) != "kitchen_motion"))
        return model.advance(frame, evidence_of(life.home, frame)), model.recall(frame.start).categories

    np.testing.assert_array_equal(answers("dead"), answers("flapping"))


def test_state_stays_bounded_and_meanings_hold_for_weeks():
    life = simulate(Scenario(days=30, residents=1, sensors=7, pulse=True))
    frame, model = frame_of(life), LabelFree(life.home)
    recall_all(model, frame.between(frame.start, frame.start + 3 * DAY), life.home)
    early = len(pickle.dumps(model))
    model = LabelFree(life.home)
    assert accuracy(life, frame, recall_all(model, frame, life.home), since_day=23) > 0.78
    assert len(pickle.dumps(model)) < 1.2 * early


def test_adapting_to_late_hours_beats_the_usual_habits():
    changes = [Change("wake_time", 0, 3), Change("bed_time", 0, 3)]
    life = simulate(Scenario(days=12, residents=1, sensors=7, pulse=True, changes=changes))
    frame, adapting = frame_of(life), LabelFree(life.home)
    last_days = frame.between(frame.end - 4 * DAY, frame.end)
    recall_all(adapting, frame.between(frame.start, last_days.start), life.home)
    asleep = life.activities_at(last_days.ends) == "sleeping"
    evidence = evidence_of(life.home, last_days)
    said = (names(model.advance(last_days, evidence)) == "sleeping" for model in (adapting, LabelFree(life.home)))
    adapted, unadapted = (np.mean(guess != asleep) for guess in said)
    assert adapted < 0.85 * unadapted
