import pytest

from kettleon.home.alerts import Alert, Resolution
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Home
from kettleon.home.errors import InputError
from kettleon.store import erasure
from kettleon.store.alerts import raise_alert, resolve_alert
from kettleon.store.answers import answer_alert, read_answers
from kettleon.store.database import Store
from kettleon.store.description import save_home
from kettleon.store.outbox import read_alert
from kettleon.store.progress import write_progress
from support.pipeline import rows

RAISED = 1_800_000_000  # at 08:00
ANSWERED = RAISED + 4 * HOUR
NOTE = "She was at the hairdresser"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        with store.writing() as connection:
            save_home(connection, Home())
            write_progress(connection, origin=RAISED - DAY, clock=RAISED + DAY)
            raise_alert(connection, Alert(RAISED, "door", "door_open", "notice", "Open since 06:30."), deliver=True)
        yield store


def answer(store, kind, author, note=None, until=None):
    with store.writing() as connection:
        answer_alert(connection, 1, kind, ANSWERED, until, author=author, note=note)
        deciding = read_alert(connection, 1).deciding_answer
    [row] = rows(store.path, "SELECT answer, answered_by, note, note_by FROM alerts")
    assert row[:2] == (deciding.kind, deciding.author)
    return row


def test_the_view_names_who_is_dealing_with_it_and_the_latest_note(store):
    assert answer(store, "snooze", "Anna") == ("snooze", "Anna", None, None)
    assert answer(store, "snooze", "Ben") == ("snooze", "Ben", None, None)
    assert answer(store, "acknowledge", "Anna", " Rang\r\nher\x1b ") == ("acknowledge", "Anna", "Rang her", "Anna")
    assert answer(store, "acknowledge", "Ben", "Thanks") == ("acknowledge", "Anna", "Thanks", "Ben")
    assert answer(store, "expected", "Ben") == ("expected", "Ben", "Thanks", "Ben")
    assert answer(store, "acknowledge", "Anna", NOTE) == ("expected", "Ben", NOTE, "Anna")
    with store.reading() as connection:
        assert {(each.author, each.note) for each in read_answers(connection, 0, RAISED + DAY)} == {(None, None)}


def test_a_note_that_is_too_long_is_refused_whole(store):
    with pytest.raises(InputError, match="501 characters, and may have 500"):
        answer(store, "acknowledge", "Anna", "x" * 501)


@pytest.mark.parametrize(
    ("start", "end", "kept"),
    [
        (-0.5, 0.5, (None, None)),  # the alert itself
        (3.5, 4.5, (None, None)),  # the answer
        (1, 2, ("Anna", None)),  # time between the two
        (-2, -1, ("Anna", None)),  # time that the alert quotes
        (-9, -8, ("Anna", NOTE)),
        (5, 6, ("Anna", NOTE)),
    ],
)
def test_erasing_takes_every_note_that_may_tell_of_that_time(store, start, end, kept):
    answer(store, "expected", "Anna", NOTE, until=RAISED + 9 * DAY)
    erasure.erase(store, RAISED + start * HOUR, RAISED + end * HOUR)
    erasure.wipe(store)
    assert rows(store.path, "SELECT author, note FROM answer_rows") == [kept]
    assert any(NOTE.encode() in file.read_bytes() for file in store.path.parent.iterdir()) == bool(kept[1])


def test_a_note_is_kept_no_longer_than_its_alert(store):
    answer(store, "expected", "Anna", NOTE, until=RAISED + 9 * DAY)
    with store.writing() as connection:
        resolve_alert(connection, Resolution(ANSWERED + 60, "door"))
    erasure.forget_before(store, RAISED + 8 * HOUR)
    assert rows(store.path, "SELECT kind, author, note FROM answer_rows") == [("expected", None, None)]
