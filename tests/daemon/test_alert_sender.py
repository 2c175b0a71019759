import logging
from contextlib import contextmanager, suppress

import pytest

from kettleon.home.alerts import LAPSED
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.errors import InputError, StoreError
from kettleon.home.events import Gap
from kettleon.home.gap_reasons import UNREACHABLE
from kettleon.store.answers import answer_alert
from kettleon.store.gaps import save_gap
from kettleon.store.outbox import failing_channels, read_alert
from support.post_office import FAMILY, NOON, PostOffice
from support.receivers import webhook

MIDNIGHT = NOON + 12 * HOUR


def test_an_unanswered_urgent_alert_goes_to_the_next_channel_then_the_next_caregiver_and_round_again(office):
    office.raise_alert()
    office.wait(4 * HOUR)
    assert office.tried[:4] == [(0, "anna"), (5 * MINUTE, "tablet"), (10 * MINUTE, "ben"), (20 * MINUTE, "anna")]


def test_calls_go_on_at_growing_intervals_for_as_long_as_an_urgent_alert_is_unanswered(store):
    office = PostOffice(store, caregivers={"ben": FAMILY["ben"]})
    office.raise_alert()
    office.wait(4 * HOUR, every=5 * MINUTE)
    assert [time / MINUTE for time, _ in office.tried] == [0, 10, 30, 70, 130, 190]
    office.wait(14 * DAY, every=HOUR)
    assert office.tried[-1][0] == office.now - office.start
    office.tap("Seen it")
    calls = len(office.tried)
    office.wait(DAY, every=HOUR)
    assert len(office.tried) == calls


def test_an_urgent_alert_is_still_sent_after_days_in_which_every_try_was_refused(store):
    office = PostOffice(store, caregivers={"ben": FAMILY["ben"]})
    office.refusing = {"ben"}
    office.raise_alert()
    office.wait(3 * DAY, every=10 * MINUTE)
    office.refusing = set()
    office.wait(10 * MINUTE)
    assert len(office.sent) == 1


def test_a_refusing_channel_is_tried_three_times_and_then_passed_over_at_once(office):
    office.refusing = {"anna", "tablet"}
    office.raise_alert()
    office.wait(2 * MINUTE, every=10)
    anna, tablet = [(0, "anna"), (10, "anna"), (30, "anna")], [(30, "tablet"), (40, "tablet"), (60, "tablet")]
    assert office.tried == [*anna, *tablet, (60, "ben")]
    with office.store.reading() as connection:
        assert {attempt.step.caregiver for attempt in failing_channels(connection, 0)} == {"anna"}


def test_an_alert_outlasts_an_outage_of_every_channel_and_says_when_it_was_raised(office, caplog):
    office.refusing = {"anna", "tablet", "ben"}
    office.raise_alert()
    office.wait(3 * HOUR)
    office.refusing = set()
    office.wait(10 * MINUTE)
    assert "Raised Tuesday 2 March at 12:00" in office.sent[0]["message"]
    assert len([record for record in caplog.records if record.levelno == logging.WARNING]) == 3


def test_a_snoozed_alert_comes_back_to_the_first_caregiver_only_if_it_still_holds(office):
    office.raise_alert()
    office.wait(0)
    office.tap("Remind me")
    office.wait(31 * MINUTE)
    assert office.tried == [(0, "anna"), (30 * MINUTE, "anna")]
    office.tap("Remind me")
    office.resolve()
    office.wait(HOUR)
    assert [message["title"][:5] for message in office.sent] == ["Urgen", "Urgen", "Over:"]


def test_everyone_who_was_called_hears_once_that_it_is_over(office):
    office.raise_alert()
    office.wait(11 * MINUTE)
    office.resolve(message="Something moved in the kitchen.")
    office.wait(HOUR)
    assert [phone for _, phone in office.tried[3:]] == ["anna", "ben"]
    assert "Something moved in the kitchen." in office.sent[-1]["message"]
    assert office.sent[-1]["data"] == {"tag": office.sent[0]["data"]["tag"]}


def test_an_urgent_alert_that_ended_before_it_could_be_sent_is_told_once_and_wakes_nobody(office):
    office.raise_alert("night_exit", message="The front door opened.")
    office.resolve("night_exit")
    office.wait(HOUR)
    (message,) = office.sent
    assert message["title"] == "Earlier: Out at night (Mum)"
    assert "push" not in message["data"]


def test_only_an_urgent_push_can_wake_a_sleeping_phone(store):
    office = PostOffice(store, caregivers={"anna": {**FAMILY["anna"], "daily_note": "12:00"}})
    office.raise_alert("drift", "notice")
    office.raise_alert()
    office.wait(0)
    urgent, notice, note = (message["data"] for message in office.sent)
    assert (urgent["ttl"], urgent["priority"], urgent["push"]["sound"]["critical"]) == (0, "high", 1)
    assert (urgent["channel"], urgent["importance"]) == ("alarm_stream", "high")
    assert not {"ttl", "priority", "push", "channel", "importance"} & {*notice, *note}
    assert [button["title"] for button in notice["actions"]] == ["Seen it", "Expected", "New normal"]


def test_quiet_hours_hold_back_a_notice_but_never_an_urgent_alert(store):
    office = PostOffice(store, now=MIDNIGHT)
    office.raise_alert("drift", "notice")
    office.raise_alert()
    office.wait(0)
    office.tap("Seen it")
    office.wait(9 * HOUR, every=10 * MINUTE)
    assert office.tried == [(0, "anna"), (7.5 * HOUR, "anna")]


def test_an_unanswered_notice_goes_to_each_caregiver_who_wants_it_and_is_repeated_ever_more_seldom(store):
    office = PostOffice(store, caregivers={"neighbour": {"channels": ["notify.x"], "receives": "urgent"}, **FAMILY})
    office.raise_alert("drift", "notice")
    office.raise_alert("missed", "info")
    office.wait(19 * DAY, every=2 * HOUR)
    hours = {name: [time / HOUR for time, phone in office.tried if phone == name] for _, name in office.tried}
    assert hours == {"anna": [0, 4, 28, 100, 268, 436], "ben": [24, 28, 52, 124, 292]}
    office.tap("Seen it")
    office.wait(8 * DAY, every=12 * HOUR)
    assert [message["title"] for message in office.sent[11:]] == ["Seen by anna: A habit has changed (Mum)"]


def test_a_notice_that_is_never_to_escalate_is_repeated_to_the_first_caregiver_outside_the_quiet_hours(store):
    office = PostOffice(store, now=NOON + 8 * HOUR, escalate_notice_hours=None)
    office.raise_alert("door_open", "notice")
    office.wait(2 * DAY, every=30 * MINUTE)
    assert office.tried == [(0, "anna"), (11.5 * HOUR, "anna"), (35.5 * HOUR, "anna")]


def test_blindness_and_its_end_are_told_at_once_in_the_quiet_hours_as_ordinary_messages(store):
    office = PostOffice(store, now=MIDNIGHT)
    with store.writing() as connection:
        save_gap(connection, Gap(MIDNIGHT - HOUR, MIDNIGHT + HOUR, UNREACHABLE))
    office.raise_alert("blind", "notice")
    office.wait(HOUR)
    office.resolve("blind", "Kettleon can see the home again.")
    office.wait(9 * HOUR, every=HOUR)
    assert office.tried == [(0, "anna"), (HOUR, "anna")]
    assert office.sent[1]["title"].startswith("Over: The home cannot be seen")
    assert not {"ttl", "priority", "push", "channel"} & {*office.sent[0]["data"], *office.sent[1]["data"]}


def test_nobody_is_told_or_told_again_that_the_home_cannot_be_seen_once_it_can(office):
    with office.store.writing() as connection:
        save_gap(connection, Gap(NOON - HOUR, NOON + HOUR, UNREACHABLE))
    office.refusing = {"anna", "tablet", "ben"}
    office.raise_alert("blind", "notice")
    office.wait(HOUR, every=10 * MINUTE)
    office.refusing = set()
    office.wait(15 * MINUTE)
    office.resolve("blind", "Kettleon can see the home again.")
    office.wait(DAY, every=HOUR)
    assert [message["title"] for message in office.sent] == ["Earlier: The home cannot be seen (Mum)"]


def test_an_urgent_rule_that_only_lapsed_is_not_said_to_be_over(office):
    office.raise_alert("missed")
    office.wait(0)
    office.resolve("missed", LAPSED)
    office.wait(MINUTE)
    assert len(office.sent) == 1


def test_blindness_that_ended_before_it_could_be_told_waits_for_the_morning(store):
    office = PostOffice(store, now=MIDNIGHT)
    office.raise_alert("blind", "notice")
    office.resolve("blind")
    office.wait(9 * HOUR, every=30 * MINUTE)
    assert office.tried == [(7.5 * HOUR, "anna")]


@pytest.mark.parametrize("severity", ["urgent", "notice", "info"])
@pytest.mark.parametrize("then", ["nothing", "acknowledged", "ended", "replayed"])
def test_a_reminder_comes_exactly_when_one_is_promised_even_in_the_quiet_hours(store, severity, then):
    office = PostOffice(store, now=NOON + 9.5 * HOUR)
    office.raise_alert("door_open", severity, deliver=then != "replayed")
    office.wait(0)
    with store.writing() as connection:
        with suppress(InputError):
            answer_alert(connection, 1, "snooze", office.now, office.now + 4 * HOUR)
        if then == "acknowledged":
            answer_alert(connection, 1, "acknowledge", office.now)
    if then == "ended":
        office.resolve("door_open")
    office.wait(0)
    with store.reading() as connection:
        promised = read_alert(connection, 1).reminder_at(office.now)
    office.tried.clear()
    office.wait(4 * HOUR, every=10 * MINUTE)
    assert [office.start + time for time, _ in office.tried] == ([promised] if promised else [])
    assert bool(promised) == (then == "nothing")


def test_a_late_message_says_how_long_the_alert_has_been_open_and_dates_its_old_words(office):
    office.raise_alert(message="Nothing has moved for 3 hours.")
    office.wait(0)
    office.now += 14 * HOUR
    office.wait(0)
    assert [message["message"] for message in office.sent] == [
        "Nothing has moved for 3 hours. (Raised Tuesday 2 March at 12:00.)",
        "Still open on Wednesday 3 March at 02:00, after 14 hours."
        ' Raised Tuesday 2 March at 12:00, it said then: "Nothing has moved for 3 hours."',
    ]


def test_the_word_that_it_is_over_names_the_alert_and_both_times_since_ios_leaves_the_alert_standing(office):
    office.raise_alert()
    office.wait(2 * MINUTE)
    office.resolve(message="Someone is moving about again.")
    office.wait(0)
    assert office.sent[-1]["title"] == "Over: No sign of movement (Mum)"
    assert office.sent[-1]["message"] == (
        "This alert ended on Tuesday 2 March at 12:02. Someone is moving about again. Raised Tuesday 2 March at 12:00,"
        ' it said then: "Nothing has moved." Earlier messages about it are out of date.'
    )


def test_a_caregiver_who_replaces_another_hears_at_once_of_what_is_open_and_of_nothing_else(office):
    office.raise_alert("night_exit")
    office.wait(0)
    office.resolve("night_exit")
    office.raise_alert("door_open", "notice")
    office.wait(MINUTE)
    office.tried.clear()
    office.reconfigure(caregivers={"carl": {"channels": ["notify.mobile_app_carl"]}})
    office.wait(HOUR)
    assert office.tried == [(MINUTE, "carl")]


def test_a_channel_is_no_longer_said_to_be_failing_once_it_is_removed_or_has_a_new_address(store):
    def failing():
        with store.reading() as connection:
            return {attempt.step.caregiver for attempt in failing_channels(connection, 0)}

    def people(**paths):
        return {name: {"channels": [f"json://{hook.address}/{path}"]} for name, path in paths.items()}

    with webhook() as hook:
        hook.status = 500
        office = PostOffice(store, caregivers=people(anna="wrong", ben="b", carl="c"))
        office.raise_alert()
        office.wait(90, every=10)
        office.resolve()
        with store.writing() as connection:
            answer_alert(connection, 1, "acknowledge", office.now)
        assert failing() == {"anna", "ben", "carl"}
        office.reconfigure(caregivers=people(anna="right", carl="c"))
        office.wait(0)
    assert failing() == {"carl"}


def test_a_fault_that_comes_and_goes_fifty_times_across_restarts_is_one_message(office):
    for time in range(50):
        office.raise_alert("sensor_fault", "notice")
        office.wait(30 * MINUTE, every=30 * MINUTE)
        if time == 0:
            office.tap("Seen it")
        office.resolve("sensor_fault")
        office.restart()
        office.wait(30 * MINUTE, every=30 * MINUTE)
    assert len(office.sent) == 1
    office.raise_alert("sensor_fault", "notice")
    office.wait(DAY, every=HOUR)
    assert len(office.sent) == 2, "a relapse that lasts is news"


def test_a_restart_neither_repeats_a_message_nor_delays_the_next(office):
    office.raise_alert()
    for _ in range(11):
        office.wait(MINUTE)
        office.restart()
    assert office.tried == [(0, "anna"), (5 * MINUTE, "tablet"), (10 * MINUTE, "ben")]


def test_a_crash_in_the_middle_of_sending_loses_nothing(office, monkeypatch):
    def power_cut(*_):
        raise SystemExit

    office.raise_alert()
    with monkeypatch.context() as patch:
        patch.setattr(office, "call_service", power_cut)
        with pytest.raises(SystemExit):
            office.wait(0)
    office.restart()
    office.wait(0)
    assert len(office.sent) == 1


def test_a_full_disk_stops_neither_the_escalation_nor_starts_a_flood(office, monkeypatch):
    @contextmanager
    def full():
        raise StoreError("the disk is full")
        yield

    office.raise_alert()
    with monkeypatch.context() as patch:
        patch.setattr(office.store, "writing", full)
        office.wait(6 * MINUTE, every=10)
    office.wait(0)
    office.restart()
    office.wait(0)
    assert office.tried == [(0, "anna"), (5 * MINUTE, "tablet")]


def test_a_replayed_alert_is_never_sent(office):
    office.raise_alert(deliver=False)
    office.wait(MINUTE)
    assert not office.tried + office.events


def test_with_no_caregivers_alerts_show_in_home_assistant(store):
    office = PostOffice(store, caregivers={})
    office.raise_alert()
    office.wait(0)
    assert office.tried == [(0, "persistent_notification")]


def test_secrets_in_urls_reach_neither_the_log_nor_the_database(store, caplog):
    caplog.set_level(logging.DEBUG)
    with webhook() as hook:
        hook.status = 500
        channels = [f"json://user:hunter2@{hook.address}/hunter2"]
        office = PostOffice(
            store, caregivers={"anna": {"channels": channels}}, heartbeat_url=f"http://{hook.address}/hunter2"
        )
        office.raise_alert()
        office.wait(0)
        office.courier.heartbeat(office.now)
    assert len(hook.requests) == 2
    assert "anna by json #1 failed" in caplog.text
    assert "status 500" in caplog.text
    assert "hunter2" not in caplog.text + repr(office.config)
    assert "Nothing has moved" not in caplog.text
    assert not any(b"hunter2" in file.read_bytes() for file in store.path.parent.iterdir())
