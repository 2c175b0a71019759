"""Two years of made-up time out, in which a caregiver takes each change that is told for the new normal."""

from datetime import date, timedelta

import numpy as np

from kettleon.rules.drift.measure_tests import MeasureTests
from kettleon.rules.drift.period import Reading

WINTER = range(200, 300)


def days_told(is_low):
    tests, told = MeasureTests(per_month=0.05), []
    for number, chance in enumerate(np.random.default_rng(0).normal(0, 0.3, 728)):
        day, hours = date(2027, 1, 1) + timedelta(number), (1.5 if is_low(number) else 4) + chance
        reading = Reading("time_out", "mum", hours, np.ones(1, bool))
        series = tests.series_of(reading)
        series.add(day, reading, hours)
        if any(news.shift for news in tests.judge([series], day)):
            told.append(number)
            series.accept()
    return told


def test_what_changed_in_the_same_way_a_year_ago_is_the_season():
    told = days_told(lambda day: day % 364 in WINTER)
    assert told
    assert max(told) < 364


def test_a_change_out_of_season_is_still_told():
    assert any(450 < day < 460 for day in days_told(lambda day: day in WINTER or day >= 450))


def test_last_years_illness_does_not_excuse_this_years():
    assert any(564 < day < 574 for day in days_told(lambda day: day % 364 in range(200, 214)))


def test_a_winter_that_stays_away_is_no_change():
    assert max(days_told(lambda day: day in WINTER)) < 364
