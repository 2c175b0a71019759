"""The daily measures."""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import Column, Connection, Float, Text

from ..home.alerts import Measure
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
)


def save_measures(connection: Connection, measures: Sequence[Measure]) -> None:
    rows = [
        {
            **measure._asdict(),
            "day": measure.day.isoformat(),
            "measure": measure.name,
            "resident": measure.resident or "",
        }
        for measure in measures
    ]
    if rows:
        connection.execute(measure_rows.insert().prefix_with("OR REPLACE"), rows)
