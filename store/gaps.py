"""Time that Kettleon could not see, and downtime: time in which the service was not listening.

History may have filled downtime since, but no alert could be raised in it.
"""

from __future__ import annotations

from sqlalchemy import Column, Connection, Index, Text, or_, select

from ..home.events import Gap
from .database import clustered
from .moments import Moment
from .progress import mark_changed

FAR_FUTURE = 2**33  # only a gap that still lasts reaches it

gap_rows = clustered(
    "gap_rows",
    ("started_at", "reason"),
    Column("started_at", Moment),
    Column("reason", Text),
    Column("ended_at", Moment),
)
Index("gaps_by_end", gap_rows.c.ended_at)

downtime_rows = clustered(
    "downtime_rows",
    ("started_at",),
    Column("started_at", Moment),
    Column("ended_at", Moment, nullable=False),
    Column("reason", Text, nullable=False),
)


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


def save_downtime(connection: Connection, downtime: Gap) -> None:
    row = {"started_at": downtime.start, "ended_at": downtime.end, "reason": downtime.reason}
    connection.execute(downtime_rows.insert().prefix_with("OR REPLACE"), row)


def read_downtime(connection: Connection, start: float, end: float) -> list[Gap]:
    """That which touches the time from `start` to `end`, oldest first. Downtime that still lasts is an open gap."""
    query = select(downtime_rows).where(downtime_rows.c.started_at < end, downtime_rows.c.ended_at >= start)
    return [Gap(*row) for row in connection.execute(query.order_by(downtime_rows.c.started_at))]
