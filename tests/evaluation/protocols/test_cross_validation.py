from functools import cache

import numpy as np
import pytest

from kettleon.evaluation.api import (
    Dataset,
    Scenario,
    Trial,
    by_segment,
    cut,
    leave_one_out,
    segments,
    simulate,
)
from support.labelled import ACTIVITIES, Parrot, toy


@cache
def household():
    return simulate(Scenario(days=3))


def toy_dataset(unit, seeds):
    names = tuple(map(str, range(ACTIVITIES)))
    return Dataset([toy(unit, seed) for seed in seeds], (), ("a", "b"), names, ("a",) * ACTIVITIES)


def test_no_protocol_tests_a_model_on_what_it_learned_from():
    assert segments(toy_dataset("segment", [0]), Trial([Parrot]))[0].accuracy == 0
    assert leave_one_out(toy_dataset("tick", [0, 1]), Trial([Parrot]))[0].accuracy == 0
    assert leave_one_out(toy_dataset("tick", [0, 0]), Trial([Parrot]))[0].accuracy == 1


def test_folds_in_parallel_give_the_same_and_progress_reaches_the_end():
    dataset, shares = by_segment(cut(household().events, household().labels)), []
    alone = segments(dataset, Trial(["decision-tree", Parrot]))
    together = segments(dataset, Trial(["decision-tree", Parrot], jobs=2, on_progress=shares.append))
    assert [score.as_json() for score in alone] == [score.as_json() for score in together]
    assert shares == pytest.approx(np.linspace(0.05, 1, 20))
