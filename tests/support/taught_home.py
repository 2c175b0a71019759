"""One simulated home and a model taught on its first days, shared by the tests of learning."""

from dataclasses import replace
from functools import cache

from benchmarks.labelled_home import LabelledHome
from kettleon.evaluation.simulator import Scenario

TAUGHT_DAYS, DAYS = 3, 5
OWN_NAMES = {"sleeping": "asleep", "cooking": "making_a_meal", "away": "gone_out"}


@cache
def taught_home():
    case = LabelledHome.simulated(Scenario(days=DAYS))
    labels = [label._replace(activity=OWN_NAMES.get(label.activity, label.activity)) for label in case.labels]
    return replace(case, labels=labels)


@cache
def taught_model():
    return taught_home().fit(0, TAUGHT_DAYS)


def days(case, first, last):
    return case.frame.between(case.time(first), case.time(last))
