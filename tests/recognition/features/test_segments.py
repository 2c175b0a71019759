import numpy as np
import pytest

from kettleon.home.frame import Edges
from kettleon.recognition.features.segments import CLOSING, DWELL, OPENING, segment_rows

WALK = Edges(np.array([0.0, 10, 90, 99]), np.array([0, 1, 1, 2]), np.array([True, True, False, True]))


def test_frequencies_count_each_sensors_offs_and_ons():
    assert segment_rows([WALK], 4, [0]).frequencies.tolist() == [[0, 1, 1, 1, 0, 1, 0, 0]]


def test_a_row_tells_where_someone_came_from_stayed_and_went():
    (measures,) = segment_rows([WALK], 3, [0]).measures
    assert measures[:, DWELL] == pytest.approx([0.1, 0.89, 0.01])
    assert measures[0, OPENING] > measures[2, OPENING]
    assert measures[2, CLOSING] > measures[0, CLOSING]


def test_a_row_knows_neither_its_date_nor_its_neighbours():
    later = Edges(WALK.time + 9 * 86400, WALK.sensor, WALK.on)
    among_others = segment_rows([WALK[:0], WALK[1:], later], 3, [0, 0, 3600])
    assert np.array_equal(among_others.values[2], segment_rows([WALK], 3, [3600]).values[0])
