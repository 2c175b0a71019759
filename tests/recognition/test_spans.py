import numpy as np

from kettleon.home.activities import Category
from kettleon.recognition.spans import decide
from kettleon.recognition.supervised.vocabulary import Vocabulary

PASTIMES = Vocabulary.of(dict.fromkeys(["reading", "knitting", "radio", "tv"], Category.RELAXING))


def decided(chances):
    activity, confidence = decide(PASTIMES, np.array([[[chances.get(name, 0) for name in PASTIMES.names]]]))
    return PASTIMES.names[activity.item()], confidence.item()


def test_doubt_between_categories_is_unknown():
    assert decided(dict.fromkeys(["reading", "cooking", "away", "sleeping", "eating"], 0.2)) == ("unknown", 0)


def test_doubt_within_one_category_is_still_an_answer():
    assert decided({"reading": 0.22, "knitting": 0.2, "radio": 0.2, "tv": 0.2, "eating": 0.18}) == ("reading", 0.22)
