"""Caregivers' answers, and every check on them: the page, the commands and phone buttons all come through here."""

from __future__ import annotations

from sqlalchemy import Column, Connection, ForeignKey, Integer, RowMapping, Table, Text, func, select

from ..home.alerts import CLOSING, Answer, AnswerKind
from ..home.clock import DAY, HOUR
from ..home.errors import InputError
from ..home.messages import SNOOZE
from ..home.people import LONGEST_NAME, LONGEST_NOTE, one_line
from .alerts import alert_rows, as_alert, raise_alert
from .database import metadata
from .moments import Moment
from .progress import mark_changed

UNDO_WITHIN = 12 * HOUR
LONGEST_DAYS = 90  # a slip of the finger must not switch the watch off for good
MOST_NOTES = 20  # on one alert; each is sent to everyone who was called

answer_rows = Table(
    "answer_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Moment, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("alert", Integer, ForeignKey(alert_rows.c.id, ondelete="SET NULL"), index=True),
    Column("topic", Text),
    Column("until", Moment),
    Column("raised_at", Moment),
    Column("author", Text),
    Column("note", Text),
)


class OutdatedAnswerError(InputError):
    """The alert has ended, or has been answered, since it was shown."""


class UnconfirmedAnswerError(InputError):
    """It would close an urgent alert, which one slip of a finger must not do."""


def answer_alert(
    connection: Connection,
    number: int,
    kind: AnswerKind,
    now: float,
    until: float | None = None,
    confirmed: bool = False,
    author: str | None = None,
    note: str | None = None,
) -> Answer:
    """Returns the answer as it was stored. Closing an urgent alert has to be `confirmed`.

    To add a note to an alert that has been answered or has ended, acknowledge it again.
    """
    author, note = one_line(author, "the name", LONGEST_NAME), one_line(note, "the note", LONGEST_NOTE)
    alert = _alert_row(connection, number)
    if alert["kind"] == "check_in":
        raise InputError(f"alert {number} is a check-in, which only a sign of life in the home can answer")
    earlier = connection.execute(select(answer_rows).where(answer_rows.c.alert == number)).all()
    given, notes = {row.kind for row in earlier}, {(row.author, row.note) for row in earlier if row.note}
    note = None if (author, note) in notes else note  # a second tap says nothing new
    if note and len(notes) >= MOST_NOTES:
        raise InputError(f"alert {number} has {MOST_NOTES} notes, and takes no more; answer it without one")
    if kind != "acknowledge" and (alert["resolved_at"] is not None or given & CLOSING.keys()):
        raise OutdatedAnswerError(f"alert {number} has ended; it can only be acknowledged")
    if kind == "snooze" and "acknowledge" in given:
        raise OutdatedAnswerError(f"alert {number} has been answered, so it will not be sent again and needs no snooze")
    if kind in CLOSING and alert["severity"] == "urgent" and not confirmed:
        raise UnconfirmedAnswerError(f"alert {number} is urgent, so closing it has to be confirmed")
    if kind == "snooze":
        until = until or now + SNOOZE[alert["severity"]]
    # A clock that is a little behind the pipeline's must not put the answer before its question.
    answer = Answer(max(now, alert["raised_at"]), kind, alert["topic"], until, alert["raised_at"], author, note)
    if kind != "acknowledge" or note or not given - {"snooze"}:
        add_answer(connection, answer, number)
    return answer


def reopen_alert(connection: Connection, number: int, now: float) -> int:
    """Takes back the answer that closed an alert, and returns the number under which it now stands.

    If the answer has taken effect, the alert is raised and sent afresh.
    """
    alert, closing = _alert_row(connection, number), undoable_answers(connection, now).get(number)
    if closing is None:
        raise OutdatedAnswerError(
            f"alert {number} was not closed by an answer in the last {UNDO_WITHIN // HOUR} hours, or has a successor"
        )
    given = (answer_rows.c.alert == number) & answer_rows.c.kind.in_(CLOSING)
    if alert["resolved_at"] is None:
        connection.execute(answer_rows.delete().where(given))
    else:
        connection.execute(answer_rows.update().where(given).values(kind="acknowledge", until=None))
        raise_alert(connection, as_alert(alert)._replace(time=max(now, alert["resolved_at"])), alert["deliver"])
    mark_changed(connection, closing.time)
    return connection.execute(
        select(func.max(alert_rows.c.id)).where(alert_rows.c.topic == alert["topic"])
    ).scalar_one()


def undoable_answers(connection: Connection, now: float) -> dict[int, Answer]:
    """By the number of their alert: the recent closing answers."""
    return {n: answer for n, answer in closing_answers(connection).items() if answer.time > now - UNDO_WITHIN}


def closing_answers(connection: Connection) -> dict[int, Answer]:
    """By the number of their alert: those that closed the latest alert of a topic, or are about to."""
    latest = select(func.max(alert_rows.c.id)).group_by(alert_rows.c.topic)
    # One that ended by itself just as it was answered was not closed by the answer.
    by_answer = alert_rows.c.resolved_at.is_(None) | alert_rows.c.resolution.in_(CLOSING.values())
    query = select(answer_rows.c.alert, *answer_rows.c[Answer._fields]).join(alert_rows)
    rows = connection.execute(query.where(answer_rows.c.kind.in_(CLOSING), alert_rows.c.id.in_(latest), by_answer))
    return {number: Answer(*answer) for number, *answer in rows}


def rename_topic(connection: Connection, old: str, new: str) -> None:
    """So that an open alert is not raised again, and can still end, and an excuse still holds."""
    for rows in (alert_rows, answer_rows):  # the new topic may have an open alert of its own
        connection.execute(rows.update().prefix_with("OR IGNORE").where(rows.c.topic == old).values(topic=new))


def checked_end(end: float, now: float) -> float:
    """For the end that someone gives a mode, an absence, a pause or an answer."""
    if not now < end <= now + LONGEST_DAYS * DAY:
        raise InputError(f"the end must lie in the next {LONGEST_DAYS} days")
    return end


def set_mode(connection: Connection, mode: AnswerKind, now: float, until: float) -> None:
    """Turns `away` or `visitors` on until then; `until=now` turns it off."""
    add_answer(connection, Answer(now, mode, None, until), None)


def mode_ends(connection: Connection, mode: AnswerKind, now: float) -> float | None:
    """When the mode ends, if it is on."""
    latest = select(answer_rows.c.until).where(answer_rows.c.kind == mode, answer_rows.c.time <= now)
    until = connection.scalar(latest.order_by(answer_rows.c.time.desc(), answer_rows.c.id.desc()).limit(1))
    return until if until is not None and until > now else None


def read_answers(connection: Connection, start: float, end: float) -> list[Answer]:
    """For the pipeline, so without authors and notes, which must not end up in its checkpoints."""
    query = select(*answer_rows.c["time", "kind", "topic", "until", "raised_at"])
    query = query.where(answer_rows.c.time >= start, answer_rows.c.time < end)
    return [Answer(*row) for row in connection.execute(query.order_by(answer_rows.c.time, answer_rows.c.id))]


def _alert_row(connection: Connection, number: int) -> RowMapping:
    row = connection.execute(select(alert_rows).where(alert_rows.c.id == number)).mappings().first()
    if row is None:
        raise InputError(f"there is no alert number {number}; it may have been erased")
    return row


def add_answer(connection: Connection, answer: Answer, alert: int | None) -> None:
    connection.execute(answer_rows.insert(), {**answer._asdict(), "alert": alert})
    mark_changed(connection, answer.time)
