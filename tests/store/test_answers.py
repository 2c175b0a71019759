import pytest

from kettleon.home.alerts import Alert, Resolution
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.store.alerts import open_alerts, raise_alert, resolve_alert
from kettleon.store.answers import (
    OutdatedAnswerError,
    UnconfirmedAnswerError,
    answer_alert,
    read_answers,
    reopen_alert,
)
from kettleon.store.database import Store

NOW = 1_800_000_000
ALERT = Alert(NOW - HOUR, "inactivity", "inactivity", "urgent", "Nothing stirs.")


@pytest.fixture
def connection(tmp_path):
    with Store(tmp_path / "home.db", "create") as store, store.writing() as connection:
        raise_alert(connection, ALERT, deliver=True)
        yield connection


def kinds(connection):
    return [answer.kind for answer in read_answers(connection, 0, NOW + DAY)]


@pytest.mark.parametrize("kind", ["expected", "new_normal"])
def test_closing_an_urgent_alert_has_to_be_confirmed(connection, kind):
    with pytest.raises(UnconfirmedAnswerError):
        answer_alert(connection, 1, kind, NOW)
    assert kinds(connection) == []


@pytest.mark.parametrize("kind", ["expected", "new_normal", "snooze"])
def test_an_alert_that_has_ended_can_only_be_acknowledged(connection, kind):
    resolve_alert(connection, Resolution(NOW - MINUTE, ALERT.topic))
    raise_alert(connection, ALERT._replace(time=NOW), deliver=True)
    with pytest.raises(OutdatedAnswerError):
        answer_alert(connection, 1, kind, NOW, confirmed=True)
    answer_alert(connection, 1, "acknowledge", NOW)
    assert kinds(connection) == ["acknowledge"]


def test_a_second_tap_adds_nothing(connection):
    for kind in ("snooze", "acknowledge", "acknowledge", "expected", "acknowledge"):
        answer_alert(connection, 1, kind, NOW, confirmed=True)
    assert kinds(connection) == ["snooze", "acknowledge", "expected"]


def test_undoing_before_the_alert_has_closed_leaves_it_as_it_was(connection):
    answer_alert(connection, 1, "expected", NOW, confirmed=True)
    assert reopen_alert(connection, 1, NOW + 5) == 1
    assert (kinds(connection), open_alerts(connection)) == ([], [ALERT])


def test_undoing_afterwards_raises_it_afresh_and_only_once(connection):
    answer_alert(connection, 1, "expected", NOW, confirmed=True)
    resolve_alert(connection, Resolution(NOW + MINUTE, ALERT.topic, "Marked as expected."))
    assert reopen_alert(connection, 1, NOW + HOUR) == 2
    assert open_alerts(connection) == [ALERT._replace(time=NOW + HOUR)]
    with pytest.raises(OutdatedAnswerError):
        reopen_alert(connection, 1, NOW + HOUR)


def test_what_happened_before_an_alert_was_raised_does_not_end_it(connection):
    resolve_alert(connection, Resolution(ALERT.time - MINUTE, ALERT.topic))
    assert open_alerts(connection) == [ALERT]
