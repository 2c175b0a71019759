import numpy as np
import pytest

from kettleon.recognition.hmm.adaptive_rate import AdaptiveChance, AdaptiveRate


def test_a_rate_follows_its_trials_while_a_rare_one_is_not_forgotten():
    adaptive = AdaptiveRate(np.array([0.2, 0.2]), weight=1, memory=100, reach=10)
    adaptive.add(np.array([50, 50]), np.array([100, 100]))
    for _ in range(100):
        adaptive.add(np.array([10, 0]), np.array([100, 0]))
    assert adaptive.rate == pytest.approx([0.1, 0.5], abs=0.01)


def test_chances_stay_within_reach_and_the_impossible_stays_impossible():
    adaptive = AdaptiveChance(np.array([0.5, 0.5, 0]), weight=1, memory=1000, reach=3)
    adaptive.add(np.array([1000, 0, 1000]), np.full(3, 1000))
    assert adaptive.rate == pytest.approx([0.75, 0.25, 0])
