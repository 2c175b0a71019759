"""Time in which the service was not listening. History may have filled it since, but no alert could be raised then."""

from __future__ import annotations

from sqlalchemy import Column, Connection, Text, select

from ..home.events import Gap
from .moments import Moment
from .tables import clustered

downtime_rows = clustered(
    "downtime_rows",
    ("started_at",),
    Column("started_at", Moment),
    Column("ended_at", Moment, nullable=False),
    Column("reason", Text, nullable=False),
)


def save_downtime(connection: Connection, downtime: Gap) -> None:
    row = {"started_at": downtime.start, "ended_at": downtime.end, "reason": downtime.reason}
    connection.execute(downtime_rows.insert().prefix_with("OR REPLACE"), row)


def read_downtime(connection: Connection, start: float, end: float) -> list[Gap]:
    """That which touches the time from `start` to `end`, oldest first. Downtime that still lasts is an open gap."""
    query = select(downtime_rows).where(downtime_rows.c.started_at < end, downtime_rows.c.ended_at >= start)
    return [Gap(*row) for row in connection.execute(query.order_by(downtime_rows.c.started_at))]
