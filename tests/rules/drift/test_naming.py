"""The tests and the naming, on made-up daily readings."""

from datetime import date, timedelta

import numpy as np
import pytest

from kettleon.rules.drift.measure_tests import AlertBudget, MeasureTests
from kettleon.rules.drift.period import Reading
from kettleon.rules.drift.priors import CRITERIA

DAYS, ONSET = 42, 28


def told(series, whole=None):
    """Whose kitchen use is told of, from each one's daily minutes. By default the whole is their sum."""
    drift, names = MeasureTests(per_month=0.1), []  # about its share of the default
    series = {None: sum(series.values()) if whole is None else whole, **series} if len(series) > 1 else series
    for number, values in enumerate(zip(*series.values(), strict=True)):
        day, tracks = date(2027, 1, 1) + timedelta(number), []
        for resident, value in zip(series, values, strict=True):
            inferred = len(series) > 1 and bool(resident)
            reading = Reading("kitchen_use", resident, value, np.ones(1, bool), inferred=inferred)
            tracks.append(drift.series_of(reading))
            tracks[-1].add(day, reading, value)
        names += [news.series.resident for news in drift.judge(tracks, day) if news.shift]
    return names


def minutes(seed, factor=1.0, days=DAYS):
    return np.random.default_rng(seed).lognormal(5, 0.15, days) * np.where(np.arange(days) < ONSET, 1, factor)


def test_one_who_changes_is_named_alone():
    assert told({"mum": minutes(1), "dad": minutes(2, 0.3)}) == ["dad"]


@pytest.mark.parametrize("seed", range(4))
def test_when_both_change_it_is_never_put_down_to_one_alone(seed):
    assert set(told({"mum": minutes(seed, 0.4), "dad": minutes(seed + 10, 0.4)})) in ({None}, {"mum", "dad"})


def test_recognition_moving_minutes_from_one_resident_to_the_other_is_no_drift():
    assert told({"mum": minutes(1, 1.7), "dad": minutes(2, 0.3)}) == []


def test_where_recognition_only_guesses_a_change_is_the_households_and_seldom_pinned_on_anyone():
    names = []
    for seed in range(60):
        whole, share = minutes(seed, 0.6), np.random.default_rng(seed + 100).beta(6, 6, DAYS)
        names += told({"mum": whole * share, "dad": whole * (1 - share)}, whole)[:1]
    assert len(names) == 60
    assert names.count(None) >= 48


def test_a_named_change_is_told_once_and_again_only_when_it_goes_further():
    steady = {"mum": minutes(1, days=60), "dad": minutes(2, 0.4, days=60)}
    further = {**steady, "dad": steady["dad"] * np.where(np.arange(60) < 40, 1, 0.2)}
    assert (told(steady), told(further)) == (["dad"], ["dad", "dad"])


def test_a_change_too_small_to_show_in_a_week_often_shows_in_a_fortnight():
    def share_told(days):
        return np.mean([bool(told({"mum": minutes(seed, 0.8, ONSET + days)})) for seed in range(60)])

    assert share_told(14) > share_told(8) + 0.1


def test_a_wild_weekend_is_no_drift_but_four_such_days_are():
    def share_told(days):
        wild = np.where((np.arange(DAYS) >= ONSET) & (np.arange(DAYS) < ONSET + days), 0.05, 1)
        return np.mean([bool(told({"mum": minutes(seed) * wild})) for seed in range(30)])

    assert max(share_told(2), share_told(3)) <= 0.1  # which is the budget for the time watched
    assert share_told(4) == 1


def test_a_decline_too_slow_for_the_rolling_baseline_is_found_against_the_fixed_one():
    assert told({"mum": minutes(1, days=400) * 0.998 ** np.arange(400)})


def test_the_more_there_is_to_watch_the_more_each_test_must_show():
    alone, couple = (AlertBudget(0.5, list(CRITERIA) * residents).threshold("wake_time", "up") for residents in (1, 2))
    assert AlertBudget(1, list(CRITERIA)).threshold("wake_time", "up") < alone < couple
    assert AlertBudget(1, list(CRITERIA) * 2).threshold("wake_time", "up") == pytest.approx(alone)
