from kettleon.home.alerts import Answer
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import Gap, State
from support.cottage import SENSORS, Cottage, endings, kinds
from support.pipeline import raised, replay_into, rows


def lose(cottage, start, seconds, sensors=tuple(SENSORS)):
    cottage.erase(start, start + seconds, *sensors)
    for sensor in sensors:
        cottage.say(start, sensor, State.UNAVAILABLE)
        cottage.say(start + seconds, sensor, State.FOUND_OFF)


def test_three_blind_minutes_are_nothing_and_hours_are_one_alert_with_no_inactivity_or_faults():
    cottage = Cottage().days(3)
    lose(cottage, cottage.at(1, 10), 3 * MINUTE)
    lose(cottage, cottage.at(2, 10), 6 * HOUR)
    outcome = cottage.run()
    (alert,) = raised(outcome)
    assert (alert.kind, alert.time) == ("blind", cottage.at(2, 10.5))
    assert [ending.message for ending in endings(outcome, alert)] == ["Kettleon can see the home again."]


def test_a_phone_that_is_still_reachable_does_not_hide_blindness():
    cottage = Cottage({"phone": {"kind": "presence"}}).days(2)
    lose(cottage, cottage.at(1, 10), 8 * HOUR)
    assert kinds(cottage.run()) == ["blind"]


def test_a_pause_that_the_family_asked_for_is_no_news():
    cottage = Cottage().days(2)
    assert kinds(cottage.run(gaps=[Gap(cottage.at(1, 10), cottage.at(1, 14), "paused")])) == []


def test_a_wholly_silent_home_is_inactive_and_never_blind_or_faulty():
    cottage = Cottage().days(9)
    stopped = cottage.stop(8, 10, "kitchen")
    outcome = cottage.run(stopped + 6 * DAY)
    assert (kinds(outcome), outcome.faults) == (["inactivity"], [])


def test_one_sensor_out_of_reach_is_a_fault_that_ends_a_day_after_it_is_mended():
    cottage = Cottage().days(3)
    lose(cottage, cottage.at(1, 10), 3 * HOUR, ["fridge"])
    outcome = cottage.run()
    (alert,) = raised(outcome)
    assert alert.message.startswith("The kitchen fridge sensor has been out of reach since 10:00.")
    assert [ending.time for ending in endings(outcome, alert)] == [cottage.at(2, 13) + MINUTE]


def test_a_bedroom_radar_may_hold_all_night_but_not_for_three_days_through_an_outing():
    cottage = Cottage({"radar": {"kind": "motion", "room": "bedroom"}}).days(7)
    for day in range(3):
        cottage.use(cottage.at(day, 22), "radar", 9 * HOUR)
    assert kinds(cottage.run(cottage.at(3, 20))) == []
    cottage.use(cottage.at(3, 22), "radar", 3 * DAY)
    cottage.erase(cottage.at(4, 9.9), cottage.at(4, 16))
    cottage.walk(cottage.at(4, 10), "hall", "front_door")
    assert kinds(cottage.run()) == ["sensor_fault"]


def test_a_dead_kitchen_sensor_is_a_fault_and_not_a_change_of_habit():
    cottage = Cottage().days(26)
    cottage.erase(cottage.at(19, 0), cottage.at(30, 0), "kitchen")
    (alert,) = raised(cottage.run())
    assert (alert.kind, alert.evidence) == ("sensor_fault", ("kitchen",))
    assert alert.time < cottage.at(21, 0)


def test_ghosts_at_night_and_then_flapping_bring_one_notice():
    cottage = Cottage().days(4)
    cottage.potter(cottage.at(1, 23), cottage.at(2, 6), "hall", minutes=12)
    for time in range(cottage.at(2, 23), cottage.at(3, 6), 2):
        cottage.use(time, "hall", 1)
    assert kinds(cottage.run()) == ["sensor_fault"]


def test_a_fault_that_comes_and_goes_across_an_answer_and_a_restart_is_told_once(tmp_path):
    cottage = Cottage().days(7)
    for time in range(50):
        lose(cottage, cottage.at(0, 9 + 3 * time), 2.5 * HOUR, ["fridge"])
    outcome = cottage.run(answers=[Answer(cottage.at(1, 9), "acknowledge", "sensor_fault:fridge")])
    assert (len(outcome.faults), kinds(outcome)) == (100, ["sensor_fault"])
    for day in (3, 7):
        replay_into(tmp_path / "home.db", cottage.home, cottage.events, cottage.at(day, 0))
    assert rows(tmp_path / "home.db", "SELECT kind FROM alerts") == [("sensor_fault",)]
