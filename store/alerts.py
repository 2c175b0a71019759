"""Alerts. Once raised, one is only ever resolved: never rewritten, backdated or reopened."""

from __future__ import annotations

from sqlalchemy import JSON, Boolean, Column, Connection, Index, Integer, RowMapping, Table, Text, or_, select
from sqlalchemy.dialects.sqlite import insert

from ..home.alerts import SOURCES, Alert, Resolution, passed_on_topic
from .database import metadata
from .moments import Moment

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
    Column("since", Moment),
    sqlite_autoincrement=True,  # a button on an old message must never answer a newer alert
)
_OPEN = alert_rows.c.resolved_at.is_(None)
PASSED_ON = or_(*(alert_rows.c.topic.startswith(passed_on_topic(source, "")) for source in SOURCES))
Index("one_open_alert_a_topic", alert_rows.c.topic, unique=True, sqlite_where=_OPEN)


def raise_alert(connection: Connection, alert: Alert, deliver: bool) -> None:
    """Unless its topic has an open one."""
    row = alert._asdict()
    values = {"raised_at": row.pop("time"), "deliver": deliver, **row}
    connection.execute(insert(alert_rows).on_conflict_do_nothing(), values)


def resolve_alert(connection: Connection, resolution: Resolution) -> None:
    """What happened before an alert was raised cannot end it."""
    ending = {"resolved_at": resolution.time, "resolution": resolution.message or None}
    earlier = alert_rows.c.raised_at < resolution.time
    connection.execute(alert_rows.update().where(alert_rows.c.topic == resolution.topic, _OPEN, earlier), ending)


def take_up_delivery(connection: Connection) -> None:
    """What a replay or an import raised, and still stands when the service takes over, is news like any other."""
    connection.execute(alert_rows.update().where(_OPEN, ~alert_rows.c.deliver, ~PASSED_ON).values(deliver=True))


def open_alerts(connection: Connection) -> list[Alert]:
    """Those of the pipeline. The ones that were passed on are none of its business."""
    return [as_alert(row) for row in connection.execute(select(alert_rows).where(_OPEN, ~PASSED_ON)).mappings()]


def as_alert(row: RowMapping) -> Alert:
    """From a row of `alert_rows`."""
    alert = Alert(row["raised_at"], *(row[field] for field in Alert._fields[1:]))
    return alert._replace(evidence=tuple(alert.evidence))
