import pytest

from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.messages import Button
from kettleon.store.answers import answer_alert
from kettleon.store.database import Store
from support.pipeline import rows
from support.post_office import FAMILY, NOON, PostOffice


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


def test_the_others_who_were_called_are_told_once_who_answered_and_their_note(store):
    office = PostOffice(store, caregivers={**FAMILY, "carl": {"channels": ["notify.mobile_app_carl"]}})
    office.raise_alert()
    office.wait(10 * MINUTE)
    call = office.sent[-1]["data"]
    assert call["actions"][-1]["behavior"] == "textInput"
    for _ in range(2):
        office.courier.on_action(call["actions"][-1]["action"], office.now, "Rang her, she is fine")
        office.wait(MINUTE)
        office.restart()
    assert [phone for _, phone in office.tried] == ["anna", "tablet", "ben", "anna"]
    told = office.sent[-1]
    assert (told["title"], told["data"]) == ("Seen by ben: No sign of movement (Mum)", {"tag": call["tag"]})
    assert told["message"].startswith('Seen by ben on Tuesday 2 March at 12:10: "Rang her, she is fine"')
    assert (office.events[-1]["answered_by"], office.events[-1]["note"]) == ("ben", "Rang her, she is fine")
    assert rows(store.path, "SELECT answered_by, note FROM alerts") == [("ben", "Rang her, she is fine")]


def test_an_answer_that_ends_an_alert_is_told_with_its_end_and_a_later_note_by_itself(office):
    def answer(kind, note):
        with office.store.writing() as connection:
            answer_alert(connection, 1, kind, office.now, confirmed=True, author="Carl", note=note)

    office.raise_alert()
    office.wait(0)
    answer("expected", "At the dentist")
    office.resolve()
    office.wait(HOUR)
    answer("acknowledge", "Home again")
    office.wait(HOUR)
    _, ending, later = office.sent
    assert 'Marked as expected by Carl on Tuesday 2 March at 12:00: "At the dentist"' in ending["message"]
    assert "Home again" in later["message"]
    assert later["title"].startswith("Over: ")


def test_two_homes_on_one_phone_are_named_and_neither_replace_nor_answer_each_other(store, tmp_path):
    with Store(tmp_path / "other.db", "create") as other:
        caregivers = {"anna": {**FAMILY["anna"], "daily_note": "12:00"}, "ben": FAMILY["ben"]}
        elm, oak = (PostOffice(each, caregivers=caregivers) for each in (store, other))
        for office, name in ((elm, "Elm Road"), (oak, "Oak Lane")):
            office.config = office.config.model_copy(update={"name": name, "address": f"1\n{name}", "phone": "555 01"})
            office.restart()
            office.raise_alert()
            office.wait(10 * MINUTE)
        assert elm.sent[0]["message"].endswith("\nRing the home: 555 01\nAddress: 1, Elm Road")
        for office in (elm, oak):
            office.courier.on_action(elm.sent[0]["data"]["actions"][0]["action"], office.now)
            office.wait(MINUTE)
            office.resolve()
            office.wait(MINUTE)
        assert [rows(each.path, "SELECT answered_by FROM alerts") for each in (store, other)] == [
            [("anna",)],
            [(None,)],
        ]
    assert {message["title"].split()[0] for message in elm.sent} == {"Urgent:", "Kettleon:", "Seen", "Over:"}
    assert all(message["title"].endswith(", at Elm Road") for message in elm.sent)
    assert not {message["data"]["tag"] for message in elm.sent} & {message["data"]["tag"] for message in oak.sent}
