import numpy as np
import pytest

from kettleon.home.activities import CATEGORIES
from kettleon.home.activity_names import category_of


def seen(**shares):
    return np.array([shares.get(category, 0.0) for category in CATEGORIES])


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("Sleeping", "sleeping"),
        ("afternoon nap", "sleeping"),
        ("sleep out of bed", "sleeping"),
        ("Bed_to_Toilet", "bathroom"),
        ("MealPreparation", "cooking"),
        ("making tea", "cooking"),
        ("washing up", "cooking"),
        ("having-lunch", "eating"),
        ("eating in the kitchen", "eating"),
        ("eating out", "away"),
        ("gone shopping", "away"),
        ("Take_Medicine", "medication"),
        ("cleaning the bathroom", "other"),
        ("cleaning teeth", "bathroom"),
        ("getting ready", "other"),
        ("taking the bins out", "other"),
        ("watching telly", "relaxing"),
        ("<script>", "other"),
    ],
)
def test_words_give_the_category(name, category):
    assert category_of(name, seen()) == category


def test_words_prevail_over_the_sensors():
    assert category_of("reading in bed", seen(sleeping=1)) == "relaxing"


def test_the_sensors_choose_among_a_words_meanings():
    assert category_of("work", seen(away=0.9)) == "away"
    assert category_of("work", seen(relaxing=0.9)) == "working"


def test_a_name_in_another_language_takes_what_the_sensors_clearly_saw():
    assert category_of("schlafen", seen(sleeping=0.9, other=0.1)) == "sleeping"
    assert category_of("basteln", seen(sleeping=0.4, relaxing=0.3, working=0.3)) == "other"
