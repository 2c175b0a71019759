"""One of a simulated couple goes into hospital."""

from functools import cache

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.simulator import Absence, Collapse, Scenario, Visit, simulate
from kettleon.home import absences
from kettleon.home.alerts import Resolution
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.home.config import Home
from support.pipeline import raised

LEAVES, DAYS = 9, 5
at = Scenario().time


@cache
def simulated(**changes):
    return simulate(Scenario(days=17, absences=[Absence(LEAVES, DAYS, "mum")], **changes))


def watch(simulation, start, end=None, step=20 * DAY):
    pills = [key for key, sensor in simulation.home.sensors.items() if sensor.object == "pillbox"][:1]
    rules = {"missed": {"pills": {"sensors": pills, "by": "12:00", "resident": "mum"}}} if pills else {}
    home = Home.model_validate(simulation.home.model_dump() | {"alerts": rules})
    inputs = Inputs(simulation.events, absences=[absences.ResidentAbsence("mum", start, end)] if start else [])
    pipeline, until = Pipeline(home, tick_floor(simulation.start), recognising=False), tick_floor(simulation.end)
    outcome = pipeline.advance(inputs, tick_floor(at(LEAVES)))
    while pipeline.clock < until:
        more = pipeline.advance(inputs, min(until, pipeline.clock + step))
        assert not more.failures
        outcome.alerts += more.alerts
    outcome.alerts = [change for change in outcome.alerts if change.time > at(LEAVES)]
    return outcome


def ending(outcome, alert):
    later = (each for each in outcome.alerts if isinstance(each, Resolution) and each.time > alert.time)
    return next((each for each in later if each.topic == alert.topic), None)


def test_nothing_is_raised_about_her_and_her_return_is_told():
    (news,) = raised(watch(simulated(), at(LEAVES, 11)), "returned", "not_returned", "inactivity", "overstay")
    assert (news.kind, news.resident) == ("returned", "mum")
    assert at(LEAVES + DAYS, 12) < news.time < at(LEAVES + DAYS + 1, 12)


def test_her_missed_rules_are_silent():
    def while_away(outcome):
        return [alert for alert in raised(outcome, "missed") if alert.time < at(LEAVES + DAYS, 13)]

    assert len(while_away(watch(simulated(), None))) >= DAYS
    assert not while_away(watch(simulated(), at(LEAVES, 11)))


def test_the_notice_that_one_may_be_out_ends_with_the_reason():
    outcome = watch(simulated(), at(LEAVES + 2, 15))
    (notice,) = raised(outcome, "not_returned")
    assert ending(outcome, notice) == (at(LEAVES + 2, 15) + 2 * MINUTE, notice.topic, "Mum has been marked as away.")


@pytest.mark.parametrize("room", ["bathroom", "kitchen"])
def test_the_one_at_home_is_watched_and_named(room):
    outcome = watch(simulated(collapses=(Collapse(LEAVES + 2, 10, "dad", room),)), at(LEAVES, 11))
    first = next(alert for alert in raised(outcome) if alert.severity == "urgent")
    assert first.resident == "dad"
    assert "Dad" in first.message
    assert at(LEAVES + 2, 10) < first.time < at(LEAVES + 2, 17)


def test_an_urgent_alert_outlasts_the_marking_and_its_end():
    simulation = simulated(collapses=(Collapse(LEAVES + 1, 10, "dad", "bathroom"),))
    outcome = watch(simulation, at(LEAVES + 2), at(LEAVES + 3))
    first = next(alert for alert in raised(outcome) if alert.severity == "urgent")
    assert first.time < at(LEAVES + 2)
    assert getattr(ending(outcome, first), "time", at(99)) > at(LEAVES + DAYS)


def test_a_guest_for_the_afternoon_is_not_her_return():
    (news,) = raised(watch(simulated(visits=(Visit(LEAVES + 1, 12, 6),)), at(LEAVES, 11)), "returned")
    assert news.time > at(LEAVES + DAYS, 12)


def test_one_person_walking_about_a_flat_with_no_mats_is_not_her_return():
    outcome = watch(simulated(plan="flat", shared_bedrooms=False), at(LEAVES, 11))
    assert all(news.time > at(LEAVES + DAYS, 12) for news in raised(outcome, "returned"))


@pytest.mark.parametrize("seed", range(2))
def test_with_no_mode_set_the_bathroom_raises_no_false_alarm(seed):
    assert not raised(watch(simulated(seed=seed), None), "overstay")


def test_where_time_is_cut_changes_nothing():
    stay = at(LEAVES + 1, 9) + 17, at(LEAVES + 8)
    assert watch(simulated(), *stay, step=HOUR + 37 * MINUTE).alerts == watch(simulated(), *stay).alerts
