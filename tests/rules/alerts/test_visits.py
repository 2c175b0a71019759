"""A carer comes at ten for 45 minutes, in a simulated home."""

from functools import cache

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.simulator import Collapse, Scenario, Visit, simulate
from kettleon.home.alerts import Answer, Resolution
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.home.config import Home
from kettleon.home.events import Gap
from support.pipeline import raised, replay_into, rows

at = Scenario().time
EVERY_DAY = range(12)


@cache
def simulated(days=EVERY_DAY, hour=10, residents=1, **changes):
    return simulate(Scenario(days=12, residents=residents, visits=[Visit(day, hour, 0.75) for day in days], **changes))


def with_carer(simulation, **visit):
    return Home.model_validate(simulation.home.model_dump() | {"visits": {"carer": {"at": "10:00", **visit}}})


def watch(simulation, home=None, step=20 * DAY, **inputs):
    pipeline = Pipeline(home or simulation.home, tick_floor(simulation.start), recognising=False)
    outcome = pipeline.advance(Inputs(simulation.events), pipeline.clock)
    while pipeline.clock < (until := tick_floor(simulation.end)):
        more = pipeline.advance(Inputs(simulation.events, **inputs), min(until, pipeline.clock + step))
        assert not more.failures
        outcome.alerts += more.alerts
        outcome.visits += more.visits
    return outcome


def whole_visits(outcome):
    return [visit for visit in outcome.visits if visit.departure_seen]


@pytest.mark.parametrize(("residents", "is_listed"), [(1, True), (1, False), (2, True)])
def test_arrivals_and_departures_are_logged(residents, is_listed):
    simulation = simulated(residents=residents)
    outcome = watch(simulation, with_carer(simulation) if is_listed else None)
    logged = whole_visits(outcome)
    on_time = [v for v in logged for came, left in simulation.visits if abs(v.start - came) + abs(v.end - left) < 300]
    assert len(on_time) >= 9
    assert len(logged) <= len(simulation.visits)
    assert {visit.name for visit in logged} == {"carer" if is_listed else None}


@pytest.mark.parametrize("residents", [1, 2])
def test_none_is_invented(residents):
    assert not watch(simulated(days=(), residents=residents)).visits


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_visit_that_did_not_happen_is_told(is_listed):
    simulation = simulated(days=(*range(9), 10, 11))
    (notice,) = raised(watch(simulation, with_carer(simulation) if is_listed else None), "missed")
    assert at(9, 10.4) < notice.time < at(9, 13)
    assert "no visit was seen" in notice.message


@pytest.mark.parametrize(
    ("listed", "inputs"),
    [
        ({"days": ["mon", "tue", "wed"]}, {}),
        ({}, {"gaps": [Gap(at(10, 9.9), at(10, 10.2), "down")]}),
        ({}, {"answers": [Answer(at(10, 8), "away", until=at(10, 20))]}),
    ],
)
def test_it_is_not_told_on_a_day_off_or_when_it_could_not_be_seen(listed, inputs):
    simulation = simulated(days=(*range(10), 11))
    assert not raised(watch(simulation, with_carer(simulation, **listed), **inputs), "missed")


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_visit_does_not_call_off_an_alert(is_listed):
    simulation = simulated(collapses=(Collapse(9, 14, room="kitchen"),))
    outcome = watch(simulation, with_carer(simulation) if is_listed else None)
    (alert,) = raised(outcome, "inactivity")
    assert alert.time < at(10, 10)
    assert not [each for each in outcome.alerts if isinstance(each, Resolution) and each.topic == alert.topic]


def test_a_carer_leaving_is_not_the_resident_going_out():
    simulation = simulated(collapses=(Collapse(9, 9.5, room="kitchen"),))
    (alert,) = raised(watch(simulation, with_carer(simulation)), "inactivity", "not_returned")
    assert alert.kind == "inactivity"
    assert alert.time < at(9, 16)


def test_a_listed_night_visit_is_no_night_exit_from_the_first_night():
    simulation = simulated(days=range(1, 12), hour=2, sensors=6)
    assert raised(watch(simulation), "night_exit")
    assert not raised(watch(simulation, with_carer(simulation, at="02:00")), "night_exit")


def test_where_time_is_cut_changes_nothing():
    simulation = simulated(days=(*range(10), 11))
    whole, cut = watch(simulation), watch(simulation, step=HOUR + 37 * MINUTE)
    assert (cut.alerts, cut.visits) == (whole.alerts, whole.visits)


def test_the_view_lists_them_and_the_measures_leave_the_carer_out(tmp_path):
    simulation, query = (
        simulated(),
        "SELECT value FROM daily_measures WHERE measure = 'movement' AND day = '2024-01-09'",
    )
    events = simulation.events.between(0, at(2, 1))
    listed = replay_into(tmp_path / "listed.db", with_carer(simulation), events, at(2, 1))
    unlisted = replay_into(tmp_path / "unlisted.db", simulation.home, events, at(2, 1))
    assert rows(listed, "SELECT name, local_date, minutes BETWEEN 42 AND 48 FROM visits") == [
        ("carer", "2024-01-08", 1),
        ("carer", "2024-01-09", 1),
    ]
    assert rows(listed, query) < rows(unlisted, query)
