import pytest

from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.messages import Button
from support.pipeline import rows
from support.post_office import NOON


def test_an_acknowledgement_stops_the_escalation_and_shows_in_the_view(office):
    office.raise_alert()
    office.wait(MINUTE)
    office.tap("Seen it")
    office.wait(HOUR)
    assert office.tried == [(0, "anna")]
    assert rows(office.store.path, "SELECT time(acknowledged_at) FROM alerts") == [("12:01:00",)]


@pytest.mark.parametrize("kind", ["expected", "new_normal"])
def test_no_tap_on_a_phone_closes_an_urgent_alert(office, kind):
    office.raise_alert()
    office.wait(0)
    assert [button["title"] for button in office.sent[0]["data"]["actions"]] == [
        "Seen it",
        "Remind me",
        "Seen, add a note",
    ]
    for _ in range(2):  # on a message from an earlier release, or by an automation
        office.courier.on_action(Button(kind, 1, int(NOON)).action, office.now)
    assert rows(office.store.path, "SELECT answer FROM alerts") == [("acknowledge",)]


def test_automations_hear_of_each_change_and_can_answer(office):
    office.raise_alert()
    office.wait(0)
    office.courier.on_action(office.events[0]["acknowledge_action"], office.now)
    office.resolve()
    office.wait(MINUTE)
    assert [event["state"] for event in office.events] == ["raised", "acknowledged", "resolved"]


@pytest.mark.parametrize(
    "action", ["OPEN_GARAGE", "KETTLEON_ACKNOWLEDGE_1_5", "KETTLEON_SNOOZE_7_5", "KETTLEON_AWAY_1_{}"]
)
def test_buttons_of_other_automations_and_other_databases_answer_nothing(office, action):
    office.raise_alert()
    office.courier.on_action(action.format(int(NOON)), office.now)
    assert rows(office.store.path, "SELECT answer FROM alerts") == [(None,)]


def test_a_button_on_an_ended_alert_does_not_quieten_the_next_of_its_topic(office):
    office.raise_alert("drift", "notice")
    office.wait(0)
    office.resolve("drift")
    office.raise_alert("drift", "notice")
    office.tap("New normal")
    assert rows(office.store.path, "SELECT answer FROM alerts ORDER BY id") == [("acknowledge",), (None,)]
