"""Mining, on made-up counts."""

from datetime import date, timedelta

import numpy as np

from kettleon.rules.drift.patterns.counts import DayCounts, Occurrence
from kettleon.rules.drift.patterns.search import ALL_DAY, SupportTable, threshold

KITCHEN, HALL = Occurrence("room", "kitchen"), Occurrence("room", "hall")
VISITS = KITCHEN._replace(manner="visit")
WORKING = {"k": "kitchen", "h": "hall"}


def counts(seed=0):
    """(days, occurrences, hours), for the kitchen, visits to it, and the hall."""
    hourly = np.random.default_rng(seed).poisson(3, (35, 3, 24))
    hourly[:, :, :7] = 0
    return hourly


def mined(hourly, working=lambda day: WORKING, **options):
    days = [
        DayCounts(
            date(2027, 1, 1) + timedelta(n), working(n), [KITCHEN, VISITS, HALL], day.astype("u1").tobytes().hex()
        )
        for n, day in enumerate(hourly)
    ]
    return {(*each.pattern, each.direction) for each in SupportTable(days).mine(0.25, **options)}


def test_counts_that_only_vary_by_chance_give_nothing():
    assert not any(mined(counts(seed)) for seed in range(30))


def test_what_has_appeared_and_what_has_gone_are_both_found():
    hourly = counts()
    hourly[-5:, 0, 2], hourly[-5:, 2, 12:15] = 5, 0
    found = mined(hourly)
    assert {(KITCHEN, (1, 3), "up"), (HALL, (12, 3), "down")} <= found
    assert {(what, direction) for what, _, direction in found} == {(KITCHEN, "up"), (HALL, "down")}


def test_a_pattern_that_has_emerged_is_not_given_again_with_more_items():
    hourly = counts()
    hourly[-5:, :2] *= 4
    assert mined(hourly) == {(KITCHEN, ALL_DAY, "up")}


def test_three_wild_days_are_not_enough():
    hourly = counts()
    hourly[-3:, 0, 2] = 60
    assert not mined(hourly)


def test_a_room_is_not_compared_with_days_on_which_it_had_other_sensors():
    hourly = counts()
    hourly[-7:, ::2] *= 4
    assert mined(hourly, lambda day: WORKING | ({"new": "kitchen"} if day >= 28 else {})) == {(HALL, ALL_DAY, "up")}


def test_keeping_to_the_old_clock_does_not_show_in_the_whole_day():
    hourly = counts()
    hourly[:, :, :9] = hourly[:, :, 17:] = 0
    hourly[:, :, 9] = hourly[:, :, 16] = 1
    hourly[-6:] = np.roll(hourly[-6:], 1, axis=2)
    assert mined(hourly)
    assert not mined(hourly, by_the_clock=False)


def test_more_patterns_or_a_smaller_budget_need_more_evidence():
    assert threshold(0.5, 10) < min(threshold(0.5, 1000), threshold(0.1, 10)) < threshold(0, 10)
