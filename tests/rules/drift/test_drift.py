from datetime import date
from types import SimpleNamespace

import pytest

from kettleon.evaluation.simulator import Absence, Change, Fault, Scenario, Visit
from kettleon.home.alerts import Answer
from kettleon.rules.drift.sensor_baselines import SensorBaselines
from kettleon.sensors.roles import Roles
from support.cottage import Cottage
from support.habits import Watched
from support.pipeline import raised, run

ONSET = 21
TRIPS = Change("night_bathroom", ONSET, 3, "mum")
TOPIC = "drift:night_bathroom:mum"
GUESTS = [Visit(1, hours=3, every_days=7, cleaning=True), Visit(25, hour=17, hours=48, people=3)]


def answer(kind, day, topic=TOPIC, until=None):
    return Answer(Scenario().time(day, 15), kind, topic, until and Scenario().time(until, 15))


@pytest.mark.parametrize("pulse", [False, True], ids=["with beds", "motion only"])
@pytest.mark.parametrize(
    ("habit", "by"), [("night_bathroom", 3), ("wake_time", 2), ("bed_time", -2), ("kitchen_use", -0.7)]
)
def test_a_sudden_change_is_one_alert_within_a_week_however_many_measures_it_moves(habit, by, pulse):
    watched = Watched(days=ONSET + 8, pulse=pulse, changes=[Change(habit, ONSET, by)])
    assert watched.changes == [("mum", habit, "up" if by > 0 else "down")]


def test_slowing_down_everywhere_is_told_as_movement_even_after_the_kitchen_has_been():
    watched = Watched(
        days=ONSET + 14, pulse=True, changes=[Change("kitchen_use", ONSET, -0.7), Change("movement", ONSET + 6, -0.9)]
    )
    assert watched.changes[:2] == [("mum", "kitchen_use", "down"), ("mum", "movement", "down")]


def test_one_of_two_using_the_kitchen_less_is_told_once_and_never_in_the_others_name():
    watched = Watched(days=ONSET + 14, residents=2, changes=[Change("kitchen_use", ONSET, -0.8, "dad")])
    (alert,) = (alert for alert in watched.alerts if "kitchen" in alert.message)  # others come by chance
    assert (alert.resident in (None, "dad"), alert.measure, alert.direction) == (True, "kitchen_use", "down")


def test_only_the_resident_who_changed_is_named_in_plain_words():
    watched = Watched(days=ONSET + 7, residents=2, changes=[TRIPS._replace(resident="dad")])
    assert watched.changes == [("dad", "night_bathroom", "up")]
    message = watched.alerts[0].message
    assert message.startswith("Dad has been up for the bathroom more often since Monday 29 January: ")
    assert "times a night; usually once" in message
    assert "Based on Dad's bed sensor" in message


def test_with_no_bed_sensors_and_one_bedroom_a_change_is_never_put_down_to_the_other():
    watched = Watched(days=ONSET + 8, residents=2, pulse=True, changes=[TRIPS._replace(by=4)])
    assert watched.changes in ([(None, "night_bathroom", "up")], [("mum", "night_bathroom", "up")])


def test_a_slow_decline_is_found_and_is_not_learned_as_normal():
    watched = Watched(days=ONSET + 60, changes=[Change("kitchen_use", ONSET, -0.7, over_days=60)])
    assert set(watched.changes) == {("mum", "kitchen_use", "down")}
    assert watched.day_of(watched.alerts[0]) < ONSET + 40
    assert not any("back to" in resolution.message for resolution in watched.resolutions)
    measures = watched.measures("kitchen_use")
    assert measures[-1].usual_low > 0.8 * measures[ONSET].usual_low


def test_a_change_that_passes_ends_its_alert_and_leaves_the_baseline_as_it_was():
    watched = Watched(days=ONSET + 24, changes=[TRIPS._replace(days=10)])
    (resolution,) = watched.resolutions
    assert (len(watched.alerts), resolution.message) == (1, "Mum: bathroom at night is back to what is usual.")
    assert watched.measures("night_bathroom")[-1].usual_high <= 2


def test_a_change_that_goes_further_is_told_again_beside_the_old_usual_range():
    watched = Watched(days=ONSET + 22, changes=[Change("wake_time", ONSET, 1.5), Change("wake_time", ONSET + 14, 2)])
    first, second = (alert.message for alert in watched.alerts if alert.measure == "wake_time")
    assert "later still" in second
    assert first.partition("usually")[2] == second.partition("usually")[2]


@pytest.mark.parametrize("seed", [0, 1])
def test_after_the_new_normal_a_home_is_judged_as_if_it_had_always_had_the_habit(seed):
    """Any home has an alert by chance now and then."""
    watched = Watched([answer("new_normal", ONSET + 7)], days=ONSET + 45, seed=seed, changes=[TRIPS])
    always = Watched(days=ONSET + 45, seed=seed, changes=[TRIPS._replace(day=0)])
    assert watched.day_of(watched.alerts[0]) < ONSET + 7 < watched.day_of(watched.resolutions[0]) < ONSET + 8
    assert watched.changes[1:] == always.changes
    assert watched.measures("night_bathroom")[-1].usual_low >= 2


def test_an_expected_change_is_not_learned_and_is_told_again_if_it_outlasts_its_time():
    watched = Watched([answer("expected", ONSET + 7, until=ONSET + 14)], days=ONSET + 18, changes=[TRIPS])
    assert watched.day_of(watched.resolutions[0]) == pytest.approx(ONSET + 7.6, abs=0.1)
    assert [watched.day_of(alert) for alert in watched.alerts][1:] == [ONSET + 14.5]
    assert watched.measures("night_bathroom")[-1].usual_high <= 2


@pytest.mark.parametrize("pulse", [False, True])
def test_a_holiday_with_no_switch_set_changes_no_baseline_and_watching_resumes(pulse):
    watched = Watched(days=48, pulse=pulse, absences=[Absence(ONSET, 14)], changes=[TRIPS._replace(day=40)])
    assert watched.changes == [("mum", "night_bathroom", "up")]
    holiday = watched.measures("movement")[ONSET + 1 : ONSET + 14]
    assert {(measure.value, measure.usual_low) for measure in holiday} == {(None, holiday[0].usual_low)}


def test_one_resident_in_hospital_is_no_drift_of_the_household():
    assert not Watched(days=36, residents=2, absences=[Absence(ONSET, 9, "dad")]).alerts


@pytest.mark.parametrize("pulse", [False, True])
def test_a_weekly_cleaner_and_family_for_a_weekend_are_no_drift(pulse):
    assert not Watched(days=40, pulse=pulse, visits=GUESTS).alerts


@pytest.mark.parametrize(
    ("seen", "set_aside"),
    [
        ("x......x..xxx.x", "x......x..xxx.x"),
        ("xxxxxxxxxx", "xxx......."),
        ("xxxxx..xxxxx..xxxxx", "xxx....xxx........."),
    ],
    ids=["a cleaner and a long weekend", "a lodger", "a carer on weekdays"],
)
def test_people_who_are_there_on_most_days_stop_being_guests(seen, set_aside):
    norms = SensorBaselines(Roles(Cottage().home))
    days = (SimpleNamespace(log=SimpleNamespace(crowded=[mark == "x"] * 90)) for mark in seen)
    assert "".join("x" if norms.seems_crowded(day) else "." for day in days) == set_aside


def test_days_with_guests_whom_a_caregiver_has_declared_are_not_judged():
    guests = Answer(Scenario().time(ONSET - 1), "visitors", until=Scenario().time(ONSET + 8))
    simulation = Watched(days=ONSET + 8, changes=[TRIPS]).simulation
    assert not raised(run(simulation.home, simulation.events, answers=[guests]), "drift")


def test_a_dead_kitchen_sensor_is_not_eating_less_and_does_not_blind_the_rest_for_good():
    dead = [Fault("dead", "kitchen_motion", ONSET)]
    watched = Watched(days=64, pulse=True, sensors=7, faults=dead, changes=[Change("wake_time", 55, 2.5)])
    assert watched.changes == [("mum", "wake_time", "up")]
    before, *_, last = watched.measures("movement")[ONSET - 1 :]
    assert last.coverage < 0.85  # it still owns up to what it cannot see
    assert last.usual_low < before.usual_low  # but has a baseline with the sensors that are left


@pytest.mark.parametrize(("start", "lag"), [(date(2027, 9, 5), 1), (date(2027, 3, 14), -1)])
def test_keeping_to_the_old_clock_for_a_week_after_it_changes_is_no_drift(start, lag):
    changes = [Change(habit, ONSET, lag, days=7) for habit in ("wake_time", "bed_time")]
    assert not Watched(budget=2, days=32, start=start, timezone="Pacific/Auckland", changes=changes).alerts


def test_a_budget_of_nothing_gives_measures_but_no_alerts():
    watched = Watched(budget=0, days=ONSET + 8, changes=[TRIPS])
    assert not watched.alerts
    assert watched.measures("night_bathroom")[-1].value >= 2


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [{"visits": GUESTS}, {"absences": [Absence(ONSET, 14)], "pet": True}])
@pytest.mark.parametrize("seed", [0, 1])
def test_with_recognition_guests_and_a_holiday_are_no_drift_of_either_resident(scenario, seed):
    """After a holiday a new pattern may be told by chance, as it is in about one undisturbed home in three."""
    watched = Watched(days=42, residents=2, seed=seed, **scenario)
    until = ONSET + 15 if "absences" in scenario else 43
    assert not [alert for alert in watched.alerts if alert.measure or watched.day_of(alert) <= until]


@pytest.mark.slow
def test_with_recognition_and_bedrooms_of_their_own_motion_sensors_are_enough_for_a_name():
    watched = Watched(days=32, residents=2, shared_bedrooms=False, pulse=True, changes=[TRIPS])
    assert [alert.resident for alert in watched.alerts if alert.measure == "night_bathroom"] == ["mum"]
