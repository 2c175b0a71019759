"""The patterns that have changed, with their days before and after."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby

from sqlalchemy import JSON, Column, Connection, Integer, Text, select

from ..home.alerts import PatternDay
from .database import clustered
from .moments import Moment
from .moves import settled_time

pattern_rows = clustered(
    "pattern_rows",
    ("noticed", "topic", "day"),
    Column("noticed", Text),
    Column("topic", Text),
    Column("day", Text),
    Column("phase", Text, nullable=False),
    Column("value", Integer),
    Column("resident", Text),
    Column("pattern", Text, nullable=False),
    Column("direction", Text, nullable=False),
    Column("unit", Text, nullable=False),
    Column("evidence", JSON, nullable=False),
    Column("judged_at", Moment, nullable=False),
)


def replace_pattern_days(connection: Connection, after: float, judged: Mapping[int, Sequence[PatternDay]]) -> None:
    """`judged` holds what each review after that time found. Settled time keeps the days that it has."""
    if not judged:
        return
    (start, end), judged_at = settled_time(connection) or (0, 0), pattern_rows.c.judged_at
    connection.execute(pattern_rows.delete().where(judged_at > after, (judged_at <= start) | (judged_at > end)))
    rows = [
        day._asdict() | {"noticed": day.noticed.isoformat(), "day": day.day.isoformat(), "judged_at": time}
        for time, days in judged.items()
        if not start < time <= end
        for day in days
    ]
    if rows:
        connection.execute(pattern_rows.insert().prefix_with("OR REPLACE"), rows)


def read_habit_changes(connection: Connection, resident: str | None, first: date, last: date) -> list[list[PatternDay]]:
    """Each change of one resident, or the household, that showed in that time, with its days. Newest first."""
    query = select(*pattern_rows.c[PatternDay._fields]).where(
        pattern_rows.c.resident.is_not_distinct_from(resident), pattern_rows.c.noticed <= last.isoformat()
    )
    rows = connection.execute(query.order_by(pattern_rows.c.noticed.desc(), pattern_rows.c.topic, pattern_rows.c.day))
    days = (
        PatternDay._make((row.topic, date.fromisoformat(row.noticed), date.fromisoformat(row.day), *row[3:]))
        for row in rows
    )
    changes = [list(own) for _, own in groupby(days, lambda day: day[:2])]
    standing = (own for own in changes if own[-1].phase != "withdrawn" and own[-1].day >= first)
    return [[day for day in own if day.day <= last] for own in standing]
