import itertools
from functools import reduce

import numpy as np
import pytest
from scipy.linalg import block_diag

from kettleon.recognition.hmm import emissions
from kettleon.recognition.hmm.hierarchical import Hierarchical
from kettleon.recognition.hmm.inference import forward, smooth, viterbi
from kettleon.recognition.hmm.transitions import Coupled, Dense, Parallel
from kettleon.recognition.models.joint_hmm import GivenLikelihoods

KINDS = ("dense", "parallel", "coupled", "hierarchical")


def random_model(kind, sizes, steps):
    """The transitions, the same as one flat matrix, a prior and likelihoods."""
    random, states = np.random.default_rng(1), int(np.prod(sizes))
    if kind == "parallel":
        chains = [random.dirichlet(np.ones(size), size) for size in sizes]
        transitions, matrix = Parallel(chains), reduce(np.kron, chains)
    elif kind == "coupled":
        chains = [random.dirichlet(np.ones(size), states) for size in sizes]
        transitions = Coupled(chains)
        matrix = np.array([reduce(np.kron, [chain[state] for chain in chains]) for state in range(states)])
    elif kind == "hierarchical":
        parents, children = sizes[0], states // sizes[0]
        onward = random.dirichlet(np.ones(children + 1), (parents, children))
        within, exits = onward[:, :, 1:], onward[:, :, 0]
        between, entries = (random.dirichlet(np.ones(size), parents) for size in (parents, children))
        transitions = Hierarchical(within, exits, between, entries)
        matrix = block_diag(*within) + np.einsum("pc,pq,qd->pcqd", exits, between, entries).reshape(states, states)
    else:
        matrix = random.dirichlet(np.ones(states), states)
        transitions = Dense(matrix)
    return transitions, matrix, random.dirichlet(np.ones(states)), random.uniform(size=(steps, states)) ** 4


def every_path(matrix, prior, likelihoods):
    paths = np.array(list(itertools.product(range(len(prior)), repeat=len(likelihoods))))
    seen = likelihoods[np.arange(len(likelihoods)), paths].prod(axis=1)
    chances = prior[paths[:, 0]] * matrix[paths[:, :-1], paths[:, 1:]].prod(axis=1) * seen
    return paths, chances / chances.sum()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sizes", [(3,), (2, 3), (2, 1, 3)])
def test_inference_agrees_with_trying_every_path(kind, sizes):
    transitions, matrix, prior, likelihoods = random_model(kind, sizes, steps=4)
    paths, chances = every_path(matrix, prior, likelihoods)
    assert np.allclose(smooth(transitions, prior, likelihoods), [np.bincount(step, chances) for step in paths.T])
    assert viterbi(transitions, prior, likelihoods).tolist() == paths[chances.argmax()].tolist()
    for step, belief in enumerate(forward(transitions, prior, likelihoods)[0]):
        paths, chances = every_path(matrix, prior, likelihoods[: step + 1])
        assert np.allclose(belief, np.bincount(paths[:, -1], chances))


@pytest.mark.parametrize("kind", KINDS)
def test_inference_agrees_with_hmmlearn_on_the_flattened_model(kind):
    transitions, matrix, prior, likelihoods = random_model(kind, (4, 3, 5), steps=1500)
    oracle = GivenLikelihoods.of(prior, matrix)
    assert np.allclose(smooth(transitions, prior, likelihoods), oracle.predict_proba(likelihoods))
    assert np.allclose(forward(transitions, prior, likelihoods)[0][-1], oracle.predict_proba(likelihoods)[-1])
    assert np.array_equal(viterbi(transitions, prior, likelihoods), oracle.predict(likelihoods))


def test_the_umbrella_world_gives_the_textbook_values():
    weather, umbrellas = Dense(np.array([[0.7, 0.3], [0.3, 0.7]])), np.array([[0.9, 0.2], [0.9, 0.2]])
    assert forward(weather, np.full(2, 0.5), umbrellas)[0][:, 0] == pytest.approx([0.818, 0.883], abs=1e-3)
    assert smooth(weather, np.full(2, 0.5), umbrellas)[0, 0] == pytest.approx(0.883, abs=1e-3)


def test_noisy_or_finds_who_sets_off_what_without_being_told():
    first, second = np.array([[0.8, 0.0], [0.0, 0.3]]), np.array([[0.0, 0.0], [0.5, 0.6]])
    states = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    truth = 1 - (1 - first[states[:, 0]]) * (1 - second[states[:, 1]])
    trials = np.full((3, 2), 10_000.0)
    chances = emissions.fit_noisy_or(states[:3], (2, 2), truth[:3] * trials, trials)
    assert chances == pytest.approx(truth, abs=0.02)  # the last pair too, which was never seen
