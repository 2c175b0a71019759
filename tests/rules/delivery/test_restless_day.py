from datetime import date

import pytest

from kettleon.home.alerts import Measure
from kettleon.home.config import Config
from kettleon.rules.delivery.daily_note import daily_note


@pytest.mark.parametrize(
    ("minutes", "usual", "is_told"),
    [(500, (200, 300), True), (320, (200, 300), False), (500, (None, None), False), (None, (200, 300), False)],
)
def test_only_a_day_far_above_the_usual_range_gets_a_sentence(minutes, usual, is_told):
    movement = Measure(date(2027, 1, 4), "mum", "movement", minutes, 1, *usual)
    note = daily_note(Config(residents={"mum": {"name": "Mum"}}), [movement], [], (), [])
    assert ("Mum moved about far more than usual on Monday." in note.body) == is_told
