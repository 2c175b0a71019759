import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.config import COOKERS, Sensor
from kettleon.home.events import Event, Events, State
from support.cottage import Cottage, endings
from support.pipeline import raised, run


def kitchen(thing="hob", days=3):
    meter = {"kind": "appliance", "room": "kitchen", "object": thing, "threshold": 100}
    return Cottage({"meter": meter}).days(days)


def draw(cottage, start, seconds, on=None, off=0):
    """At 1,900 W throughout, or else for `on` minutes at a time with `off` between."""
    for time in range(start, start + seconds, (on + off) * MINUTE if on else seconds):
        cottage.events.append(Event(time, "meter", State.READING, 1900))
        cottage.events.append(Event(time + (on * MINUTE if on else seconds), "meter", State.READING, 0))


@pytest.mark.parametrize("thing", ["hob", "oven", "stove"])
@pytest.mark.parametrize("cycle", [(), (1, 1), (3, 7), (2, 18)])
def test_one_left_on_at_bedtime_is_one_urgent_alert_within_two_hours(thing, cycle):
    cottage = kitchen(thing)
    lit = cottage.at(1, 21.3)
    draw(cottage, lit, 9 * HOUR, *cycle)
    outcome = cottage.run()
    (alert,) = raised(outcome, "left_on")
    assert alert.severity == "urgent"
    assert HOUR <= alert.time - lit <= 2 * HOUR
    assert alert.message.startswith(f"The {thing} has been on since 21:18, and nobody has been seen in the kitchen")
    assert [end.message for end in endings(outcome, alert)] == [f"The {thing} is off."]


def test_a_running_tap_is_told_sooner_and_once_however_often_someone_walks_past():
    cottage = kitchen("tap")
    draw(cottage, cottage.at(1, 9.3), 12 * HOUR)
    outcome = cottage.run()
    (alert,) = raised(outcome, "left_on")
    assert alert.time <= cottage.at(1, 10)
    assert [end.message for end in endings(outcome, alert)] == ["The tap is off."]


@pytest.mark.parametrize("cycle", [(), (2, 18)])
@pytest.mark.parametrize(("minutes", "alerts"), [(93, 0), (240, 1)])
def test_while_someone_is_about_elsewhere_it_may_simmer_for_nearly_two_hours(minutes, alerts, cycle):
    cottage = kitchen()
    lit = cottage.at(1, 9.4)
    cottage.erase(lit, lit + 5 * HOUR, "kitchen", "fridge")
    cottage.use(lit, "kitchen")
    draw(cottage, lit, minutes * MINUTE, *cycle)
    assert [alert.time - lit <= 2 * HOUR for alert in raised(cottage.run(), "left_on")] == [True] * alerts


def test_a_stew_that_someone_looks_in_on_raises_nothing():
    cottage = kitchen()
    draw(cottage, cottage.at(1, 9), 5 * HOUR, 3, 4)
    cottage.potter(cottage.at(1, 9), cottage.at(1, 14), "kitchen", minutes=30)
    assert not raised(cottage.run(), "left_on")


def test_a_second_appliance_that_cycles_is_not_somebody():
    meter = {"kind": "appliance", "room": "kitchen", "threshold": 100}
    cottage = Cottage({"meter": meter | {"object": "hob"}, "oven": meter | {"object": "oven"}}).days(2)
    draw(cottage, cottage.at(0, 21.3), 6 * HOUR, 3, 4)
    cottage.events += [event._replace(sensor="oven") for event in cottage.events if event.sensor == "meter"]
    assert len(raised(cottage.run(), "left_on")) == 2


@pytest.mark.parametrize(("hours", "says_so"), [(12, True), (0.5, False)])
def test_an_inactivity_message_says_that_the_hob_is_on(hours, says_so):
    cottage = kitchen()
    stopped = cottage.stop(2, 9.3, "kitchen")
    draw(cottage, stopped - MINUTE, int(hours * HOUR))
    (alert,) = raised(cottage.run(until=stopped + 11 * HOUR), "inactivity")
    assert alert.message.endswith(" The hob is on.") == says_so


def test_hazards_are_found_alike_however_time_is_cut():
    meter = {"kind": "appliance", "room": "kitchen", "object": "hob", "threshold": 100}
    cottage = Cottage({"meter": meter, "air": {"kind": "temperature"}}).days(1)
    draw(cottage, cottage.at(0, 21.3), 3 * HOUR, 3, 7)
    cottage.events += [Event(cottage.at(0, hour), "air", State.READING, c) for hour, c in ((20, 9), (23, 20))]
    inputs, start, end = Inputs(Events.of(cottage.events)), cottage.at(0, 19), cottage.at(1, 2)
    whole, stepped = (Pipeline(cottage.home, start, recognising=False) for _ in range(2))
    alerts = whole.advance(inputs, end).alerts
    assert len(alerts) == 4
    assert [
        each for time in range(start, end + 1, 7 * MINUTE) for each in stepped.advance(inputs, time).alerts
    ] == alerts


@pytest.mark.parametrize("thing", COOKERS)
def test_any_cooker_alone_in_its_kitchen_shows_cooking(thing):
    simulated = simulate(Scenario(days=2, residents=1))
    others = {key: sensor for key, sensor in simulated.home.sensors.items() if sensor.room != "kitchen"}
    cooker = Sensor(kind="appliance", room="kitchen", object=thing)
    outcome = run(simulated.home.model_copy(update={"sensors": others | {"stove": cooker}}), simulated.events)
    assert "cooking" in {span.activity for hindsight in outcome.hindsights for span in hindsight.spans}
    assert any(measure.name == "kitchen_use" and measure.value for measure in outcome.measures)
