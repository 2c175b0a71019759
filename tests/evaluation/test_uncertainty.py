import numpy as np
import pytest
from scipy.stats import binomtest

from kettleon.evaluation.uncertainty import accuracy_interval


@pytest.mark.parametrize("right", [0, 40, 50])
def test_folds_that_agree_give_the_exact_binomial_interval(right):
    expected = binomtest(10 * right, 500).proportion_ci()
    assert accuracy_interval(np.full(10, right), np.full(10, 50)) == pytest.approx((expected.low, expected.high))


def test_one_fold_gives_no_interval():
    assert accuracy_interval(np.array([900]), np.array([1440])) is None


@pytest.mark.parametrize("days", [3, 10])
def test_the_interval_covers_the_truth_when_whole_days_are_good_or_bad(days):
    random, covered, widths = np.random.default_rng(0), [], []
    for _ in range(1000):
        rows = random.integers(700, 1441, days)
        low, high = accuracy_interval(random.binomial(rows, random.beta(16, 4, days)), rows)
        covered.append(low <= 0.8 <= high)
        widths.append(high - low)
    assert 0.92 < np.mean(covered) < 0.99
    assert np.mean(widths) < 1 / days**0.5
