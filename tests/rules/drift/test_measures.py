from datetime import date, datetime, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.alerts import Measure, MeasureName
from kettleon.home.config import Home
from kettleon.home.events import Event, Gap, State
from kettleon.home.measures import MEASURES, format_range, format_value
from support.habits import Watched
from support.pipeline import run

ROOMS = {kind: {"kind": kind} for kind in ("bedroom", "bathroom", "kitchen", "hall")}
MOTION = {room: {"kind": "motion", "room": room, "reports": "pulse"} for room in ROOMS}
DOOR = {"door": {"kind": "door", "room": "hall", "object": "exit", "reports": "pulse"}}
BEDS = {key: {"kind": "pressure", "room": "bedroom", "object": "bed", "owner": key} for key in ("mum", "dad")}


class Script:
    """Events by the hour of one day; the evening before is negative."""

    def __init__(self, sensors, residents=("mum",), day=date(2027, 3, 2), zone="UTC", **home):
        self.home = Home(timezone=zone, residents={key: {} for key in residents}, rooms=ROOMS, sensors=sensors, **home)
        self.day, self.events = day, []
        self.potters(-7, -2)

    def at(self, hour):
        return (
            datetime(*self.day.timetuple()[:3], tzinfo=ZoneInfo(self.home.timezone)) + timedelta(hours=hour)
        ).timestamp()

    def busy(self, sensor, start, end=None):
        times = range(int(self.at(start)), int(self.at(end or start)) + 1, 120)
        self.events += [Event(time, sensor, State.ON) for time in times]

    def potters(self, start, end):
        times = range(int(self.at(start)), int(self.at(end)) + 1, 600)
        self.events += [Event(time, ("kitchen", "hall")[turn % 2], State.ON) for turn, time in enumerate(times)]

    def lies(self, bed, *hours):
        self.events += [Event(self.at(hour), bed, State(1 - turn % 2)) for turn, hour in enumerate(hours)]

    def measured(self, gaps=()):
        measures = run(self.home, self.events, self.at(24), gaps).measures
        return {(m.resident, m.name): m for m in measures if m.day == self.day}

    def values(self):
        return {key: measure.value for key, measure in self.measured().items()}


def test_a_day_of_motion_sensors_alone_gives_the_night_the_kitchen_and_the_time_out():
    script = Script(MOTION | DOOR)
    script.busy("bathroom", 1)
    script.busy("bathroom", 4, 4.1)
    script.busy("kitchen", 7, 8)
    script.busy("door", 8.05)
    script.busy("door", 11)
    script.busy("hall", 11, 12)
    script.busy("bedroom", 12, 13)
    values = script.values()
    expected = {"bed_time": -2, "wake_time": 7, "sleep_duration": 8.9, "night_bathroom": 2, "time_out": 2.95}
    assert {name: values["mum", name] for name in expected} == pytest.approx(expected, abs=0.05)
    assert values["mum", "kitchen_use"] == 61
    assert ("mum", "medication_time") not in values


def test_locking_up_at_night_and_letting_the_dog_out_at_dawn_is_no_outing():
    script = Script(MOTION | DOOR)
    script.busy("door", -1.98)
    script.busy("door", 7)
    script.potters(7, 22)
    values = script.values()
    assert (values["mum", "time_out"], values["mum", "wake_time"]) == (0, 7)


def test_a_trip_is_whoever_left_their_bed_and_neither_a_cat_nor_rolling_off_the_mat_is_one():
    script = Script(MOTION | BEDS, ("mum", "dad"), pets=["cat"])
    script.lies("mum", -2, 1, 1.67, 7)
    script.lies("dad", -1, 4, 4.1, 8)
    script.busy("bathroom", 3, 3.1)
    script.busy("bathroom", 4.02, 4.08)
    script.potters(7, 22)
    values = script.values()
    assert (values["mum", "night_bathroom"], values["dad", "night_bathroom"]) == (0, 1)
    assert (values["mum", "sleep_duration"], values["dad", "wake_time"]) == (9, 8)
    assert (None, "night_bathroom") not in values


def test_going_back_to_the_bathroom_within_minutes_is_one_trip():
    script = Script(MOTION)
    for hour in (1, 1.15, 4):
        script.busy("bathroom", hour)
    script.potters(7, 22)
    assert script.values()["mum", "night_bathroom"] == 2


def test_a_home_that_never_stirs_again_gives_no_time_of_getting_up():
    assert Script(MOTION).values()["mum", "wake_time"] is None


def test_someone_still_in_bed_at_noon_is_measured_once_they_are_up():
    script = Script(MOTION | {"mum": BEDS["mum"]})
    script.lies("mum", 3, 13.5)
    script.potters(13.6, 22)
    assert script.values()["mum", "wake_time"] == 13.5


@pytest.mark.parametrize(("day", "hours"), [(date(2027, 4, 4), 10), (date(2027, 9, 26), 8)])
def test_a_night_in_which_the_clocks_change_has_its_true_length_and_its_clock_times(day, hours):
    script = Script(MOTION | {"mum": BEDS["mum"]}, day=day, zone="Pacific/Auckland")
    script.lies("mum", -2, 7)
    script.potters(7, 22)
    measured = script.measured()
    assert [measured["mum", name].value for name in ("bed_time", "wake_time", "sleep_duration")] == [-2, 7, hours]
    assert measured["mum", "movement"].coverage == 1


def test_a_gap_lowers_the_coverage_and_most_of_a_day_unseen_gives_no_value():
    script = Script(MOTION)
    script.potters(7, 22)
    short, long = (script.measured([Gap(script.at(8), script.at(end), "down")]) for end in (14, 23))
    assert short["mum", "kitchen_use"].coverage == 0.75
    assert long["mum", "kitchen_use"].value is None


def test_a_well_equipped_home_has_every_measure_once_a_day_with_its_usual_range():
    watched = Watched(days=18)
    for name in get_args(MeasureName):
        measures = watched.measures(name)
        assert len(measures) == len({measure.day for measure in measures}) == 18
        assert measures[-1].usual_low <= measures[-1].usual_high
    assert set(MEASURES) == set(get_args(MeasureName))


@pytest.mark.parametrize("residents", [{}, {"mum": {}, "dad": {}}])
def test_a_home_with_one_sensor_and_no_rooms_is_measured_as_a_household(residents):
    events = simulate(Scenario(days=3)).events
    home = Home(residents=residents, sensors={"hall_motion": {"kind": "motion"}})
    assert any(isinstance(m, Measure) and m[1:3] == (None, "movement") and m.value for m in run(home, events).measures)


def test_values_are_read_out_as_people_say_them():
    assert format_value("bed_time", -0.5) == "23:30"
    assert format_value("sleep_duration", 7.999) == "8 h 00 min"
    assert format_value("kitchen_use", 45) == "45 min"
    assert format_range("night_bathroom", 1, 2) == "once or twice"
