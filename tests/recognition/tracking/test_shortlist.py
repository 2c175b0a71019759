from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from benchmarks.tracking import frame_of
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.recognition.tracking import Tracker, shortlist
from kettleon.recognition.tracking import tracker as tracker_module
from kettleon.recognition.tracking.exact_pair import track_pair
from support.tracking import STATES, STEPS, flattened, puzzle, window_of


def test_leaving_states_out_is_the_same_as_ruling_them_out():
    problem = puzzle(2)
    listed = np.random.default_rng(0).random((STEPS, 2, STATES)).argsort(axis=2)[:, :, :3]
    allowed = np.eye(STATES)[listed].sum(axis=2)
    ruled_out = problem._replace(start=problem.start * allowed[0], soft_evidence=problem.soft_evidence * allowed)
    posterior, (smoothed, who) = (
        shortlist.infer_among(listed, problem, partial(track_pair, again={})),
        flattened(ruled_out),
    )
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-5)


@pytest.mark.parametrize("untrusted", [slice(0), slice(0, None, 2)], ids=["all sensors", "half of them"])
def test_the_answer_is_nearly_that_among_all_states(monkeypatch, untrusted):
    life = simulate(Scenario(days=1, seed=2, pet=True))
    frame = frame_of(life)
    trusted = frame.trusted.copy()
    trusted[:, untrusted] = False
    tracker, window = Tracker(life.home), window_of(replace(frame, trusted=trusted))
    narrow, trace = tracker.track(window)
    states = trace.problem.start.shape[1]
    assert (trace.posterior.smoothed > 0).sum(axis=2).max() < states
    monkeypatch.setattr(shortlist, "FEWEST", states)
    whole, _ = tracker.track(window)
    assert abs(narrow.who - whole.who).mean() < 0.02
    assert abs(narrow.places - whole.places).sum(axis=2).mean() < 0.05


def test_particles_take_over_when_the_listed_moves_would_not_fit(monkeypatch):
    life = simulate(Scenario(days=1, seed=2, pet=True))
    day = window_of(frame_of(life))
    tracker, morning = Tracker(life.home), day.between(day.start, day.start + 10 * 3600)
    exact, _ = tracker.track(morning)
    monkeypatch.setattr(tracker_module, "MOST_LISTED_MOVES", 0)
    sampled, _ = tracker.track(morning)
    assert 0 < abs(sampled.who - exact.who).mean() < 0.1
