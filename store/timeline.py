"""What happened over a stretch of time, read in a time that does not grow with the history."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Table, TableClause, exists, func, null, or_, select

from ..home.events import State
from .estimates import concurrent_spans, episode_rows, estimates
from .events import event_rows
from .labels import patches
from .moments import to_text
from .views import activities


class Account(NamedTuple):
    """One row of `activities`, cut to the time that was asked for."""

    resident: str
    activity: str
    category: str
    start: float
    end: float
    confidence: float
    evidence: list[str]
    room: str | None
    together: bool
    correction: int | None  # the id of the correction that it comes from


class Episode(NamedTuple):
    kind: str  # 'visitors' or 'novel'
    start: float
    end: float


def read_activities(connection: Connection, resident: str, start: float, end: float) -> list[Account]:
    """In order of time. What still lasts is taken to last until `end`, so pass no time beyond the clock."""
    query = select(activities).where(activities.c.resident == resident, _touches(activities, start, end))
    query = query.where(activities.c.started_at >= _earliest_start(connection, resident, start))
    return _accounts(connection.execute(query.order_by(activities.c.started_at)).all(), start, end)


def read_concurrent(connection: Connection, resident: str, start: float, end: float) -> list[Account]:
    """What the resident did beside the main activity."""
    query = select(*concurrent_spans.c[*activities.c.keys()[:-1]], null())
    query = query.where(concurrent_spans.c.resident == resident, _touches(concurrent_spans, start, end))
    return _accounts(connection.execute(query).all(), start, end)


def read_episodes(connection: Connection, start: float, end: float) -> list[Episode]:
    query = select(episode_rows).where(_touches(episode_rows, start, end)).order_by(episode_rows.c.started_at)
    return [
        Episode(row.kind, max(row.started_at, start), min(row.ended_at or end, end))
        for row in connection.execute(query)
    ]


def stirring(connection: Connection, starts: Sequence[float], seconds: float) -> list[bool]:
    """For each start, whether any sensor reported in the seconds after it."""
    bounds = [(to_text(start), to_text(start + seconds)) for start in starts]
    pairs = func.json_each(json.dumps(bounds)).table_valued("key", "value")
    first, last = (func.json_extract(pairs.c.value, path) for path in ("$[0]", "$[1]"))
    any_event = exists().where(
        event_rows.c.time >= first, event_rows.c.time < last, event_rows.c.state <= State.READING
    )
    return list(connection.scalars(select(any_event).select_from(pairs).order_by(pairs.c.key)))


def _touches(spans: Table | TableClause, start: float, end: float) -> ColumnElement[bool]:
    return (spans.c.started_at < end) & or_(spans.c.ended_at.is_(None), spans.c.ended_at > start)


def _earliest_start(connection: Connection, resident: str, moment: float) -> float:
    """No span that began before this still holds at `moment`. Spans are indexed by their start alone."""
    earliest = moment
    for spans in (estimates, patches):
        before = select(*spans.c["started_at", "ended_at"]).where(
            spans.c.resident == resident, spans.c.started_at <= moment
        )
        latest = connection.execute(before.order_by(spans.c.started_at.desc()).limit(1)).first()
        if latest and (latest.ended_at is None or latest.ended_at > moment):
            earliest = min(earliest, latest.started_at)
    return earliest


def _accounts(rows: Sequence[Row[Any]], start: float, end: float) -> list[Account]:
    return [
        Account(resident, activity, category, max(began, start), min(ended or end, end), *details)
        for resident, activity, category, began, ended, *details in rows
    ]
