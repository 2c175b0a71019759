import numpy as np
import pytest
from scipy.linalg import expm

from kettleon.recognition.tracking.matrix_exponential import MatrixExponential
from support.tracking import STATES


def chain():
    random = np.random.default_rng(0)
    moves = random.uniform(0, 0.01, (1, STATES, STATES)) * (1 - np.eye(STATES))
    return moves, random.uniform(0, 0.02, (2, 1, STATES))


def test_repeated_squaring_gives_the_matrix_exponential():
    (moves, seen), kind, seconds = chain(), np.array([0, 1, 1]), np.array([4.0, 2, 128])
    table, order = MatrixExponential(moves, seen, np.ones((2, STATES)), kind, seconds).moves
    for move, rates, length in zip(order, seen[kind, 0], seconds, strict=True):
        exact = expm(length * (moves[0] - np.diag(moves[0].sum(axis=1) + rates)))
        np.testing.assert_allclose(table[move, 0], exact, atol=0.003)


def test_its_gradient_counts_moves_and_time_that_nothing_saw():
    """States 0, 1 and 2 lie in a row, so whoever went from the first to the last passed the middle."""
    moves = np.array([[[0, 0.02, 0], [0, 0, 0.5], [0, 0, 0]]])
    exponential = MatrixExponential(moves, np.zeros((1, 1, 3)), np.ones((1, 3)), np.array([0]), np.array([64.0]))
    made, seconds = exponential.expected(np.array([0]), np.eye(3)[None, :1], np.eye(3)[None, 2:])
    np.testing.assert_allclose(made, moves > 0, atol=0.01)
    assert seconds.sum() == pytest.approx(64, rel=0.01)
    assert seconds[0, 0, 1] == pytest.approx(2, rel=0.05)


def test_nobody_is_lost_however_fast_they_move():
    moves = np.array([[[0, 5, 0], [0.2, 0, 0.2], [0.01, 0, 0]]])
    table, _ = MatrixExponential(moves, np.zeros((1, 1, 3)), np.ones((1, 3)), np.array([0]), np.array([64.0])).moves
    assert table.min() > 0
    np.testing.assert_allclose(table.sum(axis=3), 1, atol=1e-4)
