import pytest

from kettleon.home.alerts import Answer
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import State
from support.cottage import BED, COUPLE, SENSORS, Cottage, endings, kinds
from support.pipeline import raised


def go_out(cottage, start, end):
    cottage.erase(start - MINUTE, end + MINUTE)
    cottage.walk(start, "hall", "front_door")
    cottage.walk(end, "front_door", "hall", "living")


def test_a_day_out_raises_nothing_even_with_a_stray_trigger_in_it():
    cottage = Cottage().days(2)
    go_out(cottage, cottage.at(1, 8), cottage.at(1, 19))
    cottage.use(cottage.at(1, 10), "living")
    assert kinds(cottage.run()) == []


@pytest.mark.parametrize(
    ("residents", "minutes", "expected"),
    [
        ({"mum": {}}, [15], []),
        ({"mum": {}}, [5], ["inactivity"]),
        ({"mum": {}}, [15, 25], ["inactivity"]),
        (COUPLE, [15], ["inactivity"]),
    ],
)
def test_one_trigger_well_after_someone_who_lives_alone_has_left_is_a_stray(residents, minutes, expected):
    cottage = Cottage(residents=residents).days(2)
    left = cottage.stop(1, 7.5, "hall", "front_door")
    for minute in minutes:
        cottage.use(left + minute * MINUTE, "living")
    assert kinds(cottage.run(left + 11 * HOUR)) == expected


def test_a_sensor_that_fires_a_few_times_in_a_home_left_all_day_is_no_homecoming():
    cottage = Cottage().days(2)
    left = cottage.stop(1, 8, "hall", "front_door")
    cottage.walk(left + 14 * HOUR, "living", "living", "living")
    assert kinds(cottage.run(left + 2 * DAY)) == ["not_returned"]


@pytest.mark.parametrize(("residents", "severity"), [({"mum": {}}, "urgent"), (COUPLE, "notice")])
def test_being_out_late_is_urgent_only_for_someone_who_lives_alone(residents, severity):
    cottage = Cottage(residents=residents).days(3)
    go_out(cottage, cottage.at(1, 16), cottage.at(2, 9))
    outcome = cottage.run()
    (alert,) = raised(outcome)
    assert (alert.kind, alert.severity) == ("not_returned", severity)
    assert alert.time == pytest.approx(cottage.at(2, 0), abs=MINUTE)
    assert [ending.message for ending in endings(outcome, alert)] == ["Someone is at home again."]


def test_a_holiday_brings_one_question_and_no_faults_and_the_watch_resumes():
    cottage = Cottage(BED).days(25)
    go_out(cottage, cottage.at(8, 10), cottage.at(22, 15))
    for day in (11, 15):
        cottage.use(cottage.at(day, 3), "living")
    stopped = cottage.stop(24, 10, "kitchen")
    outcome = cottage.run(stopped + 5 * HOUR)
    assert kinds(outcome) == ["not_returned", "inactivity"]
    assert outcome.faults == []


def test_a_holiday_that_was_announced_brings_nothing():
    cottage = Cottage().days(6)
    go_out(cottage, cottage.at(1, 10), cottage.at(5, 15))
    assert kinds(cottage.run(answers=[Answer(cottage.at(1, 8), "away", until=cottage.at(5, 18))])) == []


def test_a_phone_that_leaves_stands_in_for_a_door_sensor():
    sensors = {key: sensor for key, sensor in SENSORS.items() if key != "front_door"}
    cottage = Cottage(sensors=sensors | {"phone": {"kind": "presence", "owner": "mum"}}).days(2)
    left = cottage.stop(1, 10, "hall")
    cottage.use(cottage.at(0, 7), "phone", left + 5 * MINUTE - cottage.at(0, 7))
    assert kinds(cottage.run(left + DAY)) == ["not_returned"]


def test_going_out_at_night_is_urgent_within_minutes_however_often_it_happens():
    cottage = Cottage().days(5)
    for day in range(1, 5):
        cottage.walk(cottage.at(day, 3) - 10, "bedroom")
        cottage.walk(cottage.at(day, 3), "hall", "front_door", "hall")
        cottage.walk(cottage.at(day, 3.5), "front_door", "hall", "bedroom")
    outcome = cottage.run()
    assert kinds(outcome) == ["night_exit"] * 4
    alert = raised(outcome)[-1]
    assert alert.time - cottage.at(4, 3) == pytest.approx(10 * MINUTE, abs=MINUTE)
    assert "Mum may have gone out in the night" in alert.message
    assert endings(outcome, alert)[-1].time == cottage.at(4, 3.5) + MINUTE


def test_a_partner_turning_in_bed_is_not_the_wanderer_coming_back():
    beds = BED | {"other_bed": BED["bed"] | {"owner": "dad"}}
    cottage = Cottage(beds, residents=COUPLE).days(2)
    left = cottage.at(1, 3)
    cottage.say(left - 30, "bed", State.OFF)
    cottage.walk(left, "hall", "front_door")
    cottage.say(left + 4 * MINUTE, "other_bed", State.OFF)
    cottage.say(left + 4 * MINUTE + 5, "other_bed", State.ON)
    assert kinds(cottage.run(left + HOUR)) == ["night_exit"]


def test_checking_the_door_and_going_back_to_bed_is_nothing():
    cottage = Cottage().days(2)
    cottage.walk(cottage.at(1, 3), "bedroom", "hall", "front_door", "hall", "bedroom")
    assert kinds(cottage.run()) == []


def test_a_door_that_fires_by_itself_at_night_soon_stops_raising_alarms():
    cottage = Cottage().days(7)
    for day in range(1, 7):
        cottage.use(cottage.at(day, 3), "front_door")
    assert kinds(cottage.run()) == ["night_exit"] * 2


def test_an_open_door_that_reads_shut_during_a_restart_is_no_exit():
    cottage = Cottage().days(2)
    cottage.say(cottage.at(0, 20), "front_door", State.ON)
    for seconds, state in ((0, State.UNAVAILABLE), (5, State.FOUND_OFF), (25, State.FOUND_ON)):
        cottage.say(cottage.at(1, 3) + seconds, "front_door", state)
    assert kinds(cottage.run(cottage.at(1, 8))) == ["door_open"]


def test_a_walk_round_the_bedroom_is_nothing():
    cottage = Cottage().days(2)
    cottage.walk(cottage.at(1, 3), *["bedroom"] * 40)
    assert kinds(cottage.run()) == []


def test_guests_may_leave_at_night():
    cottage = Cottage().days(2)
    cottage.walk(cottage.at(1, 2), "hall", "front_door")
    assert kinds(cottage.run()) == ["night_exit"]
    assert kinds(cottage.run(answers=[Answer(cottage.at(0, 18), "visitors", until=cottage.at(1, 12))])) == []
