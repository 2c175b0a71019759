"""The tracker's arithmetic, against the same model written out in full."""

from functools import reduce

import numpy as np
import pytest
from scipy.linalg import expm

from kettleon.recognition.hmm.factorial import StepTransitions
from kettleon.recognition.tracking.evidence import Evidence
from kettleon.recognition.tracking.ladder import Ladder
from kettleon.recognition.tracking.pair import track_pair
from kettleon.recognition.tracking.particles import track_many

SPOTS, STEPS = 4, 25


def puzzle(people):
    """Each spot has a witness. Everybody starts at a spot of their own, and seldom moves."""
    random = np.random.default_rng(people)
    table = 0.8 * np.eye(SPOTS) + 0.15 * random.dirichlet(np.ones(SPOTS), (3, people, SPOTS))
    caused = np.eye(SPOTS)[:, None] * random.uniform(0.05, 1, (SPOTS, people, 1)) + 0.001
    return Evidence(
        start=0.96 * np.eye(SPOTS)[:people] + 0.01,
        moves=StepTransitions(table.astype(np.float32), random.integers(0, 3, STEPS)),
        sighting=random.permutation(np.arange(STEPS) % SPOTS),
        caused=caused,
        uncaused=np.full(SPOTS, 0.002),
        leanings=random.uniform(0.5, 1, (STEPS, people, SPOTS)),
    )


def flattened(evidence):
    """Smoothed beliefs and causes, by forward-backward over every tuple of spots."""
    start, (table, order), sighting, caused, uncaused, leanings = evidence
    spot = np.indices((SPOTS,) * len(start)).reshape(len(start), -1)
    rates = caused[sighting][:, np.arange(len(start))[:, None], spot]
    expected = rates.sum(axis=1) + uncaused[sighting, None]
    steps = [reduce(np.kron, table[move]) for move in order]
    steps = [m * -np.expm1(-e) * reduce(np.kron, lean) for m, e, lean in zip(steps, expected, leanings, strict=True)]
    ahead = [reduce(np.matmul, steps[: n + 1], reduce(np.kron, start)) for n in range(STEPS)]
    behind = [reduce(np.matmul, steps[n + 1 :], np.eye(spot.shape[1])).sum(axis=1) for n in range(STEPS)]
    tuples = np.multiply(ahead, behind)
    tuples /= tuples.sum(axis=1, keepdims=True)
    return np.einsum("tj,pjs->tps", tuples, np.eye(SPOTS)[spot]), np.einsum("tj,tpj->tp", tuples / expected, rates)


def test_two_are_tracked_exactly_and_even_odds_on_a_turn_change_nothing():
    posterior, (smoothed, who) = track_pair(puzzle(2), {3: 1, 9: 1}), flattened(puzzle(2))
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-5)


def test_the_odds_on_a_turn_weigh_each_pair_of_causes():
    """Against the sum over who caused two sightings, written out."""
    evidence, (before, after), odds = puzzle(2)._replace(uncaused=np.zeros(SPOTS)), (5, 15), 0.2
    rates = evidence.caused[evidence.sighting]
    expected = rates[:, 0, :, None] + rates[:, 1, None]
    shares = np.stack([rates[:, 0, :, None] / expected, rates[:, 1, None] / expected], axis=1)
    last, same = np.zeros((SPOTS, SPOTS)), 0
    for first, second in np.ndindex(2, 2):
        belief = np.outer(*evidence.start)
        for step, move in enumerate(evidence.moves.table[evidence.moves.order]):
            belief = move[0].T @ belief @ move[1] * -np.expm1(-expected[step]) * np.outer(*evidence.leanings[step])
            belief *= shares[step, first] if step == before else shares[step, second] if step == after else 1
        last += belief * (odds if first == second else 1)
        same += belief.sum() * odds * (first == second)
    posterior = track_pair(evidence, {before: 1, after: odds})
    np.testing.assert_allclose(posterior.smoothed[-1], [last.sum(axis=1), last.sum(axis=0)] / last.sum(), atol=1e-6)
    assert posterior.repeats[after] == pytest.approx(same / last.sum())


@pytest.mark.parametrize("people", [2, 3])
def test_particles_come_close_to_the_exact_answer(people):
    posterior, (smoothed, who) = track_many(puzzle(people)), flattened(puzzle(people))
    assert abs(posterior.who - who).mean() < 0.05 < abs(1 / people - who).mean() / 2
    assert abs(posterior.smoothed - smoothed).mean() < 0.07 < abs(1 / SPOTS - smoothed).mean() / 2


def chain():
    random = np.random.default_rng(0)
    moves = random.uniform(0, 0.01, (1, SPOTS, SPOTS)) * (1 - np.eye(SPOTS))
    return moves, random.uniform(0, 0.02, (2, 1, SPOTS))


def test_the_ladder_gives_the_matrix_exponential():
    (moves, seen), kind, seconds = chain(), np.array([0, 1, 1]), np.array([4.0, 2, 128])
    table, order = Ladder(moves, seen, np.ones((2, SPOTS)), kind, seconds).moves
    for move, rates, length in zip(order, seen[kind, 0], seconds, strict=True):
        exact = expm(length * (moves[0] - np.diag(moves[0].sum(axis=1) + rates)))
        np.testing.assert_allclose(table[move, 0], exact, atol=0.003)


def test_the_ladder_counts_moves_and_time_that_nothing_saw():
    """Spots 0, 1 and 2 lie in a row, so whoever went from the first to the last passed the middle."""
    moves = np.array([[[0, 0.02, 0], [0, 0, 0.5], [0, 0, 0]]])
    ladder = Ladder(moves, np.zeros((1, 1, 3)), np.ones((1, 3)), np.array([0]), np.array([64.0]))
    made, seconds = ladder.expected(np.array([0]), np.eye(3)[None, :1], np.eye(3)[None, 2:])
    np.testing.assert_allclose(made, moves > 0, atol=0.01)
    assert seconds.sum() == pytest.approx(64, rel=0.01)
    assert seconds[0, 0, 1] == pytest.approx(2, rel=0.25)
