from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import evidence_of
from kettleon.home.activities import CATEGORIES
from kettleon.home.clock import TICK
from kettleon.recognition.supervised.context_features import MEASURES, REACH, Scene, context_features
from support.taught_home import days, taught_home

BELIEFS = np.full((1, 2, len(CATEGORIES)), 0.1)


def at_lunch(frame, hindsight):
    case = taught_home()
    return context_features(
        Scene(frame, evidence_of(case.home, frame), (case.time(1.5) - frame.start) // TICK, BELIEFS, hindsight)
    )


def test_live_inputs_know_nothing_of_later_ticks():
    case = taught_home()
    assert np.array_equal(at_lunch(days(case, 1, 1.5), False), at_lunch(days(case, 1, 2), False), equal_nan=True)
    assert not np.array_equal(at_lunch(days(case, 1, 1.5), True), at_lunch(days(case, 1, 2), True), equal_nan=True)


@pytest.mark.parametrize("hindsight", [False, True])
def test_nothing_beyond_their_reach_counts(hindsight):
    case = taught_home()
    near = case.frame.between(case.time(1.5) - REACH, case.time(1.5) + REACH)
    assert np.array_equal(at_lunch(near, hindsight), at_lunch(case.frame, hindsight), equal_nan=True)


def test_an_untrusted_sensor_is_missing():
    frame = days(taught_home(), 1, 2)
    trusted = np.ones_like(frame.trusted)
    trusted[:, 1] = False
    missing = np.isnan(at_lunch(replace(frame, trusted=trusted), False)[0])
    assert np.flatnonzero(missing).tolist() == list(range(MEASURES, 2 * MEASURES))
