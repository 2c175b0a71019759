from datetime import date

import pytest

from kettleon.home.alerts import Answer
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Gap, State
from support.cottage import BED, COUPLE, ROOMS, SENSORS, SOFA, Cottage, endings, kinds
from support.pipeline import raised


def test_ordinary_days_raise_nothing():
    assert kinds(Cottage(BED).days(9).run()) == []


def test_a_collapse_on_the_first_day_raises_one_urgent_alert_in_plain_words():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "kitchen")
    (alert,) = raised(cottage.run(stopped + 3 * DAY))
    assert (alert.kind, alert.severity, alert.resident, alert.evidence) == ("inactivity", "urgent", "mum", ("kitchen",))
    assert HOUR < alert.time - stopped < 6 * HOUR
    assert "No sign of Mum moving about" in alert.message
    assert "at 10:00, from the kitchen motion sensor" in alert.message


def test_the_wait_shortens_as_a_regular_home_is_learned_and_patience_lengthens_it():
    def wait(days, **description):
        cottage = Cottage(**description).days(days)
        stopped = cottage.stop(days - 1, 14.5, "living")
        return raised(cottage.run(stopped + 14 * HOUR), "inactivity")[0].time - stopped

    assert wait(12) < wait(1)
    assert wait(1) < wait(1, alerts={"patience": 10})


def test_the_next_sign_of_life_ends_the_episode_with_a_word_and_a_later_silence_is_told_anew():
    cottage = Cottage().days(3)
    cottage.erase(cottage.at(1, 10), cottage.at(1, 19))
    stopped = cottage.stop(2, 10, "kitchen")
    outcome = cottage.run(stopped + 12 * HOUR)
    first, _second = raised(outcome)
    (ending,) = endings(outcome, first)
    assert ending.time == cottage.at(1, 19) + MINUTE
    assert ending.message.startswith("Someone is moving about again.")


def test_a_stray_trigger_does_not_end_the_episode():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    for hours in (9, 20, 31):
        cottage.use(stopped + hours * HOUR, "living")
    outcome = cottage.run(stopped + 2 * DAY)
    (alert,) = raised(outcome)
    assert endings(outcome, alert) == []


def test_a_door_that_nobody_walked_up_to_takes_nobody_out():
    cottage = Cottage(residents=COUPLE).days(2)
    stopped = cottage.stop(1, 9, "kitchen")
    cottage.use(stopped + 20 * MINUTE, "front_door")
    assert kinds(cottage.run(stopped + 14 * HOUR)) == ["inactivity"]


def test_a_restart_that_stamps_every_sensor_is_no_sign_of_life():
    plain, restarted = Cottage().days(2), Cottage().days(2)
    for cottage in (plain, restarted):
        stopped = cottage.stop(1, 8, "kitchen")
    for sensor in SENSORS:
        restarted.say(stopped + HOUR, sensor, State.UNAVAILABLE)
        restarted.say(stopped + HOUR + 20, sensor, State.FOUND_ON if sensor == "fridge" else State.FOUND_OFF)
    (expected,), (alert,) = (raised(cottage.run(stopped + DAY), "inactivity") for cottage in (plain, restarted))
    assert alert == expected


def test_blind_time_is_not_silence():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 9.5, "kitchen")
    outcome = cottage.run(stopped + 13 * HOUR, gaps=[Gap(stopped + 30 * MINUTE, stopped + 6 * HOUR, "down")])
    assert kinds(outcome) == ["blind", "inactivity"]
    alert = raised(outcome)[1]
    assert alert.time >= stopped + 9 * HOUR
    assert "5 h 30 min of that time the home was not being watched" in alert.message


def test_going_to_bed_while_kettleon_is_blind_raises_no_alarm_in_the_night():
    cottage = Cottage().days(3)
    gap = Gap(cottage.at(1, 15), cottage.at(1, 23), "down")
    cottage.erase(gap.start, gap.end)
    assert kinds(cottage.run(gaps=[gap])) == ["blind"]


def test_a_connection_that_keeps_dropping_cannot_hide_a_collapse():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 8, "kitchen")
    gaps = [Gap(stopped + hour * HOUR, stopped + hour * HOUR + 25 * MINUTE, "down") for hour in range(1, 14)]
    assert raised(cottage.run(stopped + 14 * HOUR, gaps=gaps), "inactivity")


def test_a_sensor_stuck_on_is_no_proof_of_life():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    cottage.say(stopped - MINUTE, "living", State.ON)
    (alert,) = raised(cottage.run(stopped + 12 * HOUR))
    assert alert.kind == "inactivity"
    assert alert.time < stopped + 6 * HOUR


@pytest.mark.parametrize("seconds_apart", [2, 100, 720])
def test_a_chattering_sensor_is_no_proof_of_life(seconds_apart):
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    for time in range(stopped + MINUTE, stopped + 12 * HOUR, seconds_apart):
        cottage.use(time, "living", 1)
    (alert,) = raised(cottage.run(stopped + 12 * HOUR), "inactivity")
    assert alert.time < stopped + 6 * HOUR


def test_a_fridge_motor_and_a_phone_are_no_proof_of_life():
    machines = {"plug": {"kind": "appliance", "object": "fridge"}, "phone": {"kind": "presence", "owner": "mum"}}
    cottage = Cottage(machines).days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    cottage.say(stopped, "phone", State.ON)
    cottage.potter(stopped, stopped + 6 * HOUR, "plug", minutes=30)
    assert kinds(cottage.run(stopped + 6 * HOUR)) == ["inactivity"]


def test_a_cat_neither_raises_an_alarm_at_night_nor_hides_a_collapse():
    cottage = Cottage(BED, pets=["cat"]).days(9)
    stopped = cottage.stop(8, 10, "kitchen", "fridge")
    cottage.potter(cottage.at(0, 8), stopped + DAY, "hall", "living", "kitchen", "bathroom", minutes=20)
    (alert,) = raised(cottage.run(stopped + DAY), "inactivity", "not_up", "overstay", "night_exit")
    assert stopped + 3 * HOUR < alert.time < stopped + 5 * HOUR
    assert "pet" in alert.message


def test_a_cat_does_not_hide_someone_who_stays_on_the_sofa_all_night():
    cottage = Cottage(BED | SOFA, pets=["cat"]).days(9)
    stopped = cottage.stop(8, 20, "fridge")
    cottage.say(stopped + MINUTE, "sofa", State.ON)
    cottage.potter(stopped, stopped + DAY, "hall", "living", "kitchen", minutes=20)
    (alert,) = raised(cottage.run(stopped + 12 * HOUR))
    assert alert.time - stopped == pytest.approx(8 * HOUR, abs=3 * MINUTE)


def test_someone_who_comes_home_and_falls_at_once_is_not_taken_to_be_out():
    cottage = Cottage().days(2)
    left = cottage.stop(1, 9, "hall", "front_door")
    cottage.use(left + 2 * HOUR, "front_door", 30)
    cottage.walk(left + 2 * HOUR + 5, "hall", "kitchen")
    assert kinds(cottage.run(left + 16 * HOUR)) == ["inactivity"]


def test_someone_left_behind_on_a_seat_is_still_watched():
    cottage = Cottage(SOFA, residents=COUPLE).days(2)
    left = cottage.stop(1, 9, "hall", "front_door")
    cottage.say(left - 10 * MINUTE, "sofa", State.ON)
    (alert,) = raised(cottage.run(left + 14 * HOUR))
    assert (alert.kind, alert.resident) == ("inactivity", None)


def test_not_getting_up_is_told_soon_after_the_usual_time():
    cottage = Cottage(BED).days(9)
    cottage.erase(cottage.at(9, 0))
    (alert,) = raised(cottage.run(cottage.at(9, 20)))
    assert alert.kind == "not_up"
    assert alert.time == cottage.at(9, 8.5)
    assert "latest start to a day in recent weeks was 07:00" in alert.message


def test_an_empty_bed_at_night_is_not_sleep():
    cottage = Cottage(BED).days(9)
    stopped = cottage.stop(8, 1, "bedroom")
    (alert,) = raised(cottage.run(stopped + 12 * HOUR))
    assert alert.time - stopped == pytest.approx(2 * HOUR, abs=2 * MINUTE)


def test_one_of_two_who_stays_in_bed_is_named_while_the_other_moves_about():
    cottage = Cottage(BED, residents=COUPLE).days(10)
    cottage.erase(cottage.at(9, 0), cottage.at(11, 0), "bed")
    cottage.say(cottage.at(9, 14), "bed", State.OFF)
    outcome = cottage.run(cottage.at(9, 16))
    (alert,) = raised(outcome)
    assert (alert.kind, alert.resident, alert.time) == ("not_up", "mum", cottage.at(9, 10))
    assert [ending.message for ending in endings(outcome, alert)] == ["Mum seems to be up now."]


def test_a_weight_left_on_the_bed_of_someone_who_is_up_and_about_is_not_urgent():
    cottage = Cottage(BED).days(4)
    cottage.erase(cottage.at(2, 0), cottage.at(9, 0), "bed")
    assert kinds(cottage.run()) == ["sensor_fault"]


@pytest.mark.parametrize("first_day", [date(2024, 3, 30), date(2024, 9, 21)])
def test_a_change_of_the_clocks_is_no_late_morning(first_day):
    assert kinds(Cottage(BED, first_day, timezone="Pacific/Auckland").days(10).run()) == []


@pytest.mark.parametrize(("answer", "alerts"), [("acknowledge", 2), ("expected", 2), ("new_normal", 1)])
def test_only_new_normal_allows_the_same_silence_another_day(answer, alerts):
    cottage = Cottage().days(9)
    for day in (7, 8):
        cottage.erase(cottage.at(day, 10), cottage.at(day, 17))
    first = raised(cottage.run())[0]
    outcome = cottage.run(answers=[Answer(first.time + 90, answer, first.topic, until=first.time + 9 * DAY)])
    assert len(raised(outcome)) == alerts
    assert endings(outcome, first)[0].time == (
        cottage.at(7, 17) + MINUTE if answer == "acknowledge" else first.time + 120
    )


def test_a_home_marked_as_empty_is_quiet_until_the_mark_runs_out():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    away = Answer(stopped, "away", until=stopped + 2 * DAY)
    (alert,) = raised(cottage.run(stopped + 3 * DAY, answers=[away]))
    assert away.until + 4 * HOUR <= alert.time < away.until + 6 * HOUR


def test_coming_back_early_resumes_the_watch_in_a_home_marked_as_empty():
    cottage = Cottage().days(2)
    left = cottage.stop(1, 10, "hall", "front_door")
    cottage.walk(left + DAY, "front_door", "hall", "kitchen")
    cottage.potter(left + DAY + MINUTE, left + DAY + HOUR, "kitchen", "living")
    outcome = cottage.run(left + 2 * DAY, answers=[Answer(left, "away", until=left + 9 * DAY)])
    assert kinds(outcome) == ["inactivity"]


def test_visitors_mode_never_silences_it():
    cottage = Cottage().days(2)
    stopped = cottage.stop(1, 10, "kitchen")
    visitors = Answer(stopped - HOUR, "visitors", until=stopped + DAY)
    assert kinds(cottage.run(stopped + 8 * HOUR, answers=[visitors])) == ["inactivity"]


@pytest.mark.parametrize(
    "description",
    [
        {"sensors": {"kitchen": {"kind": "motion"}}},
        {"sensors": {"kitchen": {"kind": "motion", "reports": "pulse", "room": "kitchen"}}, "rooms": ROOMS},
        {"sensors": {"kitchen": {"kind": "motion"}}, "pets": ["cat"]},
    ],
)
def test_the_barest_home_is_watched(description):
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "kitchen")
    cottage.home = Home.model_validate(description)
    assert kinds(cottage.run(stopped + 14 * HOUR)) == ["inactivity"]
