import numpy as np

from kettleon.recognition.tracking.factored_filter import track_factored
from support.tracking import STATES, flattened, puzzle


def test_one_track_is_followed_exactly():
    posterior, (smoothed, who) = track_factored(puzzle(1)), flattened(puzzle(1))
    np.testing.assert_allclose(posterior.smoothed, smoothed, atol=1e-5)
    np.testing.assert_allclose(posterior.who, who, atol=1e-3)


def test_three_come_close_to_the_exact_answer():
    posterior, (smoothed, who) = track_factored(puzzle(3)), flattened(puzzle(3))
    assert abs(posterior.who - who).mean() < abs(1 / 3 - who).mean() / 2
    assert abs(posterior.smoothed - smoothed).mean() < abs(1 / STATES - smoothed).mean() / 2
