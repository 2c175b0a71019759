import numpy as np
import pytest

from kettleon.sensors.agreement import Agreement


@pytest.fixture
def active():
    """Three sensors follow one cause and three another; the last follows nothing."""
    random = np.random.default_rng(0)
    causes = random.random((4000, 3)) < 0.3
    return random.random((4000, 7)) < np.where(causes[:, [0, 1, 0, 1, 0, 1, 2]], 0.85, 0.03)


def test_it_recovers_the_clusters_and_their_rates(active):
    network = Agreement.fit(active, np.ones_like(active))
    assert network.cluster.tolist() == [0, 1, 0, 1, 0, 1, 2]
    assert network.prior[:2] == pytest.approx(0.3, abs=0.03)
    assert network.when_on[:6] == pytest.approx(0.85, abs=0.04)
    assert network.when_off[:6] == pytest.approx(0.03, abs=0.02)


def test_a_sensor_is_expected_from_its_cluster_and_never_from_itself(active):
    network = Agreement.fit(active, np.ones_like(active))
    slots = np.array([[0, 0, 1, 0, 1, 0, 0], [1, 0, 1, 0, 1, 0, 0], [1, 1, 0, 1, 0, 1, 1]], bool)
    expected = network.expect(slots, np.ones_like(slots))[:, 0]
    assert expected[0] == pytest.approx(expected[1])
    assert expected[0] > 0.8
    assert expected[2] < 0.06


def test_slots_in_which_a_sensor_was_not_believed_teach_nothing_of_it(active):
    known = np.ones_like(active)
    known[2000:, 0], active[2000:, 0] = False, False
    assert Agreement.fit(active, known).when_on[0] == pytest.approx(0.85, abs=0.05)
