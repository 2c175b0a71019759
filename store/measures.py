"""The daily measures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from sqlalchemy import Boolean, Column, Connection, Float, Index, Text

from ..home.alerts import Measure
from ..home.clock import DAY
from .moments import Moment, to_text
from .moves import settled_time
from .tables import clustered

measure_rows = clustered(
    "measure_rows",
    ("day", "measure", "resident"),
    Column("day", Text),
    Column("measure", Text),
    Column("resident", Text),  # empty for the household
    Column("value", Float),
    Column("coverage", Float, nullable=False),
    Column("usual_low", Float),
    Column("usual_high", Float),
    Column("judged_at", Moment),
    Column("corrected", Boolean, nullable=False, server_default="0"),  # now or in the past
    Column("uncorrected", Float),  # if so, the value as it was measured
)
Index("corrected_measures", measure_rows.c.day, sqlite_where=measure_rows.c.corrected == 1)
_OLDEST_DAY_JUDGED = 7 * DAY


def replace_measures(connection: Connection, after: float, judged: Mapping[int, Sequence[Measure]]) -> None:
    """`judged` holds what each review after that time found. Settled time keeps the measures that it has."""
    start, end = settled_time(connection) or (0, 0)
    judged_at = measure_rows.c.judged_at
    recent = measure_rows.c.day >= to_text(max(after - _OLDEST_DAY_JUDGED, 0))[:10]  # lets SQLite search by key
    connection.execute(measure_rows.delete().where(recent, judged_at > after, (judged_at <= start) | (judged_at > end)))
    rows = [
        measure._asdict()
        | {
            "day": measure.day.isoformat(),
            "measure": measure.name,
            "resident": measure.resident or "",
            "judged_at": time,
        }
        for time, measures in judged.items()
        if not start < time <= end
        for measure in measures
    ]
    if rows:
        connection.execute(measure_rows.insert().prefix_with("OR REPLACE"), rows)
