"""An urgent alert ends on as much evidence as raised it, or on an answer to it, and on nothing else."""

import pytest

from kettleon.home.alerts import LAPSED, Answer
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import Gap, State
from support.cottage import BED, COUPLE, Cottage, endings
from support.pipeline import raised

KETTLE = {"kettle": {"kind": "appliance", "room": "kitchen", "object": "stove"}}
PILLS = {"pills": {"kind": "item", "room": "kitchen", "object": "pillbox"}}


def the_alert(outcome, kind):
    (alert,) = raised(outcome, kind)
    return alert, [ending.message for ending in endings(outcome, alert)]


@pytest.mark.parametrize("sensor", ["kettle", "fridge", "bed", "kitchen"])
@pytest.mark.parametrize("times", [1, 2, 6])
def test_one_sensor_s_glitches_do_not_call_off_a_collapse(sensor, times):
    cottage = Cottage(KETTLE | BED).days(3)
    stopped = cottage.stop(2, 10, "hall", "living")
    for glitch in range(times):
        cottage.use(stopped + 8 * HOUR + glitch * 5 * MINUTE, sensor, seconds=2)
    assert the_alert(cottage.run(stopped + 12 * HOUR), "inactivity")[1] == []


@pytest.mark.parametrize("signs", [("living", "hall"), ("kitchen", "kettle")])
def test_two_sensors_do(signs):
    cottage = Cottage(KETTLE).days(3)
    stopped = cottage.stop(2, 10, "hall", "living")
    for step, sensor in enumerate(signs):
        cottage.use(stopped + 8 * HOUR + step * 2 * MINUTE, sensor)
    (ending,) = the_alert(cottage.run(stopped + 9 * HOUR), "inactivity")[1]
    assert ending.startswith("Someone is moving about again")


def test_a_closed_alert_is_armed_again_by_the_faintest_sign():
    cottage = Cottage().days(3)
    stopped = cottage.stop(2, 8, "hall", "living")
    cottage.use(stopped + 6 * HOUR, "living")
    outcome = cottage.run(stopped + 20 * HOUR, answers=[Answer(stopped + 5.5 * HOUR, "expected", "inactivity")])
    assert len(raised(outcome, "inactivity")) == 2


def test_a_stray_trigger_does_not_call_off_a_bathroom_alert():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.use(stopped + HOUR, "bathroom")
    assert the_alert(cottage.run(stopped + 2 * HOUR), "overstay")[1] == []


@pytest.mark.parametrize("lost", ["everything", "the room"])
def test_losing_sight_of_the_bathroom_does_not_empty_it(lost):
    cottage = Cottage(residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.potter(stopped + 5 * MINUTE, stopped + 3 * HOUR, "kitchen", "fridge", minutes=1)
    gaps = [Gap(stopped + HOUR, stopped + 2 * HOUR, "no connection")] if lost == "everything" else []
    if not gaps:
        cottage.say(stopped + HOUR, "bathroom", State.UNAVAILABLE)
    assert the_alert(cottage.run(stopped + 3 * HOUR, gaps=gaps), "overstay")[1] == []


@pytest.mark.parametrize("mode", ["visitors", "away"])
def test_a_mode_does_not_end_a_night_exit_and_coming_back_does(mode):
    cottage = Cottage().days(2)
    left = cottage.stop(2, 3, "bedroom", "hall", "front_door")
    answers = [Answer(left + HOUR, mode, until=left + DAY)]
    assert the_alert(cottage.run(left + 2 * HOUR, answers=answers), "night_exit")[1] == []
    cottage.walk(left + 2 * HOUR, "front_door", "hall", "bedroom")
    outcome = cottage.run(left + 3 * HOUR, answers=answers)
    assert the_alert(outcome, "night_exit")[1] == ["Someone is moving about indoors again."]


def test_away_mode_ends_a_notice_and_says_so():
    cottage = Cottage(residents=COUPLE).days(2)
    left = cottage.stop(1, 10, "living", "hall", "front_door")
    outcome = cottage.run(left + DAY, answers=[Answer(left + 20 * HOUR, "away", until=left + 9 * DAY)])
    assert the_alert(outcome, "not_returned")[1] == ["The home has been marked as empty."]


def test_an_answer_to_an_earlier_alert_does_not_close_the_next():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.walk(stopped + HOUR, "bathroom", "hall", "kitchen", "hall", "bathroom")
    first = raised(cottage.run(stopped + HOUR))[0]
    late = Answer(stopped + 2 * HOUR, "expected", first.topic, raised_at=first.time)
    outcome = cottage.run(stopped + 2.5 * HOUR, answers=[late])
    assert len(raised(outcome, "overstay")) == 2
    assert len(endings(outcome, first)) == 1


def test_an_urgent_missed_rule_stands_until_the_next_day_s_takes_its_place():
    rule = {"sensors": ["pills"], "by": "10:00", "severity": "urgent"}
    cottage = Cottage(PILLS, alerts={"missed": {"pills": rule}}).days(3)
    outcome = cottage.run(cottage.at(2, 12))
    first, second = raised(outcome, "missed")
    assert [(ending.time, ending.message) for ending in endings(outcome, first)] == [(second.time, LAPSED)]


def told_at(cottage, until, gaps=()):
    return raised(cottage.run(until, gaps=gaps), "inactivity", "not_up")[0].time


def test_a_short_blindness_late_in_a_silence_delays_the_alert_by_no_more_than_its_length():
    cottage = Cottage().days(10)
    stopped = cottage.stop(9, 20, "hall", "living")
    gap = Gap(stopped + 1.5 * HOUR, stopped + 1.5 * HOUR + 20 * MINUTE, "no connection")
    assert told_at(cottage, stopped + DAY, [gap]) <= told_at(cottage, stopped + DAY) + 20 * MINUTE


@pytest.mark.parametrize(("extra", "by"), [(BED, 0.5), (None, 8.6)])
def test_blindness_at_bedtime_waits_only_while_sleep_could_explain_the_stillness(extra, by):
    cottage = Cottage(extra).days(10)
    stopped = cottage.stop(9, 21.9, "hall", "living")
    gap = Gap(stopped + MINUTE, stopped + 22 * MINUTE, "no connection")
    assert cottage.at(9, 23) < told_at(cottage, stopped + DAY, [gap]) <= cottage.at(10, by)
