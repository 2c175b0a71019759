"""The daily measures. Corrections change them with no pipeline; what was measured is kept for undo."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sqlalchemy import Boolean, Column, Connection, Float, Index, Text, column, exists, func, select, table

from ..home.alerts import Measure
from ..home.clock import DAY, local
from ..home.config import Home
from ..home.corrected_day import CategorySpan, CorrectedDay, measured_time
from .database import clustered
from .description import find_home
from .estimates import estimates
from .moments import Moment, to_text
from .moves import settled_time
from .residents import resident_rows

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

# `labels` defines the table, and calls this module whenever it changes.
_patches = table(
    "patches", column("resident"), column("category"), column("started_at", Moment), column("ended_at", Moment)
)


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


def correct_measures(connection: Connection, start: float, end: float) -> None:
    """Call it when the corrections, estimates or measures of that time have changed."""
    if not (home := find_home(connection)):
        return
    first, last = local(start, home.zone).date(), local(end, home.zone).date() + timedelta(days=1)
    days = select(measure_rows.c.day, func.max(measure_rows.c.corrected)).group_by(measure_rows.c.day)
    within = measure_rows.c.day.between(first.isoformat(), last.isoformat())
    in_reach = _corrections(connection, measured_time(home, first)[0], measured_time(home, last)[1])
    for text, was_corrected in connection.execute(days.where(within)).all():
        day = date.fromisoformat(text)
        since, until = measured_time(home, day)
        corrections = [stretch for stretch in in_reach if stretch.start < until and stretch.end > since]
        if corrections or was_corrected:
            _correct_day(connection, home, day, corrections)


def has_corrections_after(connection: Connection, time: float) -> bool:
    return connection.execute(select(exists().where(_patches.c.ended_at > time))).scalar_one()


def read_corrected(connection: Connection) -> list[Measure]:
    """Those that a correction has changed, even if it has been undone since."""
    rows = connection.execute(select(measure_rows).where(measure_rows.c.corrected))
    return [
        Measure(date.fromisoformat(row.day), row.resident or None, row.measure, row.value, row.coverage) for row in rows
    ]


def _correct_day(connection: Connection, home: Home, day: date, corrections: list[CategorySpan]) -> None:
    of_the_day = measure_rows.c.day == day.isoformat()
    rows = connection.execute(select(measure_rows).where(of_the_day)).all()
    measured = {(row.measure, row.resident or None): row.uncorrected if row.corrected else row.value for row in rows}
    corrected = CorrectedDay(home, day, measured, _estimates(connection, *measured_time(home, day)), corrections)
    for row, key in zip(rows, measured, strict=True):
        if (value := corrected.value(*key)) != row.value:
            own = measure_rows.update().where(
                of_the_day, measure_rows.c.measure == row.measure, measure_rows.c.resident == row.resident
            )
            connection.execute(own.values(value=value, corrected=True, uncorrected=measured[key]))


def _corrections(connection: Connection, start: float, end: float) -> list[CategorySpan]:
    query = select(_patches).where(_patches.c.started_at < end, _patches.c.ended_at > start)
    return [CategorySpan(*row) for row in connection.execute(query)]


def _estimates(connection: Connection, start: float, end: float) -> list[CategorySpan]:
    """Each resident's follow one another, so only the last that began earlier can reach into this time."""
    spans = select(*estimates.c["resident", "category", "started_at", "ended_at"])
    rows = list(connection.execute(spans.where(estimates.c.started_at.between(start, end))))
    earlier = spans.where(estimates.c.started_at < start).order_by(estimates.c.started_at.desc()).limit(1)
    for resident in {row.resident for row in rows} | set(connection.scalars(select(resident_rows.c.key))):
        rows += connection.execute(earlier.where(estimates.c.resident == resident))
    return [CategorySpan(resident, category, began, ended or end) for resident, category, began, ended in rows]
