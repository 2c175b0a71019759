import numpy as np
import pytest

from kettleon.recognition.tracking.exact_pair import track_pair
from support.tracking import STATES, flattened, puzzle, with_pet


def test_two_are_tracked_exactly_and_even_odds_on_a_turn_change_nothing():
    posterior, (smoothed, who) = track_pair(puzzle(2), {3: 1, 9: 1}), flattened(puzzle(2))
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-5)


def test_two_and_a_pet_are_tracked_exactly():
    problem = with_pet(puzzle(3))
    posterior, (smoothed, who) = track_pair(problem, {}), flattened(problem)
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-5)


def test_a_run_of_detections_that_nobody_could_cause_does_not_underflow():
    problem = puzzle(2)
    problem = problem._replace(caused=problem.caused * 1e-8, uncaused=np.full(STATES, 1e-8))
    posterior, usual = (
        track_pair(problem, {}),
        problem._replace(caused=problem.caused * 1e4, uncaused=problem.uncaused * 1e4),
    )
    np.testing.assert_allclose(posterior.smoothed, flattened(usual)[0], atol=1e-3)


def test_the_odds_on_a_turn_weigh_each_pair_of_causes():
    """Against the sum over who caused two detections, written out."""
    problem, (before, after), odds = puzzle(2)._replace(uncaused=np.zeros(STATES)), (5, 15), 0.2
    rates = problem.caused[problem.detection]
    expected = rates[:, 0, :, None] + rates[:, 1, None]
    shares = np.stack([rates[:, 0, :, None] / expected, rates[:, 1, None] / expected], axis=1)
    last, same = np.zeros((STATES, STATES)), 0
    for first, second in np.ndindex(2, 2):
        belief = np.outer(*problem.start)
        for step, move in enumerate(problem.moves.table[problem.moves.order]):
            belief = move[0].T @ belief @ move[1] * -np.expm1(-expected[step]) * np.outer(*problem.soft_evidence[step])
            belief *= shares[step, first] if step == before else shares[step, second] if step == after else 1
        last += belief * (odds if first == second else 1)
        same += belief.sum() * odds * (first == second)
    posterior = track_pair(problem, {before: 1, after: odds})
    np.testing.assert_allclose(posterior.smoothed[-1], [last.sum(axis=1), last.sum(axis=0)] / last.sum(), atol=1e-6)
    assert posterior.repeats[after] == pytest.approx(same / last.sum())
