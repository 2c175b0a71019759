import time

import pytest
from typer.testing import CliRunner

from kettleon.cli.main import build_app
from kettleon.home.errors import ConfigError, InputError, KettleonError
from kettleon.store.answers import mode_ends
from kettleon.store.database import Store
from support.fake_home_assistant import FakeHomeAssistant
from support.pipeline import rows
from support.post_office import PostOffice
from support.receivers import mail_server, webhook


@pytest.fixture
def office(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        office = PostOffice(store, now=time.time())
        office.raise_alert()
        office.wait(0)
        yield office


def alerts(*arguments):
    result = CliRunner().invoke(build_app(), ["alerts", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_list_shows_who_was_told_and_what_was_answered(office):
    assert alerts("--db", office.store.path).splitlines()[2].split()[3:6] == ["urgent", "open", "anna"]
    alerts("snooze", 1, "--for", "2h", "--db", office.store.path)
    assert "snoozed until" in alerts("list", "--db", office.store.path)
    alerts("--db", office.store.path, "acknowledge", 1)
    assert "acknowledged" in alerts("--db", office.store.path)


@pytest.mark.parametrize("answer", ["acknowledge", "expected", "new-normal"])
def test_an_answer_is_stored_and_stops_the_escalation(office, answer):
    alerts(answer, 1, "--db", office.store.path)
    office.wait(900)
    assert rows(office.store.path, "SELECT answer FROM alerts") == [(answer.replace("-", "_"),)]
    assert len(office.sent) == 1


@pytest.mark.parametrize("mode", ["away", "visitors"])
def test_a_mode_ends_by_itself_or_when_told_to(office, mode):
    def is_on(days_ahead):
        with office.store.reading() as connection:
            return mode_ends(connection, mode, time.time() + days_ahead * 86400) is not None

    alerts(mode, "--for", "3 days", "--db", office.store.path)
    assert (is_on(2.9), is_on(3.1)) == (True, False)
    assert "mode is on until" in alerts("--db", office.store.path)
    alerts(mode, "--off", "--db", office.store.path)
    assert not is_on(0)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["away"], "say when it ends"),
        (["away", "--for", "400d"], "next 90 days"),
        (["away", "--for", "soon"], "not a length of time"),
        (["visitors", "--until", "2020-01-01 12:00"], "next 90 days"),
        (["acknowledge", 9], "no alert number 9"),
    ],
)
def test_a_wrong_answer_is_explained_and_changes_nothing(office, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        alerts(*arguments, "--db", office.store.path)
    assert rows(office.store.path, "SELECT count(*) FROM answer_rows") == [(0,)]


def test_a_test_goes_down_every_channel_and_fails_if_one_does(tmp_path):
    config = tmp_path / "config.yaml"
    with FakeHomeAssistant() as home_assistant, mail_server() as box, webhook() as hook:
        (tmp_path / "token").write_text(home_assistant.token)
        config.write_text(f"""
home_assistant: {{url: "{home_assistant.url}", token_file: token}}
notify:
  quiet_hours: {{start: 21:30, end: 7:00}}
  caregivers:
    anna: {{channels: [notify.mobile_app_phone, "{box.url}"], daily_note: 8:30}}
    ben:
      channels: json://{hook.address}
""")
        assert alerts("test", "--urgent", "--config", config).count(": sent") == 3
        assert home_assistant.service_calls[0][2]["data"]["ttl"] == 0
        hook.status = 500
        with pytest.raises(KettleonError, match="1 of the channels failed"):
            alerts("test", "--to", "ben", "--config", config)
    assert (len(box.mails), len(hook.requests)) == (1, 2)


@pytest.mark.parametrize(
    ("notify", "complaint"),
    [
        ("caregivers: {anna: {channels: [hunter2@example.org]}}", "must be a notify service"),
        ("caregivers: {anna: {channels: [notify.send_message]}}", "give the notify entity itself"),
        ("caregivers: {anna: {channels: [notify.phone], receives: urgent}}", "gone blind"),
        ("heartbeat_url: hunter2.example.org", "must start with https"),
    ],
)
def test_a_config_that_would_lose_alerts_is_refused_without_quoting_secrets(tmp_path, notify, complaint):
    (tmp_path / "config.yaml").write_text(f"notify:\n  {notify}\n")
    with pytest.raises(ConfigError, match=complaint) as error:
        alerts("test", "--config", tmp_path / "config.yaml")
    assert "hunter2" not in str(error.value)


def test_a_silence_is_not_said_to_be_expected_for_days_when_only_this_one_is(office):
    said = alerts("expected", 1, "--for", "10d", "--db", office.store.path)
    assert "expected until" not in said
    assert "`kettleon alerts away`" in said
