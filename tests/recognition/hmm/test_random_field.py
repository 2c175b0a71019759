import itertools
from functools import reduce

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from scipy.special import logsumexp

from kettleon.recognition.hmm import random_field
from kettleon.recognition.hmm.random_field import FieldExamples, RandomField

every_shape = pytest.mark.parametrize("sizes", [(3,), (2, 3), (2, 1, 2)])


def random_case(sizes, follows):
    random, field = np.random.default_rng(0), RandomField(sizes, features=2)
    field.weights = random.normal(size=field.weights.shape)
    states = random.integers(np.prod(sizes), size=len(follows))
    return field, FieldExamples(csr_array(random.random((len(follows), 2))), states, np.array(follows, bool))


@every_shape
def test_the_loss_agrees_with_trying_every_path(sizes):
    field, examples = random_case(sizes, [0, 1, 1, 0, 1])
    scores, moves = field.scores(examples.features), np.log(reduce(np.kron, field.chains))

    def total(paths):
        return scores[np.arange(5), paths].sum(axis=1) + moves[paths[:, :-1], paths[:, 1:]] @ examples.follows[1:]

    every_path = np.array(list(itertools.product(range(len(moves)), repeat=5)))
    (batch,) = field.batches(examples, seed=0)
    assert field.loss(batch)[0] == pytest.approx(logsumexp(total(every_path)) - total(examples.states[None])[0])


@every_shape
def test_the_gradient_agrees_with_finite_differences(monkeypatch, sizes):
    monkeypatch.setattr(random_field, "PIECE", 4)
    field, examples = random_case(sizes, [0, 1, 1, 1, 1, 1, 0, 1, 1, 1])
    (batch,) = field.batches(examples, seed=0)
    weights, gradient = field.weights, field.loss(batch)[1]

    def loss(flat):
        field.weights = flat.reshape(weights.shape)
        return field.loss(batch)[0]

    assert gradient.ravel() == pytest.approx(approx_fprime(weights.ravel(), loss), abs=1e-4)


def test_a_long_recording_is_sampled_in_whole_pieces(monkeypatch):
    monkeypatch.setattr(random_field, "MOST_CELLS", 3 * 6 * random_field.PIECE)
    field, examples = random_case((2, 3), np.arange(10 * random_field.PIECE) > 0)
    (batch,) = field.batches(examples, seed=0)
    assert batch.follows.sum(axis=0).tolist() == [[random_field.PIECE - 1] * 3]
