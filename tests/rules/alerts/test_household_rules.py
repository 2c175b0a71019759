from datetime import date

import pytest
from pydantic import ValidationError

from kettleon.home.alerts import Answer
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import Gap
from kettleon.home.settings import AlertSettings
from support.cottage import Cottage, endings, kinds
from support.pipeline import raised

PILLBOX = {"pillbox": {"kind": "item", "room": "kitchen", "object": "pillbox", "owner": "mum"}}


def with_pills(days, taken, rule=None, **description):
    alerts = {"missed": {"morning_pills": {"sensors": ["pillbox"], "after": "06:00", "by": "10:00"} | (rule or {})}}
    cottage = Cottage(PILLBOX, alerts=alerts, **description).days(days)
    for day, hour in taken:
        cottage.use(cottage.at(day, hour), "pillbox")
    return cottage


def test_a_missed_pillbox_is_told_at_its_deadline_and_ends_when_it_is_opened():
    cottage = with_pills(4, [(1, 9.99), (2, 5), (2, 11), (3, 8)])
    outcome = cottage.run()
    (alert,) = raised(outcome)
    assert (alert.kind, alert.severity, alert.resident, alert.time) == ("missed", "notice", "mum", cottage.at(2, 10))
    assert alert.message == "Morning pills: nothing from Mum's pillbox sensor between 06:00 and 10:00."
    assert [(one.time, one.message) for one in endings(outcome, alert)] == [
        (cottage.at(2, 11) + MINUTE, "Morning pills: done now.")
    ]


def test_each_missed_day_is_told_but_only_on_the_days_asked_for():
    cottage = with_pills(7, [], {"days": ["tue", "wed", "sat"]})
    assert [alert.time for alert in raised(cottage.run())] == [cottage.at(day, 10) for day in (1, 2, 5)]


@pytest.mark.parametrize("first_day", [date(2024, 3, 29), date(2024, 10, 25)])
def test_a_deadline_in_the_hour_that_the_clocks_skip_or_repeat_falls_once(first_day):
    cottage = with_pills(4, [], {"after": "21:00", "by": "01:30"}, first_day=first_day, timezone="Europe/London")
    assert kinds(cottage.run()) == ["missed"] * 3


def test_it_says_so_when_it_could_not_see_and_keeps_quiet_while_nobody_is_home():
    cottage = with_pills(3, [])
    away = Answer(cottage.at(2, 6), "away", until=cottage.at(2, 9))
    outcome = cottage.run(gaps=[Gap(cottage.at(1, 8), cottage.at(1, 8.25), "down")], answers=[away])
    (alert,) = raised(outcome)
    assert "could not be seen for 15 minutes" in alert.message


def test_a_rule_can_be_excused_for_some_days():
    cottage = with_pills(5, [])
    expected = Answer(cottage.at(1, 11), "expected", "missed:morning_pills", until=cottage.at(4, 0))
    assert [alert.time for alert in raised(cottage.run(answers=[expected]))] == [cottage.at(1, 10), cottage.at(4, 10)]


@pytest.mark.parametrize("door", ["front_door", "fridge"])
def test_a_door_left_open_is_told_once(door):
    cottage = Cottage().days(1)
    cottage.erase(cottage.at(0, 10), cottage.at(0, 14), door)
    cottage.use(cottage.at(0, 10), door, 3 * HOUR)
    outcome = cottage.run()
    (alert,) = raised(outcome)
    assert (alert.kind, alert.time, alert.evidence) == ("door_open", cottage.at(0, 10.5), (door,))
    assert len(endings(outcome, alert)) == 1


def test_a_door_that_is_often_left_open_for_a_while_is_learned():
    cottage = Cottage().days(5)
    for day in range(5):
        cottage.use(cottage.at(day, 10), "front_door", HOUR)
    assert kinds(cottage.run()) == ["door_open"] * 2


@pytest.mark.parametrize(
    "settings",
    [
        {"overstay_minutes": 0},
        {"patience": float("nan")},
        {"night_from": "05:00"},
        {"night_from": "23:00Z"},
        {"missed": {"pills": {"sensors": [], "by": "10:00"}}},
        {"missed": {"pills": {"sensors": ["pillbox"], "by": "00:00"}}},
    ],
)
def test_settings_that_could_never_work_are_refused(settings):
    with pytest.raises(ValidationError):
        AlertSettings.model_validate(settings)
