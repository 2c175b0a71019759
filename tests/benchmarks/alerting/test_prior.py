import numpy as np
import pytest

from benchmarks.alerting import prior
from benchmarks.alerting.silences import SilenceExamples
from kettleon.home.clock import HOUR, MINUTE
from kettleon.rules.alerts.inactivity_timeout.features import STEPS
from kettleon.rules.alerts.inactivity_timeout.hazard import LEAST_WAIT, best_wait


def test_the_fit_recovers_a_known_hazard():
    random, count = np.random.default_rng(0), 6000
    restless = random.random(count) < 0.5
    length = STEPS[np.minimum(random.geometric(np.where(restless, 0.5, 0.15)), len(STEPS) - 1)]
    steps = np.zeros((count, len(STEPS) - 1, 1), np.float16)
    samples = SilenceExamples(restless[:, None].astype(np.float32), steps, np.zeros(count, int), length, np.ones(count))
    survival = prior.fit([samples]).survival(np.array([[1.0], [0.0]]), steps[:2].astype(float))
    assert survival[:, 2] == pytest.approx([0.5**3, 0.85**3], abs=0.03)


def test_the_wait_ends_where_a_false_alarm_stops_being_worth_avoiding():
    ends_by = np.array([[20 * MINUTE], [5 * HOUR]])
    survival = np.where(STEPS[1:] < ends_by, 0.2, 0)
    assert best_wait(survival, np.full(2, 1e4)).tolist() == [LEAST_WAIT, 5 * HOUR]
    assert best_wait(survival, np.full(2, 1.0)).tolist() == [LEAST_WAIT, LEAST_WAIT]
