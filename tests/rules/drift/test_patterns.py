"""Changes that no measure names, through the pipeline. The homes are simulated."""

import re

import pytest

from benchmarks.drift import drift_pipeline
from kettleon.daemon.pipeline import Inputs
from kettleon.evaluation.backtest import advance
from kettleon.evaluation.simulator import Change, Visit
from kettleon.home.alerts import Answer, Resolution
from kettleon.home.config import Home
from kettleon.rules.drift import DriftDetector
from kettleon.rules.learned import Learned
from support.changed_home import ONSET, SCENARIO, after_onset, in_the_kitchen_at_night, plain, without
from support.habits import Watched
from support.pipeline import raised


def kitchen_sensors():
    return [key for key, sensor in plain().home.sensors.items() if sensor.room == "kitchen"]


def endings(outcome):
    return [change.message for change in outcome.alerts if isinstance(change, Resolution)]


def pattern_days(outcome):
    return [day for days in outcome.patterns.values() for day in days]


def test_a_new_habit_is_one_alert_in_plain_words_however_long_it_lasts():
    (alert,) = raised(after_onset(in_the_kitchen_at_night(), 20))
    assert re.match(
        r"Mum has been in the kitchen between 01:00 and 04:00 on each of the last \d nights; before, on none of 2\d\. "
        "Based on the kitchen motion sensor",
        alert.message,
    )
    assert (alert.resident, alert.direction, alert.since) == ("mum", "up", SCENARIO.time(ONSET, 0))
    assert alert.time <= SCENARIO.time(ONSET + 7, 0)


def test_a_lost_habit_is_one_alert():
    (alert,) = raised(after_onset(without(kitchen_sensors(), 11, 15), 14))
    assert ("kitchen" in alert.message, alert.direction) == (True, "down")


def test_three_odd_nights_are_no_habit():
    assert not raised(after_onset(in_the_kitchen_at_night(3), 9))


def test_a_habit_that_passes_ends_its_alert_and_its_going_is_no_news():
    outcome = after_onset(in_the_kitchen_at_night(7), 20)
    assert len(raised(outcome)) == 1
    assert endings(outcome) == ["In the kitchen between 01:00 and 04:00: back to what is usual."]
    assert pattern_days(outcome)[-1].phase == "over"


@pytest.mark.parametrize(("kind", "days_told"), [("new_normal", []), ("expected", [ONSET + 15])])
def test_an_answer_ends_the_alert_and_only_an_expected_change_is_told_again(kind, days_told):
    events = in_the_kitchen_at_night()
    (first,) = raised(after_onset(events, 7))
    answer = Answer(SCENARIO.time(ONSET + 7, 9), kind, first.topic, SCENARIO.time(ONSET + 14, 9))
    outcome = after_onset(events, 20, [answer])
    assert len(endings(outcome)) == 1
    assert [alert.time for alert in raised(outcome)[1:]] == [SCENARIO.time(day, 0) for day in days_told]


def test_declared_guests_are_no_habit():
    guests = Answer(SCENARIO.time(ONSET, 0), "visitors", until=SCENARIO.time(ONSET + 8, 0))
    assert not raised(after_onset(in_the_kitchen_at_night(8), 12, [guests]))


@pytest.mark.parametrize("sensor", ["hall_motion", "fridge_door"])
def test_a_dead_sensor_is_no_habit(sensor):
    assert not raised(after_onset(without([sensor]), 12))


def test_a_carer_who_starts_to_come_each_morning_is_shown_and_raises_nothing():
    watched = Watched(days=34, pulse=True, visits=[Visit(24, hours=2, every_days=1, cleaning=True)])
    assert not watched.alerts
    assert {day.pattern.partition(" between")[0] for day in pattern_days(watched.outcome)} == {"Likely visitors"}


def test_an_unopened_pillbox_needs_no_rule_and_names_its_owner():
    watched = Watched(days=ONSET + 7, residents=2, changes=[Change("missed_medication", ONSET, 1, "dad")])
    (alert,) = watched.alerts
    assert re.match(r"Dad has not opened the pillbox on any of the last \d days; before, on ", alert.message)
    assert "stopped working would look the same" in alert.message


@pytest.fixture(scope="module")
def learned():
    """As stored on the second Monday of the new habit."""
    outcome = after_onset(in_the_kitchen_at_night(), 7)
    return raised(outcome)[0], Learned.decode(1, outcome.learned[SCENARIO.time(ONSET + 7, 0)].encode())


def test_a_pipeline_that_recalls_the_habit_keeps_its_alert_open_and_sees_it_end(learned):
    alert, past = learned
    pipeline = drift_pipeline(plain().home, int(SCENARIO.time(ONSET + 7, 0)))
    pipeline.recall(past)
    assert pipeline.open_alerts[alert.topic].message == alert.message
    outcome = advance(pipeline, Inputs(plain().events), int(SCENARIO.time(ONSET + 16, 0)))
    assert (raised(outcome), len(endings(outcome))) == ([], 1)


def test_the_habit_outlives_a_renamed_sensor_but_not_a_removed_one(learned):
    described = plain().home.model_dump()
    motion = described["sensors"].pop("kitchen_motion")
    renamed = described | {"sensors": described["sensors"] | {"pir": motion | {"formerly": ["kitchen_motion"]}}}
    kept, lost = (DriftDetector(Home(**home)).recall(learned[1].habits, 0) for home in (renamed, described))
    assert ([alert.evidence[0] for alert in kept], lost) == (["pir"], [])
