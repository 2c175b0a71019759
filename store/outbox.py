"""The outbox. It holds no queue: what is still to send follows from the alerts, the answers and the attempts so far.

An alert is therefore in the outbox from the moment that it is committed, and a crash can at worst repeat a message.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    false,
    func,
    or_,
    select,
    tuple_,
)

from ..home.alerts import Answer
from ..home.errors import InputError
from ..home.messages import Attempt, Step, StoredAlert
from .alerts import alert_rows, as_alert
from .answers import answer_rows
from .database import metadata
from .moments import Moment

attempt_rows = Table(
    "attempt_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("letter", Text, nullable=False),
    Column("alert", Integer, ForeignKey(alert_rows.c.id, ondelete="CASCADE"), index=True),
    Column("time", Moment, nullable=False, index=True),
    Column("caregiver", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("error", Text),
    Column("moot", Boolean, nullable=False, server_default=false()),
)
_OPEN = alert_rows.c.resolved_at.is_(None)


def alerts_to_deliver(connection: Connection, since: float) -> list[StoredAlert]:
    """Those raised live that are open, or ended since then."""
    return _stored_alerts(connection, alert_rows.c.deliver & or_(_OPEN, alert_rows.c.resolved_at >= since))


def recent_alerts(connection: Connection, since: float) -> list[StoredAlert]:
    """Those that are open, or ended since then."""
    return _stored_alerts(connection, or_(_OPEN, alert_rows.c.resolved_at >= since))


def read_alerts(connection: Connection, numbers: Collection[int]) -> list[StoredAlert]:
    return _stored_alerts(connection, alert_rows.c.id.in_(numbers))


def read_alert(connection: Connection, number: int) -> StoredAlert:
    stored_alerts = read_alerts(connection, [number])
    if not stored_alerts:
        raise InputError(f"there is no alert number {number}; it may have been erased")
    return stored_alerts[0]


def read_attempts(connection: Connection, stored_alerts: Sequence[StoredAlert], since: float) -> list[Attempt]:
    """Oldest first: those made for these alerts, and for daily notes since then."""
    notes = attempt_rows.c.alert.is_(None) & (attempt_rows.c.time >= since)
    return _attempts(connection, or_(attempt_rows.c.alert.in_([stored.id for stored in stored_alerts]), notes))


def failing_channels(connection: Connection, since: float) -> list[Attempt]:
    """For each channel whose latest use since then was refused, that attempt, unless it is moot."""
    each = select(func.max(attempt_rows.c.id)).where(attempt_rows.c.time >= since)
    latest = attempt_rows.c.id.in_(each.group_by(attempt_rows.c.caregiver, attempt_rows.c.channel))
    return _attempts(connection, latest & attempt_rows.c.error.is_not(None) & ~attempt_rows.c.moot)


def set_failures_aside(connection: Connection, unchanged: Collection[Step]) -> None:
    """Makes those of every other channel moot, since it has been removed or given a new address."""
    gone = tuple_(attempt_rows.c.caregiver, attempt_rows.c.channel).not_in(list(unchanged))
    connection.execute(attempt_rows.update().where(gone, attempt_rows.c.error.is_not(None)).values(moot=True))


def rename_caregiver(connection: Connection, old: str, new: str) -> None:
    """So that nothing is sent to them again. The key of a message for one person ends in their name."""
    theirs, letter = attempt_rows.c.caregiver == old, attempt_rows.c.letter
    stem = func.substr(letter, 1, func.length(letter) - len(old), type_=Text)
    is_personal = (stem + old == letter) & stem.like("%:%:")
    connection.execute(attempt_rows.update().where(theirs, is_personal).values(letter=stem + new))
    connection.execute(attempt_rows.update().where(theirs).values(caregiver=new))


def add_attempt(connection: Connection, attempt: Attempt) -> None:
    row = attempt._asdict()
    connection.execute(attempt_rows.insert(), {"alert": row.pop("alert_id"), **row.pop("step")._asdict(), **row})


def forget_attempts(connection: Connection, before: float) -> None:
    """Those of an open alert stay, or it would be sent again."""
    ended = attempt_rows.c.alert.in_(select(alert_rows.c.id).where(alert_rows.c.resolved_at < before))
    connection.execute(
        attempt_rows.delete().where(attempt_rows.c.time < before, or_(attempt_rows.c.alert.is_(None), ended))
    )


def _attempts(connection: Connection, which: ColumnElement[bool]) -> list[Attempt]:
    rows = connection.execute(select(attempt_rows).where(which).order_by(attempt_rows.c.id))
    return [Attempt(r.letter, r.alert, r.time, Step(r.caregiver, r.channel), r.round, r.error, r.moot) for r in rows]


def _stored_alerts(connection: Connection, which: ColumnElement[bool]) -> list[StoredAlert]:
    answers: dict[int, list[Answer]] = {}
    given = select(answer_rows.c.alert, *answer_rows.c[Answer._fields]).join(alert_rows).where(which)
    for number, *answer in connection.execute(given.order_by(answer_rows.c.id)):
        answers.setdefault(number, []).append(Answer(*answer))
    stored_alerts = []
    for row in connection.execute(select(alert_rows).where(which).order_by(alert_rows.c.id)).mappings():
        own = tuple(answers.get(row["id"], ()))
        stored_alerts.append(
            StoredAlert(row["id"], as_alert(row), row["resolved_at"], row["resolution"], own, row["deliver"])
        )
    return stored_alerts
