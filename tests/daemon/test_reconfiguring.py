"""A config that changes under a running service, and what the service says is wrong with itself."""

import pytest

from kettleon.daemon.job_failures import JobFailures
from kettleon.home.errors import ConfigError, StoreError
from kettleon.store.answers import answer_alert
from kettleon.store.database import Store
from kettleon.store.service import read_service
from support.live import BATHROOM, DOOR, HALL, HOME, KITCHEN, live_home  # noqa: F401
from support.pipeline import rows

LANDING = "binary_sensor.landing_motion"


def phones(home):
    return [service for _, service, _ in home.server.service_calls]


def notify(name):
    return {"caregivers": {name: {"channels": [f"notify.mobile_app_{name}"]}}}


def test_an_alert_goes_to_the_caregiver_who_replaced_another_with_no_break_in_listening(home):
    home.server.notify_services.add("mobile_app_carl")
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(20)
    subscription = home.service.listener.subscription
    home.reconfigure(notify=notify("carl"))
    home.wait(28)
    assert phones(home) == ["mobile_app_carl"]
    assert home.service.listener.subscription is subscription


def test_new_sensors_and_residents_are_taken_up_and_an_alert_is_neither_lost_nor_repeated(home):
    home.server.add(LANDING)
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(30)
    home.reconfigure(sensors={**HOME["sensors"], LANDING: {"kind": "motion", "room": "hall"}})
    home.wait(17, step=1)
    assert home.alerts() == [("overstay", "07:47")]
    home.reconfigure(residents={"mum": {"name": "Mother"}})
    home.wait(4, step=1)
    assert (len(home.alerts()), home.status().verdict, len(phones(home))) == (1, "urgent", 1)
    assert home.server.states["sensor.kettleon_mum_activity"]["attributes"]["friendly_name"] == "Mother activity"
    home.move(LANDING)
    assert len(home.events(LANDING)) == 2
    assert (home.gaps(), home.status().problems) == ([], [])


def test_a_renamed_caregiver_is_sent_nothing_twice_and_still_hears_of_the_end(home):
    def rename(name):
        home.reconfigure(
            notify={"caregivers": {name: {"channels": ["notify.mobile_app_phone"], "daily_note": "07:10"}}}
        )
        home.wait(2)

    home.start()
    rename("1")
    home.move(HALL, BATHROOM)
    home.wait(47)
    assert len(phones(home)) == 2  # the note and the alert
    rename("Anna: B")
    assert len(phones(home)) == 2
    home.move(HALL, DOOR, KITCHEN, HALL)
    home.wait(4)
    assert (len(phones(home)), home.status().verdict) == (3, "fine")
    rename("Anna")
    assert len(phones(home)) == 3


@pytest.mark.parametrize("is_restarted", [False, True])
def test_the_alert_of_a_renamed_rule_is_not_raised_again_and_ends_when_it_is_done(home, is_restarted):
    rule = {"sensors": [DOOR], "after": "07:05", "by": "07:10", "severity": "urgent"}
    home.settings["alerts"] = {"missed": {"milk": rule}}
    home.start()
    home.wait(12)
    if is_restarted:
        home.stop()
        home.settings["alerts"] = {"missed": {"Take the milk in": rule}}
        home.start()
    else:
        home.reconfigure(alerts={"missed": {"Take the milk in": rule}})
    home.wait(2)
    assert (home.alerts(), len(phones(home))) == ([("missed", "07:10")], 1)
    home.move(DOOR)
    home.wait(2)
    assert home.status().verdict == "fine"


def test_the_entity_of_a_resident_who_has_left_is_withdrawn_and_the_others_stay(home):
    home.settings["residents"] = {"mum": {}, "dad": {}}
    home.start()
    home.wait(2)
    home.reconfigure(residents={"mum": {}})
    states = home.server.states
    assert states["sensor.kettleon_dad_activity"]["state"] == "unavailable"
    assert states["sensor.kettleon_status"]["state"] == "fine"


def test_a_config_with_an_address_that_cannot_work_changes_nothing(home):
    home.start()
    with pytest.raises(ConfigError, match="Apprise cannot use"):
        home.reconfigure(notify={"caregivers": {"carl": {"channels": ["nonesuch://x"]}}}, residents={"mum": {}})
    home.move(HALL, BATHROOM)
    home.wait(48)
    assert phones(home) == ["mobile_app_phone"]
    assert rows(home.path, "SELECT name FROM residents") == [("Mum",)]


@pytest.mark.parametrize("home", [{"notify": {}}], indirect=True)
def test_a_home_with_no_caregiver_is_not_fine_until_it_has_one(home):
    home.start()
    home.wait(2)
    assert home.status().verdict == "failing"
    assert "there is no caregiver" in home.status().problems[0]
    home.reconfigure(notify=HOME["notify"])
    assert home.status().verdict == "fine"


def test_an_outage_of_home_assistant_is_one_problem_and_none_once_it_is_back(home):
    home.start()
    home.wait(2)
    home.server.stop()
    home.service.failures.report("Showing results in Home Assistant", StoreError("as it went down"))
    home.disconnected()
    home.wait(40)
    assert rows(home.path, "SELECT count(DISTINCT channel) FROM deliveries WHERE error NOTNULL") == [(2,)]
    assert len(home.status().problems) == 1
    with home.store.writing() as connection:
        answer_alert(connection, 1, "acknowledge", home.time)
    home.wait(20)
    home.server.reachable = True
    home.connected()
    assert home.status().problems == []


def test_a_phone_that_home_assistant_does_not_know_is_still_a_problem(home):
    home.settings["notify"] = notify("gone")
    home.start()
    home.move(HALL, BATHROOM)
    home.wait(48)
    (problem,) = home.status().problems
    assert "notify.mobile_app_gone" in problem


def test_one_cause_that_stops_several_parts_is_said_once(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        failures = JobFailures(store)
        for part in ("The pipeline", "Nightly work"):
            failures.report(part, StoreError("the disk is slow"))
        with store.reading() as connection:
            said = list(read_service(connection).troubles.values())
    assert said == ["The pipeline and nightly work failed: the disk is slow."]
