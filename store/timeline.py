"""What happened over a stretch of time, read in a time that does not grow with the history."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Table, TableClause, column, exists, func, or_, select

from ..home.activities import Category, CorrectionKind
from ..home.clock import DAY
from ..home.events import State
from .estimates import concurrent_spans, episode_rows, estimates
from .events import event_rows, times_as_text
from .labels import Reasons, patches
from .views import activities


class ActivityRow(NamedTuple):
    """One row of `activities`."""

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
    correction_kind: CorrectionKind | None

    @property
    def reasons(self) -> Reasons:
        return Reasons(self.evidence, self.room, self.together)


_ACCOUNT = [*activities.c, column("correction_kind")]


class EpisodeRow(NamedTuple):
    kind: str  # 'visitors' or 'novel'
    start: float
    end: float


def read_activities(connection: Connection, resident: str, start: float, end: float) -> list[ActivityRow]:
    """In order, and cut to that time. What still lasts is taken to last until `end`, so pass no time past the clock."""
    return [
        ActivityRow(resident, activity, category, max(began, start), min(ended or end, end), *details)
        for _, activity, category, began, ended, *details in _read(connection, _ACCOUNT, resident, start, end)
    ]


def read_whole_activities(
    connection: Connection, resident: str, start: float, end: float, clock: float
) -> list[ActivityRow]:
    """Those that touch that time, each from its true start to its end, or to `clock` if it lasts."""
    return [
        ActivityRow(resident, activity, category, began, min(ended or clock, clock), *details)
        for _, activity, category, began, ended, *details in _read(connection, _ACCOUNT, resident, start, end)
        if began < clock
    ]


def read_categories(connection: Connection, resident: str, start: float, end: float) -> list[tuple[str, float, float]]:
    """Only the category, start and end of each activity, which over months is twice as quick."""
    rows = _read(connection, activities.c["category", "started_at", "ended_at"], resident, start, end)
    return [(category, began, ended or end) for category, began, ended in rows]


def read_concurrent(connection: Connection, resident: str, start: float, end: float) -> list[str]:
    """What the resident did beside the main activity, if it began within a day before."""
    query = select(concurrent_spans.c.activity).distinct().where(concurrent_spans.c.resident == resident)
    query = query.where(concurrent_spans.c.started_at > start - DAY, _touches(concurrent_spans, start, end))
    return sorted(connection.scalars(query))


def read_episodes(connection: Connection, start: float, end: float) -> list[EpisodeRow]:
    query = select(episode_rows).where(_touches(episode_rows, start, end)).order_by(episode_rows.c.started_at)
    return [
        EpisodeRow(row.kind, max(row.started_at, start), min(row.ended_at or end, end))
        for row in connection.execute(query)
    ]


def unnamed_novelties(connection: Connection, start: float, end: float) -> list[EpisodeRow]:
    """The times when something new happened, and the family has not yet said what."""
    said = (patches.c.category != Category.UNKNOWN) & (patches.c.kind != CorrectionKind.NAMED)
    return [
        episode
        for episode in read_episodes(connection, start, end)
        if episode.kind == "novel"
        and not connection.scalar(select(exists().where(said, _touches(patches, episode.start, episode.end))))
    ]


def any_reports(connection: Connection, starts: NDArray[np.float64], seconds: float) -> list[bool]:
    """For each start, whether any sensor reported in the seconds after it."""
    bounds = list(zip(times_as_text(starts), times_as_text(starts + seconds), strict=True))
    pairs = func.json_each(json.dumps(bounds)).table_valued("key", "value")
    first, last = (func.json_extract(pairs.c.value, path) for path in ("$[0]", "$[1]"))
    any_event = exists().where(
        event_rows.c.time >= first, event_rows.c.time < last, event_rows.c.state <= State.READING
    )
    return list(connection.scalars(select(any_event).select_from(pairs).order_by(pairs.c.key)))


def _read(
    connection: Connection, columns: Iterable[ColumnElement[Any]], resident: str, start: float, end: float
) -> Sequence[Sequence[Any]]:
    query = select(*columns).where(activities.c.resident == resident, _touches(activities, start, end))
    query = query.where(activities.c.started_at >= _earliest_start(connection, resident, start))
    return connection.execute(query.order_by(activities.c.started_at)).all()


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
