"""The residents, and what each is believed to be doing: now, and at each moment of the past."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Column, Connection, Float, Table, Text, select
from sqlalchemy.dialects.sqlite import insert

from ..home.config import Home
from .estimates import estimates
from .moments import Moment
from .progress import read_progress
from .tables import clustered, metadata

resident_rows = Table(
    "resident_rows",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("activity", Text),
    Column("since", Moment),
    Column("confidence", Float),
    Column("room", Text),
)
live_spans = clustered(
    "live_spans",
    ("started_at", "resident"),
    Column("started_at", Moment),
    Column("resident", Text),
    Column("ended_at", Moment),
    Column("activity", Text, nullable=False),
    Column("confidence", Float, nullable=False),
)


class Belief(NamedTuple):
    """From `time` on, the resident was believed to be doing this."""

    time: float
    activity: str
    confidence: float


def describe_residents(connection: Connection, home: Home) -> None:
    clock = read_progress(connection).clock
    gone = resident_rows.delete().where(resident_rows.c.key.not_in(home.residents)).returning(resident_rows.c.key)
    for key in connection.scalars(gone).all():
        for spans in (live_spans, estimates):
            connection.execute(
                spans.update().where(spans.c.resident == key, spans.c.ended_at.is_(None)).values(ended_at=clock)
            )
    for key in home.residents:
        name = {"name": home.resident_name(key)}
        connection.execute(insert(resident_rows).values(key=key, **name).on_conflict_do_update(["key"], set_=name))


def append_beliefs(connection: Connection, resident: str, beliefs: Sequence[Belief], room: str | None) -> None:
    """Extends `live_activities`. A span keeps the confidence with which it began; the last belief is the present."""
    own_row = resident_rows.c.key == resident
    activity, since = connection.execute(select(resident_rows.c.activity, resident_rows.c.since).where(own_row)).one()
    changes = []
    for belief in beliefs:
        if belief.activity != activity:
            changes.append(belief)
            activity = belief.activity
    if changes:
        if since is not None:
            lasting = (live_spans.c.started_at == since) & (live_spans.c.resident == resident)
            connection.execute(live_spans.update().where(lasting).values(ended_at=changes[0].time))
        ends = [*(change.time for change in changes[1:]), None]
        connection.execute(
            live_spans.insert(),
            [
                {"started_at": time, "resident": resident, "ended_at": end, "activity": name, "confidence": confidence}
                for (time, name, confidence), end in zip(changes, ends, strict=True)
            ],
        )
        since = changes[-1].time
    present = {"activity": activity, "since": since, "confidence": beliefs[-1].confidence, "room": room}
    connection.execute(resident_rows.update().where(own_row), present)
