from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from benchmarks.corrections import mistakes
from benchmarks.labelled_home import LabelledHome, percent_wrong
from kettleon.daemon.snapshots import pack, unpack
from kettleon.evaluation.simulator import Change, Scenario
from kettleon.home.activities import Category, Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.settings import RecognitionSettings
from kettleon.recognition.learning import fit, is_due, is_outdated
from kettleon.sensors.wiring import AS_CONFIGURED, Findings
from support.pipeline import replay_into, rows
from support.taught_home import DAYS, TAUGHT_DAYS, days, taught_home, taught_model


def later_days(case, model):
    predicted, later = case.backtest(TAUGHT_DAYS, DAYS, model), case.on_days(TAUGHT_DAYS, DAYS)
    return predicted._make(grid[later] for grid in predicted), case.truth[later], case.true_categories[later]


def mean_recall(said, truth):
    return np.mean([(said[truth == name] == name).mean() for name in set(truth.ravel())])


def renamed(case, old, new):
    return [label._replace(activity=new) for label in case.labels if label.activity == old]


def test_a_steady_stream_of_labels_is_fitted_ever_less_often_but_at_least_weekly():
    fits = []
    for day in range(1, 60):
        last = fits[-1] * DAY if fits else None
        if is_due(day * DAY, last or 0, day * DAY, last, day * DAY):
            fits.append(day)
    assert fits[:5] == [1, 2, 4, 7, 13]
    assert set(np.diff(fits[4:])) == {7}


def test_the_last_labels_are_learned_once_they_stop_coming():
    assert not is_due(12 * DAY, 10 * DAY, 12 * DAY, 10 * DAY, 12 * DAY)
    assert is_due(12 * DAY, 10 * DAY, 12 * DAY, 10 * DAY, 13 * DAY)


def test_labels_bring_their_own_names_and_fewer_errors():
    predicted, truth, categories = later_days(taught_home(), taught_model())
    unlabelled, _, _ = later_days(taught_home(), None)
    assert percent_wrong(predicted.activity, truth) < percent_wrong(unlabelled.category, categories)
    assert mean_recall(predicted.category, categories) > mean_recall(unlabelled.category, categories)
    assert set(predicted.category[predicted.activity == "making_a_meal"]) == {Category.COOKING}
    assert predicted.confidence.mean() == pytest.approx((predicted.activity == truth).mean(), abs=0.06)


def test_the_same_labels_give_the_same_small_model():
    content = pack(taught_home().fit(0, TAUGHT_DAYS))
    assert content == pack(taught_model())
    assert len(content) < 4e6


def test_labels_for_one_activity_leave_the_others_their_basic_names():
    case = taught_home()
    model = replace(case, labels=renamed(case, "making_a_meal", "baking")).fit(0, TAUGHT_DAYS)
    (predicted, truth, _), (unlabelled, _, _) = later_days(case, model), later_days(case, None)
    seen_cooking = (truth == "making_a_meal") & (unlabelled.activity == "cooking")
    assert (predicted.activity[seen_cooking] == "baking").mean() > 0.7
    assert set(unlabelled.activity.ravel()) - {"cooking", "unknown"} <= set(predicted.activity.ravel())
    assert (predicted.category == unlabelled.category).mean() > 0.92


def test_a_named_routine_with_rounded_ends_keeps_its_category_and_does_not_spread():
    case = taught_home()
    washing = renamed(case, "bathroom", "washing")
    loose = [label._replace(start=label.start // 300 * 300, end=-(-label.end // 300) * 300) for label in washing]
    predicted, _, categories = later_days(case, replace(case, labels=loose).fit(0, TAUGHT_DAYS))
    unlabelled, _, _ = later_days(case, None)
    assert set(predicted.category[predicted.activity == "washing"]) == {Category.BATHROOM}
    assert (predicted.category != categories).mean() < (unlabelled.category != categories).mean() + 0.015


def test_fully_labelled_time_with_no_outing_does_not_teach_that_nobody_goes_out():
    case = taught_home()
    first_outing = min(label.start for label in case.labels if label.activity == "gone_out")
    model = case.fit(0, (first_outing - HOUR - case.time(0)) // HOUR / 24)
    (predicted, _, _), (unlabelled, _, _) = later_days(case, model), later_days(case, None)
    assert (predicted.category[unlabelled.category == Category.AWAY] == Category.AWAY).mean() > 0.8


def test_one_correction_does_not_overturn_every_night():
    case = taught_home()
    correction = Label("mum", "reading", case.time(2) + HOUR, case.time(2) + HOUR + 30 * MINUTE)
    predicted, truth, _ = later_days(case, replace(case, labels=[correction]).fit(1, TAUGHT_DAYS))
    assert (predicted.category[truth == "asleep"] == Category.SLEEPING).mean() > 0.93


def test_many_corrections_and_no_confirmation_do_not_overturn_what_was_right():
    """In this simulated home they cost two or three points. Taken for a fair sample, they would cost fifteen."""
    case = taught_home()
    stretches = mistakes(case, case.backtest(0, TAUGHT_DAYS), TAUGHT_DAYS, shortest_minutes=3)
    assert len(stretches) > 25
    predicted, _, categories = later_days(case, replace(case, labels=stretches).fit(0, TAUGHT_DAYS))
    unlabelled, _, _ = later_days(case, None)
    assert (predicted.category != categories).mean() < (unlabelled.category != categories).mean() + 0.04


def test_a_households_label_goes_to_whoever_seemed_to_be_doing_it():
    case = taught_home()
    labels = [label._replace(resident=None) for label in renamed(case, "making_a_meal", "baking")]
    predicted, truth, _ = later_days(case, replace(case, labels=labels).fit(0, TAUGHT_DAYS))
    assert (predicted.activity == "baking").any(axis=1)[(truth == "making_a_meal").any(axis=1)].mean() > 0.6
    assert (predicted.activity[np.isin(truth, ["asleep", "gone_out"])] == "baking").mean() < 0.01


@pytest.mark.parametrize(
    "label",
    [Label("mum", "unknown", 0, np.inf), Label("stranger", "reading", 0, np.inf), Label("mum", "reading", 0, HOUR)],
    ids=["unknown", "no resident", "before the sensors"],
)
def test_labels_that_teach_nothing_leave_no_model(label):
    case = taught_home()
    assert fit(case.home, [days(case, 0, 0.5)], [label], taught_model()) is None


def test_a_model_that_is_worse_on_a_day_that_neither_has_seen_is_not_promoted():
    case, good = taught_home(), taught_model()
    other = {"mum": "dad", "dad": "mum"}
    muddled = [
        label._replace(resident=other[label.resident]) if label.start < case.time(DAYS - 1) else label
        for label in case.labels
    ]
    assert fit(case.home, [case.frame], muddled, good) is good


def test_a_sound_model_passes_on_that_day():
    case = taught_home()
    assert fit(case.home, [case.frame], case.labels, taught_model()).taught_until > case.time(DAYS - 1)


def test_a_model_that_has_learned_a_new_name_is_promoted():
    case = taught_home()
    labels = [label for label in case.labels if label.activity != "making_a_meal"]
    labels += renamed(case, "making_a_meal", "baking")
    assert "baking" in fit(case.home, [days(case, 0, TAUGHT_DAYS)], labels, taught_model()).vocabulary.names


@pytest.mark.slow
def test_an_activity_last_labelled_months_ago_is_still_known():
    hobby = (Change("hobby", 0, 1, "mum", days=2), Change("hobby", 94, 1, "mum"))
    case = LabelledHome.simulated(Scenario(days=96, changes=hobby))
    model = fit(case.home, [days(case, 0, 2), days(case, 90, 94)], case.labels, None)
    said, later = case.backtest(94, 96, model).activity, case.on_days(94, 96)
    assert (said[later][case.truth[later] == "hobby"] == "hobby").mean() > 0.5


@pytest.mark.parametrize(
    "name", sorted(set(get_args(RecognitionSettings.model_fields["model"].annotation)) - {"default"})
)
def test_every_named_model_can_be_fitted_stored_and_run(name):
    case = taught_home()
    case = replace(case, home=case.home.model_copy(update={"recognition": RecognitionSettings(model=name)}))
    predicted, day = case.backtest(1, 2, unpack(pack(case.fit(0.25, 1)))), case.on_days(1, 2)
    for said in (predicted.live, predicted.activity):
        assert (said[day] == case.truth[day]).mean() > 0.25


def test_replay_learns_labels_as_the_clock_passes_them(tmp_path):
    case = taught_home()
    path = replay_into(tmp_path / "home.db", case.home, case.events.between(0, case.time(1.5)), labels=case.labels)
    [(first,)] = rows(path, "SELECT min(unixepoch(started_at)) FROM live_activities WHERE activity = 'asleep'")
    assert first == case.time(1) + HOUR + MINUTE


@pytest.mark.parametrize(
    ("found", "days", "expected"),
    [((), 30, False), ((1, 2), 13, False), ((1, 2), 14, True), ((0,), 1, True)],
    ids=["nothing", "motion", "motion, two weeks on", "the bed"],
)
def test_only_misread_motion_sensors_wait_for_the_next_fit(found, days, expected):
    motion = {f"m{number}": {"kind": "motion"} for number in range(11)}
    home = Home(sensors={"bed": {"kind": "pressure", "object": "bed"}, **motion})
    assert is_outdated(home, AS_CONFIGURED, Findings(edges_only=found), days * DAY) is expected
