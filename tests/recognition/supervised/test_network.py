import numpy as np
import pytest

from kettleon.recognition.supervised.network import Examples, train

COPIES = 6  # sensors that tell the same


@pytest.fixture(scope="module")
def network():
    """The first resident's activity is the exclusive or of two facts. Nothing ever says what the second is doing."""
    random = np.random.default_rng(0)
    facts = random.integers(2, size=(400, 2))
    targets = np.zeros((400, 2, 2), np.float32)
    targets[np.arange(400), 0, facts[:, 0] ^ facts[:, 1]] = 1
    inputs = np.c_[facts.repeat(COPIES, axis=1), np.zeros(400)].astype(np.float32)
    sources = np.append(np.arange(2 * COPIES), -1)
    return train(Examples(inputs, targets, np.ones(400), sources, 1, np.arange(len(sources))), 200, random)


def inputs():
    return np.c_[np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], COPIES, axis=1), np.zeros(4)]


def test_it_learns_what_no_linear_model_can(network):
    assert network.predict(inputs())[:, 0, 1] == pytest.approx([0, 1, 1, 0], abs=0.15)


def test_it_does_without_missing_inputs(network):
    partial = inputs()
    partial[:, ::3] = np.nan
    assert network.predict(partial)[:, 0].argmax(axis=1).tolist() == [0, 1, 1, 0]


def test_a_resident_with_no_targets_gets_a_flat_answer(network):
    assert network.predict(inputs())[:, 1] == pytest.approx(0.5)
