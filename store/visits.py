"""The log of listed and regular visits."""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import Boolean, Column, Connection, Text, or_, select

from ..home.visits import LoggedVisit
from .database import clustered
from .moments import Moment

visit_rows = clustered(
    "visit_rows",
    ("started_at",),
    Column("started_at", Moment),
    Column("ended_at", Moment),
    Column("name", Text),
    Column("departure_seen", Boolean, nullable=False),
    Column("noticed_at", Moment, nullable=False, index=True),
)
_COLUMNS = visit_rows.c["noticed_at", "name", "started_at", "ended_at", "departure_seen"]


def replace_visits(connection: Connection, start: float, visits: Sequence[LoggedVisit]) -> None:
    """`visits` are all that was noticed after `start`."""
    connection.execute(visit_rows.delete().where(visit_rows.c.noticed_at > start))
    if visits:
        rows = [dict(zip(_COLUMNS.keys(), visit, strict=True)) for visit in visits]
        connection.execute(visit_rows.insert().prefix_with("OR REPLACE"), rows)


def read_visits(connection: Connection, start: float, end: float) -> list[LoggedVisit]:
    began, ended = visit_rows.c.started_at, visit_rows.c.ended_at
    query = select(*_COLUMNS).where(began < end, or_(ended.is_(None), ended > start)).order_by(began)
    return [LoggedVisit(*row) for row in connection.execute(query)]
