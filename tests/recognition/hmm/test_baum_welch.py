import numpy as np
import pytest

from kettleon.recognition.hmm.baum_welch import LabelledSteps, Parameters, baum_welch
from kettleon.recognition.hmm.hierarchical import Hierarchical


def two_phases(stay, chances):
    """Two parents that take turns, each with a first phase and then a second."""
    stay = np.array(stay)
    within = np.array([[[first, 1 - first], [0, second]] for first, second in stay])
    return Parameters(Hierarchical(within, 1 - within.sum(axis=2), 1 - np.eye(2), np.eye(2)[[0, 0]]), np.array(chances))


def test_it_recovers_the_phases_that_made_the_data():
    truth = two_phases([[0.5, 0.9], [0.85, 0.6]], [[[0.9, 0.1], [0.1, 0.7]], [[0.2, 0.9], [0.8, 0.1]]])
    random = np.random.default_rng(0)
    stay = np.tile(truth.transitions.within.diagonal(axis1=1, axis2=2).ravel(), 300)
    parent, child = np.divmod(np.tile(np.arange(4), 300).repeat(random.geometric(1 - stay)), 2)
    shown = random.random((len(parent), 2)) < truth.chances[parent, child]
    steps = LabelledSteps(parent, np.arange(len(parent)) > 0, np.ones_like(shown), shown, np.ones(shown.shape))
    guess = two_phases(np.full((2, 2), 0.7), np.full((2, 2, 2), 0.5))

    mistaken = random.random(len(child)) < 0.3
    fitted = baum_welch(guess, steps, np.eye(2)[child ^ mistaken], rounds=12)
    assert fitted.chances == pytest.approx(truth.chances, abs=0.06)
    assert fitted.transitions.within == pytest.approx(truth.transitions.within, abs=0.05)
    assert fitted.transitions.exits == pytest.approx(truth.transitions.exits, abs=0.05)


def test_a_run_that_the_recording_cuts_off_is_not_seen_to_end():
    nothing = np.empty((6, 0))
    steps = LabelledSteps(np.array([0, 0, 1, 1, 0, 0]), np.array([0, 1, 1, 1, 0, 1], bool), nothing, nothing, nothing)
    assert np.flatnonzero(steps.starts).tolist() == [0, 2, 4]
    assert np.flatnonzero(steps.exits).tolist() == [1]
