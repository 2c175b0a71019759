"""Alarms, automations' alerts, batteries and units: from Home Assistant to a phone, with no tick in between."""

import pytest

from kettleon.adapters.home_assistant.automations import RAISE_EVENT
from kettleon.home.clock import DAY, HOUR, local
from kettleon.store.answers import answer_alert, reopen_alert, set_mode
from kettleon.store.privacy import pause
from support.live import HALL, HOME, LiveHome
from support.pipeline import rows

SMOKE, PENDANT, AIR, BATTERY = "binary_sensor.smoke", "event.pendant", "sensor.air", "sensor.hall_battery"
HAZARDS = {
    SMOKE: {"kind": "alarm", "object": "smoke", "room": "kitchen"},
    PENDANT: {"kind": "alarm", "object": "sos", "reports": "pulse"},
    AIR: {"kind": "temperature", "room": "bedroom"},
}


@pytest.fixture
def home(tmp_path):
    with LiveHome(tmp_path, name="Elm Road", sensors=HOME["sensors"] | HAZARDS) as home:
        home.server.add(SMOKE)
        home.server.add(PENDANT, "unknown")
        home.server.add(AIR, "68", unit_of_measurement="°F")
        home.server.add(BATTERY, "80", device="pir", category="diagnostic", device_class="battery")
        home.server.registry[HALL]["device_id"] = "pir"
        home.time += 180
        yield home


@pytest.fixture
def started(home):
    home.start()
    home.wait(2)
    return home


def press(home):
    home.time += 1
    home.server.set(PENDANT, local(home.time - 0.01, home.config.zone).isoformat(timespec="milliseconds"))


def sent(home):
    """Without a tick."""
    home.settle()
    for _ in range(2):
        home.service.deliver()
    return [data for _, service, data in home.server.service_calls if service == "mobile_app_phone"]


def write(home, function, *arguments, **options):
    home.time += 1
    with home.store.writing() as connection:
        function(connection, *arguments, **options)


def answer(home, number, kind="acknowledge"):
    write(home, answer_alert, number, kind, home.time + 1, confirmed=True)
    sent(home)


def standing(home):
    return [message for (message,) in rows(home.path, "SELECT message FROM alerts WHERE resolved_at IS NULL")]


@pytest.mark.parametrize("mode", [None, "away", "visitors", "pause"])
def test_a_press_is_sent_at_once_in_every_mode(started, mode):
    home = started
    if mode == "pause":
        write(home, pause, home.time, None)
    elif mode:
        write(home, set_mode, mode, home.time, home.time + DAY)
    home.wait(2)
    home.move(HALL)
    press(home)
    (message,) = sent(home)
    assert message["title"] == "Urgent: An alarm has gone off (Mum), at Elm Road"
    assert message["message"].startswith("The SOS button was pressed at 07:08.")
    assert home.status().verdict == "urgent"
    assert bool(home.events(HALL)) == (mode != "pause")


def test_it_outlasts_movement_and_a_restart_and_ends_when_answered(started):
    home = started
    press(home)
    press(home)
    home.move(HALL)
    home.wait(8)
    home.stop()
    home.time += 600
    home.start()
    home.wait(8)
    assert len(standing(home)) == len(home.alerts()) == 1
    answer(home, 1)
    assert sent(home)[-1]["title"].startswith("Answered")
    home.wait(8)
    assert not standing(home)
    assert home.status().verdict == "fine"


@pytest.mark.parametrize("kind", ["acknowledge", "snooze", "expected"])
def test_a_press_after_an_answer_calls_again(started, kind):
    press(started)
    sent(started)
    answer(started, 1, kind)
    press(started)
    assert sent(started)[-1]["data"]["tag"].startswith("kettleon-2-")


def test_smoke_that_has_been_seen_stays_urgent_until_it_stops(started):
    home = started
    home.server.set(SMOKE, "on")
    assert "The kitchen smoke alarm detected smoke at" in sent(home)[0]["message"]
    answer(home, 1)
    for state in ("unavailable", "on", "unavailable"):
        home.server.set(SMOKE, state)
        home.wait(12)
        assert (home.status().verdict, len(home.alerts())) == ("urgent", 1)
    home.server.set(SMOKE, "off")
    assert "The kitchen smoke alarm has stopped." in sent(home)[-1]["message"]
    assert not standing(home)


def test_closing_it_can_be_undone(started):
    started.server.set(SMOKE, "on")
    sent(started)
    answer(started, 1, "expected")
    started.wait(2)
    assert started.status().verdict == "fine"
    write(started, reopen_alert, 1, started.time)
    started.wait(2)
    assert (started.status().verdict, len(standing(started))) == ("urgent", 1)


def test_one_that_is_already_on_at_the_first_start_is_sent(home):
    home.server.set(SMOKE, "on")
    home.time += 3 * DAY
    home.start()
    assert "detected smoke at or before" in sent(home)[0]["message"]


def test_one_from_days_before_the_first_start_rings_no_phone(home):
    home.settings["home_assistant"]["history_days"] = 5
    press(home)
    home.time += 3 * DAY
    home.start()
    home.move(HALL)
    home.wait(2)
    assert any("SOS" in message for message in standing(home))
    assert not any("SOS" in message["message"] for message in sent(home))


def test_a_press_while_kettleon_was_down_is_sent_on_its_return(started):
    started.stop()
    started.time += 600
    press(started)
    started.time += HOUR
    started.start()
    assert "was pressed at 07:16" in sent(started)[0]["message"]


def test_an_alarm_that_is_unavailable_is_a_fault(started):
    assert rows(started.path, "SELECT state FROM sensors WHERE kind = 'alarm'") == [("working",)] * 2
    started.server.set(SMOKE, "unavailable")
    started.wait(1)
    assert started.status().headline == "A sensor is not working."
    started.wait(124)
    assert "The kitchen smoke alarm has been out of reach" in sent(started)[0]["message"]


def test_an_automations_alert_escalates_until_it_is_answered(started):
    home = started
    for _ in range(2):
        home.server.fire(RAISE_EVENT, {"message": "The stairlift has stopped halfway."})
    assert [message["title"] for message in sent(home)] == ["Urgent: From Home Assistant, at Elm Road"]
    home.wait(12)
    assert len(sent(home)) == 2
    answer(home, 1)
    assert not standing(home)


@pytest.mark.parametrize(
    ("data", "severity"),
    [({}, "urgent"), ({"message": 5, "severity": []}, "urgent"), ({"severity": "notice"}, "notice")],
)
def test_a_slip_in_an_automation_loses_no_alert(started, data, severity):
    started.server.fire(RAISE_EVENT, data | {"entity_id": ["a", "b"]})
    started.wait(8)
    assert rows(started.path, "SELECT severity, resolved_at FROM alerts") == [(severity, None)]


def test_a_low_battery_is_told_once_and_ends_when_it_is_changed(started):
    home = started
    for level in ("14", "22", "unavailable", "9"):
        home.server.set(BATTERY, level)
        home.wait(2)
    (message,) = sent(home)
    assert message["message"].startswith("The battery of the hall motion sensor is low.")
    assert home.status().verdict == "attention"
    home.server.set(BATTERY, "100")
    home.wait(2)
    assert home.status().verdict == "fine"
    assert not home.events(BATTERY)


def test_a_battery_notice_that_was_closed_does_not_return_with_a_restart(home):
    home.server.set(BATTERY, "5")
    home.start()
    answer(home, 1, "expected")
    home.stop()
    home.start()
    home.wait(2)
    assert (len(home.alerts()), standing(home)) == (1, [])


def test_a_thermometer_is_read_in_the_unit_that_home_assistant_gives(started):
    home = started
    home.wait(64)
    home.server.set(AIR, "20", unit_of_measurement="°C")
    home.move(HALL)
    home.wait(64)
    assert not home.alerts()
    home.server.set(AIR, "48.2", unit_of_measurement="°F")
    home.move(HALL)
    home.wait(64)
    assert "The bedroom is at 48.2 °F, which is too cold. It went below 53.6 °F" in sent(home)[0]["message"]
