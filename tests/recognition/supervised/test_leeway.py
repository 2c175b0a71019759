"""What occupancy rules out gives way as far as a home's labels have contradicted it."""

import numpy as np
import pytest

from kettleon.home.activities import Category
from kettleon.home.clock import HOUR, TICK
from kettleon.recognition.models.recogniser import UNLABELLED
from kettleon.recognition.occupancy_evidence import Leeway, OccupancyEvidence
from kettleon.recognition.supervised.vocabulary import Vocabulary

TAUGHT = Vocabulary.of({"reading": Category.RELAXING, "showering": Category.BATHROOM, "night": Category.SLEEPING})
TICKS = 8 * HOUR // TICK
STILLNESS = np.arange(TICKS) * TICK


def evidence(**columns):
    blank = OccupancyEvidence._make(np.zeros(TICKS, bool) for _ in OccupancyEvidence._fields)
    return blank._replace(**{"still": np.zeros(TICKS, int)} | columns)


def taught(shown, name, hours):
    activity = np.full((TICKS, 1), UNLABELLED)
    activity[: int(hours * HOUR // TICK)] = TAUGHT.names.index(name)
    return Leeway.learn(shown, activity, TAUGHT.membership)


def answer(shown, leeway, hour, **said):
    chances = np.array([[[said.get(name, 0.0) for name in TAUGHT.names]]])
    chances = shown.at(np.array([hour * HOUR // TICK])).constrain(chances, TAUGHT.membership, leeway)
    assert chances.sum() == pytest.approx(1)
    return TAUGHT.names[chances.argmax()]


@pytest.mark.parametrize(("hours", "expected"), [(0, "showering"), (0.25, "showering"), (6, "reading")])
def test_a_bathroom_that_seems_in_use_keeps_the_taught_name_and_yields_only_to_much_contradiction(hours, expected):
    shown = evidence(in_bathroom=np.ones(TICKS, bool))
    assert answer(shown, taught(shown, "reading", hours), 1, reading=0.9, showering=0.09, bathroom=0.01) == expected


def test_an_activity_may_be_as_still_as_its_labels_have_been_and_no_stiller():
    shown = evidence(still=STILLNESS)
    leeway = taught(shown, "reading", 3)
    assert [answer(shown, leeway, hour, reading=1) for hour in (3, 5)] == ["reading", "unknown"]
    assert answer(shown, leeway, 3, showering=1) == answer(shown, None, 3, reading=1) == "unknown"


def test_nights_in_bed_do_not_excuse_a_stillness_while_the_beds_are_empty():
    leeway = taught(evidence(still=STILLNESS), "night", 8)
    assert answer(evidence(still=STILLNESS, beds_empty=np.ones(TICKS, bool)), leeway, 3, night=1) == "unknown"
