"""Time that Kettleon could not see."""

from __future__ import annotations

from sqlalchemy import Column, Connection, Index, Text, or_, select

from ..home.events import Gap
from .moments import Moment
from .progress import mark_changed
from .tables import clustered

FAR_FUTURE = 2**33  # only a gap that still lasts reaches it

gap_rows = clustered(
    "gap_rows",
    ("started_at", "reason"),
    Column("started_at", Moment),
    Column("reason", Text),
    Column("ended_at", Moment),
)
Index("gaps_by_end", gap_rows.c.ended_at)


def save_gap(connection: Connection, gap: Gap) -> None:
    """Adds a gap, or gives a new end to the one with this start and reason."""
    same = (gap_rows.c.started_at == gap.start) & (gap_rows.c.reason == gap.reason)
    old = connection.execute(select(gap_rows.c.ended_at).where(same)).first()
    if old is None:
        connection.execute(gap_rows.insert(), {"started_at": gap.start, "reason": gap.reason, "ended_at": gap.end})
        mark_changed(connection, gap.start)
    elif connection.execute(
        gap_rows.update().where(same, gap_rows.c.ended_at.is_distinct_from(gap.end)).values(ended_at=gap.end)
    ).rowcount:
        mark_changed(connection, min(end for end in (old.ended_at, gap.end) if end is not None))


def reword_gap(connection: Connection, gap: Gap, reason: str) -> None:
    """For a reason that makes no difference to the results."""
    same = (gap_rows.c.started_at == gap.start) & (gap_rows.c.reason == gap.reason)
    connection.execute(gap_rows.update().where(same).values(reason=reason))


def remove_gap(connection: Connection, gap: Gap) -> None:
    """For blind time that history has since filled."""
    connection.execute(gap_rows.delete().where(gap_rows.c.started_at == gap.start, gap_rows.c.reason == gap.reason))
    mark_changed(connection, gap.start)


def read_gaps(connection: Connection, start: float, end: float) -> list[Gap]:
    """Those that touch the time from `start` to `end`."""
    query = select(*gap_rows.c["started_at", "ended_at", "reason"]).where(
        gap_rows.c.started_at < end, or_(gap_rows.c.ended_at.is_(None), gap_rows.c.ended_at >= start)
    )
    return [Gap(*row) for row in connection.execute(query.order_by(gap_rows.c.started_at))]
