"""What hindsight says: each resident's activities, who caused each event, and the questions worth asking."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import JSON, Boolean, Column, Connection, Float, Index, Integer, Row, Table, Text, or_, select

from ..home.activities import Span
from ..home.beliefs import Hindsight
from ..home.config import Home
from ..home.frame import Edges
from .database import clustered
from .events import times_as_text
from .moments import END_OF_TIME, Moment
from .moves import settled_time
from .sensors import sensor_keys, sensor_rows


def _span_table(name: str, key: tuple[str, ...]) -> Table:
    return clustered(
        name,
        key,
        Column("started_at", Moment),
        Column("resident", Text),
        Column("activity", Text, nullable=False),
        Column("ended_at", Moment),
        Column("category", Text, nullable=False),
        Column("confidence", Float, nullable=False),
        Column("evidence", JSON, nullable=False),
        Column("room", Text),
        Column("together", Boolean, nullable=False),
    )


estimates = _span_table("estimates", ("started_at", "resident"))
concurrent_spans = _span_table("concurrent_spans", ("started_at", "resident", "activity"))
episode_rows = clustered(
    "episode_rows",
    ("started_at", "kind"),
    Column("started_at", Moment),
    Column("kind", Text),  # 'visitors' or 'novel'
    Column("ended_at", Moment),
)
Index("concurrent_by_end", concurrent_spans.c.ended_at)
Index("episodes_by_end", episode_rows.c.ended_at)
# One row for each run of a sensor's events that one resident caused, which leaves the events themselves untouched.
causes = clustered(
    "causes", ("sensor", "since"), Column("sensor", Integer), Column("since", Moment), Column("resident", Text)
)
question_rows = clustered(
    "question_rows",
    ("started_at", "resident"),
    Column("started_at", Moment),
    Column("resident", Text),
    Column("ended_at", Moment, nullable=False),
    Column("activity", Text, nullable=False),
    Column("dismissed", Boolean, nullable=False),
)


_SPAN_COLUMNS = [{"start": "started_at", "end": "ended_at"}.get(name, name) for name in Span._fields]


class _Stretch(NamedTuple):
    """The time in which results are replaced."""

    start: float
    end: float
    present: float  # a span that reaches it still lasts


def revise(connection: Connection, home: Home, accounts: Sequence[Hindsight]) -> None:
    """Replaces everything from the first account's start on, but for settled time.

    Each account holds until the next one starts.
    """
    start, present = accounts[0].start, accounts[-1].end
    ends = [*(account.start for account in accounts[1:]), present]
    stretches = [_Stretch(start, END_OF_TIME, present)]
    if settled := settled_time(connection):
        stretches = [_Stretch(start, settled[0], END_OF_TIME), _Stretch(max(start, settled[1]), END_OF_TIME, present)]
    for stretch in stretches:
        if stretch.start < min(stretch.end, present) or not settled:
            parts = [(account, min(end, stretch.end)) for account, end in zip(accounts, ends, strict=True)]
            _revise_stretch(connection, home, parts, stretch)


def _revise_stretch(
    connection: Connection, home: Home, parts: Sequence[tuple[Hindsight, float]], stretch: _Stretch
) -> None:
    start = stretch.start
    latest = select(estimates).where(estimates.c.started_at < start).order_by(estimates.c.started_at.desc()).limit(1)
    heads = [row for key in home.residents for row in connection.execute(latest.where(estimates.c.resident == key))]
    rows = [(_span_row(span), end) for account, end in parts for span in account.spans if span.start < end]
    _splice(connection, estimates, ("resident", "activity"), heads, rows, stretch)

    rows = [(_span_row(span), end) for account, end in parts for span in account.concurrent]
    heads = _reaching(connection, concurrent_spans, start)
    _splice(connection, concurrent_spans, ("resident", "activity"), heads, rows, stretch)

    rows = [
        ({"kind": kind, "started_at": began, "ended_at": ended}, end)
        for account, end in parts
        for kind, times in (("visitors", account.visitors), ("novel", account.novel))
        for began, ended in times
    ]
    _splice(connection, episode_rows, ("kind",), _reaching(connection, episode_rows, start), rows, stretch)

    _replace_causes(connection, home, parts, stretch)
    questions = [
        {"started_at": began, "resident": resident, "ended_at": ended, "activity": activity, "dismissed": False}
        for account, _ in parts
        for resident, activity, began, ended in account.questions
        if start < ended and began < stretch.end
    ]
    if questions:
        connection.execute(question_rows.insert().prefix_with("OR IGNORE"), questions)


def _span_row(span: Span) -> dict[str, Any]:
    return dict(zip(_SPAN_COLUMNS, span, strict=True), confidence=round(span.confidence, 2))


def _reaching(connection: Connection, table: Table, start: float) -> Sequence[Row[Any]]:
    lasting = or_(table.c.ended_at.is_(None), table.c.ended_at >= start)
    return [row for row in connection.execute(select(table).where(lasting)) if row.started_at < start]


def _splice(
    connection: Connection,
    table: Table,
    identity: tuple[str, ...],
    heads: Sequence[Row[Any]],
    rows: Sequence[tuple[dict[str, Any], float]],
    stretch: _Stretch,
) -> None:
    """Cuts the stored spans `heads` at the start and each new row at its limit, and joins like spans that then touch.

    A joined span keeps the details of its first part, so they do not depend on how often it was revised.
    """
    start, key_of = stretch.start, itemgetter(*identity)
    spans = [{**row._mapping, "ended_at": min(row.ended_at or start, start)} for row in heads]
    latest = {key_of(span): span for span in spans}
    for row, limit in sorted(rows, key=lambda pair: pair[0]["started_at"]):
        began, end = max(row["started_at"], start), min(row["ended_at"], limit)
        if began >= end:
            continue
        key = key_of(row)
        if key in latest and latest[key]["ended_at"] >= began:
            latest[key]["ended_at"] = max(end, latest[key]["ended_at"])
        else:
            latest[key] = {**row, "started_at": began, "ended_at": end}
            spans.append(latest[key])
    for span in latest.values():
        if span["ended_at"] >= stretch.present:
            span["ended_at"] = None
    connection.execute(table.delete().where(table.c.started_at >= start, table.c.started_at < stretch.end))
    if spans:
        _replace_rows(connection, table, spans)


def _replace_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Converts a column at a time, which takes a fraction of the time that SQLAlchemy does row by row."""
    columns = []
    for column in table.c:
        values = list(map(itemgetter(column.name), rows))
        if isinstance(column.type, Moment):
            texts = times_as_text(np.array([value or 0 for value in values], np.float64))
            values = [None if value is None else text for value, text in zip(values, texts, strict=True)]
        elif convert := column.type.dialect_impl(connection.dialect).bind_processor(connection.dialect):
            if isinstance(column.type, JSON):  # lists of sensors, of which the same few come again and again
                convert, values = cache(convert), map(tuple, values)
            values = map(convert, values)
        columns.append(values)
    statement = f"REPLACE INTO {table.name} ({','.join(table.c.keys())}) VALUES ({','.join('?' * len(columns))})"
    connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def _replace_causes(
    connection: Connection, home: Home, parts: Sequence[tuple[Hindsight, float]], stretch: _Stretch
) -> None:
    kept = [(account.edges.time >= stretch.start) & (account.edges.time < end) for account, end in parts]
    edges = Edges.join([account.edges[rows] for (account, _), rows in zip(parts, kept, strict=True)])
    cause = np.concatenate([account.causes[rows] for (account, _), rows in zip(parts, kept, strict=True)])
    order = np.argsort(edges.sensor.astype(np.int16), kind="stable")  # so few bits get a radix sort
    edges, cause = edges[order], cause[order]
    new_run = (np.diff(edges.sensor, prepend=-1) != 0) | (np.diff(cause, prepend=-2) != 0)

    number_of = {key: number for number, key in sensor_keys(connection).items()}
    ids = [[number_of[name] for name in (key, *sensor.formerly)] for key, sensor in home.sensors.items()]
    residents = [*home.residents, None]  # NOBODY is -1
    runs = zip(edges.sensor[new_run].tolist(), times_as_text(edges.time[new_run]), cause[new_run].tolist(), strict=True)
    rows = [(number, since, residents[who]) for sensor, since, who in runs for number in ids[sensor]]
    each_sensor = causes.c.sensor.in_(select(sensor_rows.c.id))  # lets SQLite search by key, not scan
    connection.execute(
        causes.delete().where(each_sensor, causes.c.since >= stretch.start, causes.c.since < stretch.end)
    )
    if rows:
        connection.exec_driver_sql("INSERT OR REPLACE INTO causes (sensor, since, resident) VALUES (?, ?, ?)", rows)
