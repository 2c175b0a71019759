"""The tracker's arithmetic, against the same model written out in full."""

from functools import reduce

import numpy as np
import pytest
from scipy.linalg import expm

from kettleon.recognition.hmm.factorial import StepTransitions
from kettleon.recognition.tracking.exact_pair import TrackingProblem, track_pair
from kettleon.recognition.tracking.matrix_exponential import MatrixExponential
from kettleon.recognition.tracking.particle_filter import track_with_particles

STATES, STEPS = 4, 25


def puzzle(people):
    """Each state has a group. Everybody starts at a state of their own, and seldom moves."""
    random = np.random.default_rng(people)
    table = 0.8 * np.eye(STATES) + 0.15 * random.dirichlet(np.ones(STATES), (3, people, STATES))
    caused = np.eye(STATES)[:, None] * random.uniform(0.05, 1, (STATES, people, 1)) + 0.001
    return TrackingProblem(
        start=0.96 * np.eye(STATES)[:people] + 0.01,
        moves=StepTransitions(table.astype(np.float32), random.integers(0, 3, STEPS)),
        detection=random.permutation(np.arange(STEPS) % STATES),
        caused=caused,
        uncaused=np.full(STATES, 0.002),
        soft_evidence=random.uniform(0.5, 1, (STEPS, people, STATES)),
    )


def flattened(problem):
    """Smoothed beliefs and causes, by forward-backward over every tuple of states."""
    start, (table, order), detection, caused, uncaused, soft_evidence = problem
    state = np.indices((STATES,) * len(start)).reshape(len(start), -1)
    rates = caused[detection][:, np.arange(len(start))[:, None], state]
    expected = rates.sum(axis=1) + uncaused[detection, None]
    steps = [reduce(np.kron, table[move]) for move in order]
    steps = [
        m * -np.expm1(-e) * reduce(np.kron, lean) for m, e, lean in zip(steps, expected, soft_evidence, strict=True)
    ]
    ahead = [reduce(np.matmul, steps[: n + 1], reduce(np.kron, start)) for n in range(STEPS)]
    behind = [reduce(np.matmul, steps[n + 1 :], np.eye(state.shape[1])).sum(axis=1) for n in range(STEPS)]
    tuples = np.multiply(ahead, behind)
    tuples /= tuples.sum(axis=1, keepdims=True)
    return np.einsum("tj,pjs->tps", tuples, np.eye(STATES)[state]), np.einsum("tj,tpj->tp", tuples / expected, rates)


def test_two_are_tracked_exactly_and_even_odds_on_a_turn_change_nothing():
    posterior, (smoothed, who) = track_pair(puzzle(2), {3: 1, 9: 1}), flattened(puzzle(2))
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-5)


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


@pytest.mark.parametrize("people", [2, 3])
def test_particles_come_close_to_the_exact_answer(people):
    posterior, (smoothed, who) = track_with_particles(puzzle(people)), flattened(puzzle(people))
    assert abs(posterior.who - who).mean() < 0.05 < abs(1 / people - who).mean() / 2
    assert abs(posterior.smoothed - smoothed).mean() < 0.07 < abs(1 / STATES - smoothed).mean() / 2


def chain():
    random = np.random.default_rng(0)
    moves = random.uniform(0, 0.01, (1, STATES, STATES)) * (1 - np.eye(STATES))
    return moves, random.uniform(0, 0.02, (2, 1, STATES))


def test_the_exponential_gives_the_matrix_exponential():
    (moves, seen), kind, seconds = chain(), np.array([0, 1, 1]), np.array([4.0, 2, 128])
    table, order = MatrixExponential(moves, seen, np.ones((2, STATES)), kind, seconds).moves
    for move, rates, length in zip(order, seen[kind, 0], seconds, strict=True):
        exact = expm(length * (moves[0] - np.diag(moves[0].sum(axis=1) + rates)))
        np.testing.assert_allclose(table[move, 0], exact, atol=0.003)


def test_the_exponential_counts_moves_and_time_that_nothing_saw():
    """Spots 0, 1 and 2 lie in a row, so whoever went from the first to the last passed the middle."""
    moves = np.array([[[0, 0.02, 0], [0, 0, 0.5], [0, 0, 0]]])
    exponential = MatrixExponential(moves, np.zeros((1, 1, 3)), np.ones((1, 3)), np.array([0]), np.array([64.0]))
    made, seconds = exponential.expected(np.array([0]), np.eye(3)[None, :1], np.eye(3)[None, 2:])
    np.testing.assert_allclose(made, moves > 0, atol=0.01)
    assert seconds.sum() == pytest.approx(64, rel=0.01)
    assert seconds[0, 0, 1] == pytest.approx(2, rel=0.25)
