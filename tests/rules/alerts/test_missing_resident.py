import pickle

import pytest

from kettleon.daemon.pipeline import Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.home.clock import DAY, HOUR, MINUTE, TICK
from kettleon.home.events import Events, State
from support.cottage import BED, BEDS, COUPLE, LAST, SENSORS, SOFA, Cottage, couple, endings, mum_stops
from support.pipeline import raised

BACK_DOOR = {"back_door": {"kind": "door", "room": "kitchen", "object": "exit"}}
PILLBOXES = {
    f"pills_{key}": {"kind": "item", "room": "kitchen", "object": "pillbox", "owner": key} for key in (*COUPLE, "gran")
}


def go_out(cottage, time):
    cottage.walk(time, "hall", "front_door")


def come_in(cottage, time):
    cottage.walk(time, "front_door", "hall")


def alerts(cottage, until):
    pipeline = Pipeline(cottage.home, cottage.at(0, 6), recognising=False)
    told = alerts_raised(pipeline, Events.of(sorted(cottage.events)), until)
    return [alert for alert in told if alert.topic == "roll_call"]


def severities(cottage, until):
    return [alert.severity for alert in alerts(cottage, until)]


def test_one_who_stops_while_the_other_moves_about_is_told_of_until_both_are_about_again():
    cottage = couple()
    mum_stops(cottage, 10, until=cottage.at(LAST, 16))
    outcome = cottage.run(cottage.at(LAST, 21))
    (alert,) = raised(outcome)
    assert (alert.kind, alert.severity, alert.resident) == ("inactivity", "urgent", None)
    assert alert.time == pytest.approx(cottage.at(LAST, 14.5), abs=6 * MINUTE)
    assert "not shown both Mum and Dad at home for 5 hours" in alert.message
    (ending,) = endings(outcome, alert)
    assert cottage.at(LAST, 17) < ending.time < cottage.at(LAST, 17.5)


def test_a_cat_that_roams_does_not_stand_in_for_her():
    cottage = couple(pets=["cat"])
    mum_stops(cottage, 10)
    cottage.potter(cottage.at(0, 8), cottage.at(LAST, 22), "bedroom", "living", "kitchen", minutes=25)
    assert severities(cottage, cottage.at(LAST, 16)) == ["urgent"]


def test_stray_triggers_do_not_stand_in_for_her():
    cottage = couple()
    stopped = mum_stops(cottage, 10)
    cottage.potter(stopped, stopped + 6 * HOUR, "living", minutes=40)
    assert severities(cottage, cottage.at(LAST, 15)) == ["urgent"]


def test_a_bed_left_empty_beside_a_sleeping_partner_is_told_in_two_hours():
    cottage = couple()
    left = cottage.at(LAST, 1)
    cottage.say(left, "bed", State.OFF)
    (alert,) = alerts(cottage, left + 4 * HOUR)
    assert (alert.severity, alert.evidence) == ("urgent", ("bed",))
    assert alert.time - left == pytest.approx(2 * HOUR, abs=2 * MINUTE)


def test_finishing_the_night_on_the_sofa_is_nothing():
    cottage = couple()
    cottage.say(cottage.at(LAST, 0.5), "bed", State.OFF)
    cottage.say(cottage.at(LAST, 0.6), "sofa", State.ON)
    assert alerts(cottage, cottage.at(LAST, 7)) == []


def test_a_seat_that_is_never_left_does_not_vouch_for_its_sitter():
    cottage = couple()
    mum_stops(cottage, 9.2)
    assert severities(cottage, cottage.at(LAST, 17.5)) == ["urgent"]


def test_motion_alone_counts_two_when_rooms_stir_that_nobody_walked_between():
    cottage = Cottage(residents=COUPLE)
    for day in range(LAST + 1):
        for hour in range(7, 22):
            cottage.walk(cottage.at(day, hour), "hall", "kitchen")
            cottage.potter(cottage.at(day, hour + 0.1), cottage.at(day, hour + 0.9), "kitchen", minutes=8)
            cottage.potter(cottage.at(day, hour + 0.1), cottage.at(day, hour + 0.9), "living", minutes=8)
    assert alerts(cottage, cottage.at(LAST, 20)) == []
    cottage.erase(cottage.at(LAST, 8), cottage.at(LAST, 24), "living")
    assert severities(cottage, cottage.at(LAST, 21)) == ["urgent"]


def test_one_who_may_have_gone_out_brings_one_notice_however_long_they_stay_away():
    cottage = couple(days=LAST + 5, pets=["cat"])
    go_out(cottage, mum_stops(cottage, 10))
    for day in range(LAST + 1, LAST + 5):
        cottage.use(cottage.at(day, 13) - MINUTE, "sofa", 35 * MINUTE)  # the cat
    (alert,) = alerts(cottage, cottage.at(LAST + 4, 22))
    assert (alert.kind, alert.severity) == ("not_returned", "notice")


def test_the_others_own_outing_does_not_excuse_her():
    cottage = couple()
    mum_stops(cottage, 10)
    cottage.erase(cottage.at(LAST, 11.9), cottage.at(LAST, 12.8))
    go_out(cottage, cottage.at(LAST, 11.9))
    come_in(cottage, cottage.at(LAST, 12.7))
    assert severities(cottage, cottage.at(LAST, 16)) == ["urgent"]


def test_coming_home_to_the_other_shows_that_both_are_in():
    cottage = couple()
    go_out(cottage, mum_stops(cottage, 10))
    assert alerts(cottage, cottage.at(LAST, 17)) == []
    come_in(cottage, cottage.at(LAST, 12))
    assert severities(cottage, cottage.at(LAST, 17.5)) == ["urgent"]


@pytest.mark.parametrize(("door", "expected"), [("back_door", ["urgent"]), ("front_door", [])])
def test_a_door_by_which_nobody_comes_home_takes_nobody_away(door, expected):
    cottage = couple(BACK_DOOR)
    for day in range(LAST):
        come_in(cottage, cottage.at(day, 12))
        for hour in (9.2, 15.2):
            cottage.walk(cottage.at(day, hour), "kitchen", "back_door")
    mum_stops(cottage, 10)
    cottage.walk(cottage.at(LAST, 11.2), "hall", "kitchen", door)
    assert severities(cottage, cottage.at(LAST, 15)) == expected


def test_the_other_using_the_back_door_does_not_undo_her_going_out():
    cottage = couple(BACK_DOOR, pets=["cat"])
    for day in range(LAST):
        come_in(cottage, cottage.at(day, 12))
        for hour in (9.2, 15.2):
            cottage.walk(cottage.at(day, hour), "kitchen", "back_door")
    go_out(cottage, mum_stops(cottage, 10))
    cottage.walk(cottage.at(LAST, 10.2), "kitchen", "back_door")
    assert severities(cottage, cottage.at(LAST, 17)) == []


def test_with_no_sensor_on_a_door_it_is_only_a_notice():
    indoors = {key: sensor for key, sensor in (SENSORS | BEDS | SOFA).items() if key != "front_door"}
    cottage = couple(sensors=indoors)
    mum_stops(cottage, 10)
    assert severities(cottage, cottage.at(LAST, 21)) == ["notice"]


def test_people_whom_the_sensors_have_never_counted_are_never_missed():
    cottage = Cottage(sensors={"kitchen": SENSORS["kitchen"]}, residents=COUPLE).days(LAST + 1)
    assert alerts(cottage, cottage.at(LAST, 22)) == []


def trio():
    """Gran keeps to the desk as Mum does to the sofa, and Dad to the kitchen."""
    extra = {"third_bed": BED["bed"] | {"owner": "gran"}, "desk": SOFA["sofa"] | {"room": "bedroom", "object": "desk"}}
    cottage = couple(extra | PILLBOXES, residents=COUPLE | {"gran": {}})
    cottage.events += [event._replace(sensor="desk") for event in cottage.events if event.sensor == "sofa"]
    return cottage


def is_out(cottage, since, until):
    go_out(cottage, cottage.at(LAST, since))
    come_in(cottage, cottage.at(LAST, until))


def test_of_three_one_who_stops_is_missed_once_the_others_are_back_from_their_outings():
    cottage = trio()
    mum_stops(cottage, 8)
    is_out(cottage, 10, 11.7)
    is_out(cottage, 10.7, 12.7)
    assert severities(cottage, cottage.at(LAST, 23)) == ["urgent"]


def test_of_three_an_empty_bed_is_a_notice_that_night_if_more_went_out_than_came_in():
    cottage = trio()
    go_out(cottage, mum_stops(cottage, 16))
    is_out(cottage, 17.7, 18.7)
    (alert,) = alerts(cottage, cottage.at(LAST, 27))
    assert (alert.severity, alert.evidence) == ("notice", ("bed",))
    assert alert.time == pytest.approx(cottage.at(LAST, 26), abs=2 * MINUTE)


def test_two_who_leave_the_home_still_behind_them_come_back_by_one_opening():
    cottage = trio()
    mum_stops(cottage, 8)
    cottage.erase(cottage.at(LAST, 9.9), cottage.at(LAST, 10.9))
    go_out(cottage, cottage.at(LAST, 10))
    is_out(cottage, 10.1, 10.8)
    assert severities(cottage, cottage.at(LAST, 23)) == ["urgent"]


@pytest.mark.parametrize(("takers", "expected"), [(["mum", "dad", "gran"], []), (["dad", "gran"], ["urgent"])])
def test_all_are_counted_when_each_has_handled_a_thing_of_their_own(takers, expected):
    cottage = trio()
    mum_stops(cottage, 8)
    for number, taker in enumerate(takers):
        cottage.use(cottage.at(LAST, 14 + number / 4), f"pills_{taker}")
    assert severities(cottage, cottage.at(LAST, 21)) == expected


def test_her_own_things_show_that_it_was_not_she_who_went_out():
    cottage = trio()
    go_out(cottage, mum_stops(cottage, 8))  # or so it seemed: the post was taken in
    for hour, taker in (8.5, "mum"), (10, "dad"), (12, "gran"):
        cottage.use(cottage.at(LAST, hour), f"pills_{taker}")
    assert severities(cottage, cottage.at(LAST, 23)) == ["urgent"]


def test_a_door_left_standing_open_may_have_let_anyone_out():
    cottage = couple()
    cottage.use(mum_stops(cottage, 10), "front_door", 5 * MINUTE)
    assert severities(cottage, cottage.at(LAST, 21)) == ["notice"]


def test_a_home_that_goes_wholly_still_is_left_to_the_inactivity_rule():
    cottage = couple()
    stopped = cottage.stop(LAST, 10, "kitchen")
    assert alerts(cottage, stopped + DAY) == []


def test_where_time_is_cut_and_a_restart_change_nothing():
    cottage = couple(BACK_DOOR)
    go_out(cottage, mum_stops(cottage, 10))
    come_in(cottage, cottage.at(LAST, 12))
    events, told = Events.of(sorted(cottage.events)), []
    pipeline = Pipeline(cottage.home, cottage.at(0, 6), recognising=False)
    around_doors = [cottage.at(LAST, hour) + ticks * TICK for hour in (10, 12) for ticks in range(-2, 6)]
    for cut in sorted({*around_doors, *range(cottage.at(LAST, 7), cottage.at(LAST, 18), 23 * TICK)}):
        told += alerts_raised(pipeline, events, cut)
        pipeline = pickle.loads(pickle.dumps(pipeline))
    assert len(told) == 1
    assert told == alerts(cottage, cottage.at(LAST, 18))


def test_a_shared_home_with_no_rooms_is_still_watched_as_a_whole():
    cottage = Cottage(sensors={"kitchen": {"kind": "motion"}}, rooms={}, residents=COUPLE).days(1)
    stopped = cottage.stop(0, 10, "kitchen")
    assert [alert.topic for alert in raised(cottage.run(stopped + 14 * HOUR))] == ["inactivity"]


def test_one_who_never_comes_to_bed_is_missed_and_named_in_the_first_week():
    cottage = couple(days=6)
    stopped = cottage.at(4, 21.8)
    cottage.erase(stopped, float("inf"), "sofa", "bed")
    (alert,) = raised(cottage.run(cottage.at(5, 6)))
    assert (alert.severity, alert.resident) == ("urgent", "mum")
    assert "Mum may need help" in alert.message


def test_with_a_speaker_the_other_is_first_asked_to_look():
    cottage = couple(check_in={"speakers": ["media_player.kitchen"]})
    mum_stops(cottage, 21.8)
    question, alarm = raised(cottage.run(cottage.at(LAST + 1, 6)))
    assert (question.kind, alarm.kind) == ("check_in", "inactivity")
    assert "please look" in question.message
    assert "did not respond" in alarm.message


def test_one_who_was_missed_before_the_other_went_out_is_not_taken_to_have_gone_too():
    cottage = couple(days=6)
    cottage.erase(cottage.at(4, 21.8), float("inf"), "sofa", "bed")
    cottage.erase(cottage.at(4, 23))
    cottage.say(cottage.at(4, 23.5), "other_bed", State.OFF)
    cottage.walk(cottage.at(4, 23.5) + 5, "bedroom", "hall", "front_door")
    assert "urgent" in severities(cottage, cottage.at(5, 9))


@pytest.mark.parametrize(("comes_back", "expected"), [(False, ["night_exit"]), (True, [])])
def test_the_other_moving_indoors_does_not_hide_a_night_exit(comes_back, expected):
    cottage = couple()
    left = cottage.at(3, 3)
    cottage.erase(left)
    cottage.say(left, "bed", State.OFF)
    cottage.walk(left + 5, "bedroom", "hall", "front_door")
    cottage.say(left + 3 * MINUTE, "other_bed", State.OFF)
    cottage.potter(left + 3 * MINUTE, left + HOUR, "kitchen", "fridge", minutes=1)
    if comes_back:
        cottage.walk(left + 6 * MINUTE, "front_door", "hall")
    assert [alert.kind for alert in raised(cottage.run(left + 30 * MINUTE))] == expected
