import pytest

from kettleon.home.alerts import Answer
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import Gap, State
from support.cottage import COUPLE, SENSORS, SOFA, Cottage, endings, kinds
from support.pipeline import raised, replay_into, rows

DOOR = {"bathroom_door": {"kind": "door", "room": "bathroom"}}


def test_one_who_stops_in_the_bathroom_is_told_of_while_the_other_moves_about():
    cottage = Cottage(residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.potter(stopped - 10 * MINUTE, stopped + HOUR, "kitchen", minutes=1)
    cottage.potter(stopped + 10 * MINUTE, stopped + HOUR, "hall", "living")
    cottage.walk(stopped + HOUR + 30, "hall", "bathroom", "hall")
    outcome = cottage.run(stopped + 2 * HOUR)
    (alert,) = raised(outcome)
    assert (alert.kind, alert.severity, alert.resident) == ("overstay", "urgent", None)
    assert alert.time - stopped == pytest.approx(45 * MINUTE, abs=MINUTE)
    assert [ending.message for ending in endings(outcome, alert)] == ["There is movement in the bathroom again."]


def test_a_restart_in_the_middle_of_the_limit_changes_nothing(tmp_path):
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    for minutes in (30, 50, 70):
        replay_into(tmp_path / "home.db", cottage.home, cottage.events, stopped + minutes * MINUTE)
    assert rows(tmp_path / "home.db", "SELECT kind, time(raised_at) FROM alerts") == [("overstay", "10:46:00")]


def test_an_open_overstay_does_not_hold_back_inactivity():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    assert kinds(cottage.run(stopped + 10 * HOUR)) == ["overstay", "inactivity"]


@pytest.mark.parametrize("sensor_holds", [False, True])
def test_an_hour_of_chores_is_not_urgent(sensor_holds):
    cottage = Cottage().days(1)
    began = cottage.stop(0, 10, "hall")
    if sensor_holds:
        cottage.use(began + 20, "bathroom", HOUR)
    else:
        cottage.potter(began + 20, began + HOUR, "bathroom", minutes=2)
    cottage.walk(began + HOUR + 15, "hall", "kitchen")
    assert kinds(cottage.run(began + 2 * HOUR)) == []


def test_one_stray_trigger_is_nobody():
    cottage = Cottage(residents=COUPLE).days(2)
    cottage.use(cottage.at(1, 3), "bathroom")
    assert kinds(cottage.run()) == []


def test_someone_who_lives_alone_and_is_seen_elsewhere_has_come_out():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.potter(stopped + 20 * MINUTE, stopped + 2 * HOUR, "living")
    assert kinds(cottage.run(stopped + 2 * HOUR)) == []


def test_the_front_door_swinging_shut_behind_someone_is_not_their_way_out():
    cottage = Cottage().days(1)
    left = cottage.stop(0, 10, "hall", "front_door")
    cottage.use(left + HOUR, "front_door", 40)
    cottage.walk(left + HOUR + 5, "hall", "bathroom")
    assert kinds(cottage.run(left + 2 * HOUR)) == ["overstay"]


def test_a_shut_door_outweighs_the_other_passing_through_the_hall():
    cottage = Cottage(DOOR, residents=COUPLE).days(3)
    cottage.say(cottage.at(0, 7), "bathroom_door", State.ON)
    stopped = cottage.stop(2, 10, "hall", "bathroom_door", "bathroom", "bathroom", "bathroom")
    cottage.potter(stopped + MINUTE, stopped + HOUR, "hall", minutes=1)
    assert kinds(cottage.run(stopped + HOUR)) == ["overstay"]


def test_a_door_that_reads_shut_whoever_is_inside_is_not_believed():
    assert kinds(Cottage(DOOR, residents=COUPLE).days(5).run()) == []


def test_a_seat_that_stays_pressed_is_enough():
    cottage = Cottage({"seat": {"kind": "pressure", "room": "bathroom", "object": "toilet"}}, residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.say(stopped + 30, "seat", State.ON)
    cottage.potter(stopped + MINUTE, stopped + HOUR, "hall", minutes=1)
    assert kinds(cottage.run(stopped + HOUR)) == ["overstay"]


def test_after_a_long_blind_spell_they_may_have_come_out():
    cottage = Cottage(residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.potter(stopped + 30 * MINUTE, stopped + 2 * HOUR, "living")
    assert kinds(cottage.run(stopped + 2 * HOUR, gaps=[Gap(stopped + MINUTE, stopped + 25 * MINUTE, "down")])) == []


@pytest.mark.parametrize(("answer", "alerts"), [("expected", 2), ("new_normal", 1)])
def test_a_long_bath_can_be_called_normal(answer, alerts):
    cottage = Cottage().days(2)
    for day in (0, 1):
        cottage.erase(cottage.at(day, 9.9), cottage.at(day, 11.3))
        cottage.walk(cottage.at(day, 10), "hall", "bathroom")
        cottage.walk(cottage.at(day, 11.25), "bathroom", "hall")
    outcome = cottage.run(answers=[Answer(cottage.at(0, 10.8), answer, "overstay:bathroom")])
    assert kinds(outcome) == ["overstay"] * alerts


def with_holds(hall, bathroom):
    """A couple whose hall and bathroom sensors have shown, over a day, how long they stay on after a movement."""
    cottage = Cottage(residents=COUPLE)
    for hour in range(7, 22):
        cottage.use(cottage.at(0, hour), "bathroom", bathroom)
        cottage.use(cottage.at(0, hour) + 5, "hall", hall)
    return cottage, cottage.at(0, 22)


@pytest.mark.parametrize(("hall", "bathroom"), [(90, 90), (90, 8), (60, 90), (240, 240)])
@pytest.mark.parametrize(("last_in_the_hall", "expected"), [(45, []), (0, ["overstay"])])
def test_a_sensor_still_on_from_the_way_in_shows_the_way_out_by_going_off(hall, bathroom, last_in_the_hall, expected):
    cottage, start = with_holds(hall, bathroom)
    cottage.use(start, "hall", last_in_the_hall + hall)
    cottage.use(start + 5, "bathroom", 35 + bathroom)
    assert kinds(cottage.run(start + HOUR)) == expected


def test_the_other_passing_while_someone_still_moves_inside_is_not_their_way_out():
    cottage, start = with_holds(hall=8, bathroom=90)
    cottage.use(start, "hall")
    cottage.use(start + 5, "bathroom", 60 + 90)
    cottage.use(start + 30, "hall")
    assert kinds(cottage.run(start + HOUR)) == ["overstay"]


def test_the_other_going_out_does_not_empty_the_bathroom():
    cottage = Cottage(residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.walk(stopped + 10 * MINUTE, "living", "hall", "front_door")
    assert kinds(cottage.run(stopped + HOUR)) == ["overstay"]


@pytest.mark.parametrize(("fridge_before", "expected"), [(10, ["overstay"]), (5 * MINUTE, [])])
def test_what_walks_in_is_the_cat_unless_a_person_had_just_set_out(fridge_before, expected):
    cottage = Cottage(residents=COUPLE, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.use(stopped - fridge_before, "fridge")
    cottage.potter(stopped + 10 * MINUTE, stopped + HOUR, "fridge")
    assert kinds(cottage.run(stopped + HOUR)) == expected


@pytest.mark.parametrize("residents", [{"mum": {}}, COUPLE])
def test_the_television_going_off_shows_that_what_walks_in_is_a_person(residents):
    tv = {"tv": {"kind": "appliance", "room": "living", "object": "tv"}}
    cottage = Cottage(tv, residents=residents, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.use(stopped - HOUR, "tv", HOUR - 5)
    (alert,) = raised(cottage.run(stopped + HOUR))
    assert (alert.kind, alert.evidence) == ("overstay", ("bathroom",))


@pytest.mark.parametrize(("moves_elsewhere", "expected"), [(False, ["overstay"]), (True, [])])
def test_what_walks_in_is_a_person_if_nothing_moves_anywhere_else(moves_elsewhere, expected):
    cottage = Cottage(residents=COUPLE, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    if moves_elsewhere:
        cottage.potter(stopped + 10 * MINUTE, stopped + HOUR, "living", minutes=10)
    assert kinds(cottage.run(stopped + HOUR)) == expected


def test_the_cat_looking_in_does_not_end_the_alert_and_a_person_does():
    tap = {"tap": {"kind": "appliance", "room": "bathroom", "object": "tap"}}
    cottage = Cottage(tap, residents=COUPLE, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "fridge", "hall", "bathroom")
    cottage.walk(stopped + HOUR, "hall", "bathroom", "hall")
    cottage.walk(stopped + 2 * HOUR, "hall", "bathroom", "tap")
    outcome = cottage.run(stopped + 2 * HOUR + 10 * MINUTE)
    (alert,) = raised(outcome)
    assert [ending.time for ending in endings(outcome, alert)] == [stopped + 2 * HOUR + MINUTE]


def test_someone_who_sits_down_as_the_cat_walks_in_has_not_set_out():
    cottage = Cottage(SOFA, residents=COUPLE, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.use(stopped - 15, "fridge")
    cottage.say(stopped + 5, "sofa", State.ON)
    assert kinds(cottage.run(stopped + HOUR)) == []


def test_the_cat_slipping_in_within_the_minute_does_not_undo_a_way_out():
    cottage = Cottage(residents=COUPLE, pets=["cat"]).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom", "hall")
    cottage.use(stopped + 55, "bathroom", 3)
    assert kinds(cottage.run(stopped + HOUR)) == []


def test_with_pulse_sensors_one_who_lives_alone_and_does_not_come_out_by_day_is_told_of_within_two_hours():
    cottage = Cottage(sensors={key: sensor | {"reports": "pulse"} for key, sensor in SENSORS.items()}).days(10)
    stopped = cottage.stop(9, 10, "kitchen", "hall", "bathroom")
    assert kinds(cottage.run(stopped + 2 * HOUR))[:1] in (["overstay"], ["inactivity"])


def test_a_toilet_sensor_that_stays_on_is_not_believed_once_the_only_resident_has_been_seen_elsewhere():
    cottage = Cottage({"toilet": {"kind": "appliance", "room": "bathroom", "object": "toilet"}}).days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    cottage.say(stopped + 20, "toilet", State.ON)
    cottage.walk(stopped + 2 * MINUTE, "hall", "kitchen", "living")
    assert kinds(cottage.run(stopped + 80 * MINUTE)) == []


def test_a_radar_that_keeps_finding_someone_on_the_floor_does_not_put_the_alert_off_for_long():
    cottage = Cottage().days(1)
    stopped = cottage.stop(0, 10, "hall", "bathroom")
    for minutes in range(7, 300, 9):
        cottage.use(stopped + minutes * MINUTE, "bathroom", 100)
    outcome = cottage.run(stopped + 5 * HOUR)
    (alert,) = raised(outcome)
    assert (alert.time < stopped + 100 * MINUTE, endings(outcome, alert)) == (True, [])
