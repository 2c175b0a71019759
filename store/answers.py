"""Caregivers' answers: the inbox that the page, the commands and phone buttons write, and the pipeline applies."""

from __future__ import annotations

from sqlalchemy import Column, Connection, ForeignKey, Integer, Table, Text, select

from ..home.alerts import Answer, AnswerKind
from ..home.errors import InputError
from .alerts import alert_rows
from .moments import Moment
from .progress import mark_changed
from .tables import metadata

answer_rows = Table(
    "answer_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Moment, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("alert", Integer, ForeignKey(alert_rows.c.id, ondelete="SET NULL"), index=True),
    Column("topic", Text),
    Column("until", Moment),
)


def answer_alert(connection: Connection, alert: int, kind: AnswerKind, now: float, until: float | None = None) -> None:
    topic = connection.scalar(select(alert_rows.c.topic).where(alert_rows.c.id == alert))
    if topic is None:
        raise InputError(f"there is no alert number {alert}; `kettleon alerts` lists them")
    _add(connection, Answer(now, kind, topic, until), alert)


def set_mode(connection: Connection, mode: AnswerKind, now: float, until: float) -> None:
    """Turns `away` or `visitors` on until then; `until=now` turns it off."""
    _add(connection, Answer(now, mode, None, until), None)


def mode_ends(connection: Connection, mode: AnswerKind, now: float) -> float | None:
    """When the mode ends, if it is on."""
    latest = select(answer_rows.c.until).where(answer_rows.c.kind == mode, answer_rows.c.time <= now)
    until = connection.scalar(latest.order_by(answer_rows.c.time.desc(), answer_rows.c.id.desc()).limit(1))
    return until if until is not None and until > now else None


def read_answers(connection: Connection, start: float, end: float) -> list[Answer]:
    query = select(*answer_rows.c[Answer._fields]).where(answer_rows.c.time >= start, answer_rows.c.time < end)
    return [Answer(*row) for row in connection.execute(query.order_by(answer_rows.c.time, answer_rows.c.id))]


def _add(connection: Connection, answer: Answer, alert: int | None) -> None:
    connection.execute(answer_rows.insert(), {**answer._asdict(), "alert": alert})
    mark_changed(connection, answer.time)
