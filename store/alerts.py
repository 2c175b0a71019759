"""Alerts. Once raised, one is only ever resolved: never rewritten, backdated or removed."""

from __future__ import annotations

from sqlalchemy import JSON, Boolean, Column, Connection, Index, Integer, Table, Text, select
from sqlalchemy.dialects.sqlite import insert

from ..home.alerts import Alert, Resolution
from .moments import Moment
from .tables import metadata

alert_rows = Table(
    "alert_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("raised_at", Moment, nullable=False, index=True),
    Column("topic", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("severity", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("resident", Text),
    Column("measure", Text),
    Column("direction", Text),
    Column("evidence", JSON, nullable=False),
    Column("deliver", Boolean, nullable=False),  # raised live; a replay sends nothing
    Column("resolved_at", Moment),
    Column("resolution", Text),
    sqlite_autoincrement=True,  # a button on an old message must never answer a newer alert
)
_OPEN = alert_rows.c.resolved_at.is_(None)
Index("one_open_alert_a_topic", alert_rows.c.topic, unique=True, sqlite_where=_OPEN)


def raise_alert(connection: Connection, alert: Alert, deliver: bool) -> None:
    """Unless its topic has an open one."""
    row = alert._asdict()
    values = {"raised_at": row.pop("time"), "deliver": deliver, **row}
    connection.execute(insert(alert_rows).on_conflict_do_nothing(), values)


def resolve_alert(connection: Connection, resolution: Resolution) -> None:
    ending = {"resolved_at": resolution.time, "resolution": resolution.message or None}
    connection.execute(alert_rows.update().where(alert_rows.c.topic == resolution.topic, _OPEN), ending)


def open_topics(connection: Connection, raised_by: float) -> set[str]:
    return set(connection.scalars(select(alert_rows.c.topic).where(_OPEN, alert_rows.c.raised_at <= raised_by)))
