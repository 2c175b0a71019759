from dataclasses import replace

import numpy as np
import pytest

from kettleon.recognition.models.epsicar.model import EpSicar
from kettleon.recognition.models.epsicar.profiles import NEVER, NONE, learn_profiles
from kettleon.recognition.models.epsicar.segmentation import PAIR_COST, adjust_boundaries, explain, follow, score
from kettleon.recognition.models.recogniser import NOT_INVOLVED, UNLABELLED, Labelled
from support.labelled import ACTIVITIES, toy

COOK, WASH, WATCH, SLEEP = range(4)


def runs(*stays):
    """From (activity, steps) in order."""
    return np.repeat(*np.transpose(stays))


def steps_of(activities):
    """Each activity has an item of its own."""
    return np.eye(4, dtype=bool)[activities]


@pytest.fixture(scope="module")
def profiles():
    """Learned from days in which nothing is ever interrupted or done at once."""
    labels = np.tile(runs((COOK, 20), (WASH, 6), (WATCH, 20), (SLEEP, 60)), 6)
    return learn_profiles(steps_of(labels), labels, np.arange(len(labels)) > 0, seed=0)


def test_it_learns_mean_lengths_what_follows_what_and_each_activitys_pattern(profiles):
    assert profiles.lengths.tolist() == [20, 6, 20, 60]
    assert profiles.follows.argmax(axis=1).tolist() == [WASH, WATCH, SLEEP, COOK, COOK]
    waits = np.array([0, 6, 19, NEVER])  # washing's item comes just too late for its window
    assert profiles.pattern_scores(waits, np.arange(4), profiles.lengths).tolist() == [1, 0, 1, 0]


def test_a_gap_in_the_labels_ends_an_instance_and_is_no_transition():
    labels = runs((COOK, 20), (WASH, 4))
    learned = learn_profiles(steps_of(labels), labels, ~np.isin(np.arange(24), [0, 10, 20]), seed=0)
    assert learned.lengths.tolist() == [10, 4]
    assert learned.follows[COOK].tolist() == [0.5, 0.5]


def test_a_pair_takes_the_summed_length_the_mean_pattern_score_and_the_greater_relevance(profiles):
    relevance = steps_of(runs((COOK, 10), (WASH, 3), (SLEEP, 50))).astype(float)
    pairs, waits = np.array([[COOK, COOK], [COOK, WASH]]), np.array([0, NEVER, NEVER, 13])
    alone, paired = score(profiles, pairs, waits, relevance, SLEEP)
    transition = profiles.follows[SLEEP, COOK]
    assert alone == pytest.approx(profiles.total(10 / 20, 1, transition))
    assert paired == pytest.approx(profiles.total(13 / 26, 1 / 2, transition) - PAIR_COST)


@pytest.mark.parametrize("guess", [2, 7, 11])
def test_a_boundary_moves_to_where_the_running_difference_peaks(guess):
    relevance = steps_of(runs((COOK, 3), (WASH, 1), (COOK, 3), (WASH, 5))).astype(float)
    moved = adjust_boundaries(runs((COOK, guess), (WASH, 12 - guess)), relevance)
    assert moved.tolist() == runs((COOK, 7), (WASH, 5)).tolist()


def test_activities_in_turn_get_their_own_boundaries_and_no_second_activity(profiles):
    truth = runs((COOK, 31), (WASH, 8), (WATCH, 9), (SLEEP, 75))
    main, second = explain(profiles, steps_of(truth))
    assert main.tolist() == truth.tolist()
    assert (second == NONE).all()


def test_cooking_is_the_second_activity_during_a_short_break_but_not_a_long_one(profiles):
    truth = runs((COOK, 10), (WASH, 6), (COOK, 10))
    main, second = explain(profiles, steps_of(truth))
    assert main.tolist() == truth.tolist()
    assert second.tolist() == runs((NONE, 10), (COOK, 6), (NONE, 10)).tolist()
    assert (explain(profiles, steps_of(runs((COOK, 10), (WASH, 40), (COOK, 10)))).second == NONE).all()


def test_two_activities_whose_steps_alternate_are_both_going_on(profiles):
    main, second = explain(profiles, steps_of(np.tile([COOK, WATCH], 20)))
    assert all({*pair} == {COOK, WATCH} for pair in zip(main, second, strict=True))


def test_patterns_settle_what_relevance_cannot(profiles):
    blind = replace(profiles, weights=0 * profiles.weights, bias=0 * profiles.bias)
    assert explain(blind, steps_of([WATCH])).main.tolist() == [WATCH]


def test_live_it_follows_a_change_within_two_steps(profiles):
    main, _ = follow(profiles, steps_of(runs((COOK, 10), (WASH, 6))), None)
    assert (main[:10] == COOK).all()
    assert (main[11:] == WASH).all()


def test_only_the_resident_who_broke_off_has_a_second_activity():
    model = EpSicar().fit([toy("tick", seed) for seed in range(4)], ACTIVITIES)
    rows, labels = toy("tick", 5)
    own, other = (labels == labels[0]).T
    stay, errand = np.flatnonzero(own & other)[5:15], np.flatnonzero(~own & other)[5:15]
    second = model.second_activities(rows[np.r_[stay, errand, stay]])
    assert (second[11:19, 0] == labels[0, 0]).all()
    assert (second[:, 1] == UNLABELLED).all()


def test_a_resident_who_never_had_a_part_in_an_event_is_given_none():
    rows, labels = toy("event", 0)
    model = EpSicar().fit([Labelled(rows, labels * [1, NOT_INVOLVED])], ACTIVITIES)
    assert (model.decode(rows)[:, 1] == NOT_INVOLVED).all()
    assert (model.second_activities(rows)[:, 1] == UNLABELLED).all()


def test_segments_and_no_rows_have_no_second_activity():
    segments, ticks = (EpSicar().fit([toy(unit, 0)], ACTIVITIES) for unit in ("segment", "tick"))
    assert (segments.second_activities(toy("segment", 1).rows) == UNLABELLED).all()
    assert ticks.second_activities(toy("tick", 1).rows[:0]).shape == (0, 2)
