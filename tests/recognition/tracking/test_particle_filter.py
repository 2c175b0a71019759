import pytest

from kettleon.recognition.tracking.particle_filter import track_with_particles
from support.tracking import STATES, flattened, puzzle


@pytest.mark.parametrize("people", [2, 3])
def test_particles_come_close_to_the_exact_answer(people):
    posterior, (smoothed, who) = track_with_particles(puzzle(people)), flattened(puzzle(people))
    assert abs(posterior.who - who).mean() < 0.05 < abs(1 / people - who).mean() / 2
    assert abs(posterior.smoothed - smoothed).mean() < 0.07 < abs(1 / STATES - smoothed).mean() / 2
