import numpy as np
import pytest

from kettleon.recognition.hmm.factorial import ChainPair, StepLikelihoods, StepTransitions, distinct, marginals

STATES, STEPS = 3, 20


def random_model(chains):
    random, shape = np.random.default_rng(chains), (STATES, STATES if chains == 2 else 1)
    transitions = StepTransitions(random.dirichlet(np.ones(STATES), (4, chains, STATES)), random.integers(0, 4, STEPS))
    return transitions, StepLikelihoods(random.random((5, *shape)), random.integers(0, 5, STEPS)), random.random(shape)


@pytest.mark.parametrize("chains", [1, 2])
def test_smoothing_agrees_with_the_products_of_the_joint_matrices(chains):
    transitions, likelihoods, start = random_model(chains)
    joint = [np.kron(*own) if chains == 2 else own[0] for own in transitions.table[transitions.order]]
    steps = np.array(joint) * likelihoods.table[likelihoods.order].reshape(STEPS, 1, -1)
    trellis, identity, ones = ChainPair(transitions, likelihoods), np.eye(start.size), np.ones(start.size)
    beliefs = trellis.forward(start)
    trellis.backward(beliefs)
    for step, found in enumerate(marginals(beliefs), 1):
        past, future = [start.ravel(), *steps[:step]], [identity, *steps[step:], ones]
        pairs = (np.linalg.multi_dot(past) * np.linalg.multi_dot(future)).reshape(start.shape)
        np.testing.assert_allclose(found, np.array([pairs.sum(axis=1), pairs.sum(axis=0)][:chains]) / pairs.sum())


def test_filtering_in_batches_changes_not_a_bit():
    transitions, likelihoods, start = random_model(2)

    def forward(belief, first, last):
        parts = (part._replace(order=part.order[first:last]) for part in (transitions, likelihoods))
        return ChainPair(*parts, elapsed=first).forward(belief)

    np.testing.assert_array_equal(forward(forward(start, 0, 5)[-1], 5, STEPS), forward(start, 0, STEPS)[5:])


def test_distinct_rows_rebuild_the_whole():
    rows = np.array([[1, 0], [0, 1], [1, 0], [0, 0]], np.uint8)
    first, which = distinct(rows)
    assert sorted(first) == [0, 1, 3]
    np.testing.assert_array_equal(rows[first][which], rows)
