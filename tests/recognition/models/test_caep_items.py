from dataclasses import replace

import numpy as np

from kettleon.recognition.features.rows import AGE
from kettleon.recognition.models.caep import items_of
from kettleon.recognition.supervised.context_features import REACH
from support.labelled import toy


def test_no_sensor_was_the_last_to_change_once_all_ages_have_stopped_at_their_limit():
    rows = toy("tick", 0).rows[:2]
    measures = rows.measures.copy()
    measures[:, :, AGE] = REACH
    measures[0, 3, AGE] = REACH - 60
    last = items_of(replace(rows, measures=measures)).of_sensors["{} was the last to change"]
    assert np.argwhere(last).tolist() == [[0, 3]]
