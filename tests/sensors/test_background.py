from random import Random

import pytest

from kettleon.home.clock import DAY, HOUR, MINUTE
from support.cottage import Cottage, endings
from support.pipeline import raised

TWIN = {"landing": {"kind": "motion", "room": "hall"}}


def haunt(cottage, sensor, days, an_hour):
    random, time = Random(sensor), cottage.at(0, 7)
    while (time := time + random.expovariate(an_hour / HOUR)) < cottage.at(days, 0):
        cottage.use(time, sensor)


def out_each_day(cottage, days):
    for day in range(days):
        cottage.erase(cottage.at(day, 10), cottage.at(day, 15))
        cottage.walk(cottage.at(day, 10), "living", "hall", "front_door")
        cottage.walk(cottage.at(day, 15) - MINUTE, "front_door", "hall", "kitchen")


def test_a_home_with_sound_sensors_has_no_background():
    cottage = Cottage().days(10)
    out_each_day(cottage, 10)
    assert {profile[2:] for profile in cottage.run().profiles.values()} == {(0, 0, None)}


def test_ghosts_on_two_sensors_are_measured_and_neither_hide_a_collapse_nor_call_it_off():
    cottage = Cottage().days(12)
    stopped = cottage.stop(11, 10, "hall", "kitchen")
    for sensor in ("living", "bedroom"):
        haunt(cottage, sensor, 13, an_hour=1)
    outcome = cottage.run(stopped + 13 * HOUR)
    assert outcome.profiles["living"].strays_an_hour == pytest.approx(1, abs=0.5)
    (alert,) = raised(outcome)
    assert (alert.kind, endings(outcome, alert)) == ("inactivity", [])


def test_bursts_in_an_empty_home_are_learned_from_outings():
    cottage = Cottage().days(8)
    out_each_day(cottage, 8)
    for day in range(8):
        cottage.potter(cottage.at(day, 11 + day % 3), cottage.at(day, 11.5 + day % 3), "kitchen", minutes=2)
    assert cottage.run().profiles["kitchen"].strays_an_hour > 0.1


def test_someone_who_keeps_to_two_rooms_of_a_small_home_is_not_on_an_outing():
    cottage = Cottage().days(8)
    out_each_day(cottage, 8)
    for day in range(8):
        cottage.potter(cottage.at(day, 11 + day % 3), cottage.at(day, 11.5 + day % 3), "kitchen", minutes=2)
        cottage.use(cottage.at(day, 14), "bathroom")
    few = {key: cottage.home.sensors[key] for key in ("kitchen", "bathroom", "hall", "front_door")}
    cottage.home = cottage.home.model_copy(update={"sensors": few})
    assert cottage.run().profiles["kitchen"].strays_an_hour == 0


def test_a_robot_that_cleans_an_empty_home_by_the_clock_does_not_bring_anyone_home():
    cottage = Cottage().days(10)
    out_each_day(cottage, 10)
    left = cottage.stop(9, 9, "living", "hall", "front_door")
    for day in range(14):
        for step, room in enumerate(["living"] * 3 + ["hall", "kitchen", "bedroom"]):
            cottage.use(cottage.at(day, 12) + 4 * step * MINUTE, room)
    assert [alert.kind for alert in raised(cottage.run(left + 4 * DAY))] == ["not_returned"]


def test_twins_are_one_witness():
    cottage = Cottage(TWIN).days(5)
    stopped = cottage.stop(4, 10, "hall", "kitchen")
    cottage.use(stopped + 8 * HOUR, "hall")
    cottage.events += [
        one._replace(sensor="landing", time=one.time + 1) for one in cottage.events if one.sensor == "hall"
    ]
    outcome = cottage.run(stopped + 10 * HOUR)
    assert (outcome.profiles["landing"].twin_of, endings(outcome, raised(outcome)[0])) == ("hall", [])
