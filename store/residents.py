"""The residents, and what each is believed to be doing: now, and at each moment of the past."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
from sqlalchemy import Column, Connection, Float, Table, Text, column, func, inspect, select, table
from sqlalchemy.dialects.sqlite import insert

from ..home.config import Home
from .database import clustered, metadata
from .estimates import concurrent_spans, estimates
from .events import times_as_text
from .moments import Moment
from .moves import read_moves, record_moves, unrecord_swap
from .progress import read_progress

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


class HouseholdChange(NamedTuple):
    """How a description's residents differ from the stored ones."""

    renamed: dict[str, str]  # new keys, by old key
    left: dict[str, str]  # names, by key
    came: dict[str, str]
    guessed: bool  # those who left were only stand-ins, from a log with no config


def resident_names(connection: Connection) -> dict[str, str]:
    """By key, everyone who has lived here."""
    return {move.resident: move.name for move in read_moves(connection)} | _present(connection)


def residents_at(connection: Connection, time: float) -> list[str]:
    keys = list(_present(connection))
    for move in reversed(read_moves(connection)):
        if move.time > time:
            keys = [key for key in keys if key != move.resident] + [move.resident] * (not move.moved_in)
    return keys


def is_stand_in(key: str, name: str | None) -> bool:
    """Whether this is a resident as a log with no config gives them, and not someone whom a person has named."""
    return bool(re.fullmatch(r"r\d+", key)) and name == key.capitalize()


def compare_residents(connection: Connection, home: Home) -> HouseholdChange:
    present = _present(connection)
    meant = {name.casefold(): key for key, resident in home.residents.items() for name in (key, *resident.formerly)}
    known = [*resident_names(connection), *(name for resident in home.residents.values() for name in resident.formerly)]
    renamed = {old: new for old in known if (new := meant.get(old.casefold(), old)) != old}
    staying = {renamed.get(key, key) for key in present}
    left = {key: name for key, name in present.items() if key.casefold() not in meant}
    came = {key: home.resident_name(key) for key in home.residents if key not in staying}
    guessed = bool(present) and all(starmap(is_stand_in, present.items()))
    if guessed and left and len(present) == len(home.residents) == 1:
        return HouseholdChange(renamed | dict(zip(left, came, strict=True)), {}, {}, guessed)
    return HouseholdChange(renamed, left, came, guessed)


def describe_residents(connection: Connection, home: Home) -> None:
    """Whoever is no longer named has moved out, and keeps their past; a new key has moved in, and gets nobody's."""
    change, clock = compare_residents(connection, home), read_progress(connection).clock
    for old, new in change.renamed.items():
        _rename(connection, old, new)
    connection.execute(resident_rows.delete().where(resident_rows.c.key.in_(change.left)))
    for spans in (live_spans, estimates, concurrent_spans) if change.left else ():
        lasting = spans.c.resident.in_(change.left) & spans.c.ended_at.is_(None)
        connection.execute(spans.update().where(lasting).values(ended_at=clock))
    if not change.guessed:
        record_moves(connection, change.left, moved_in=False)
        record_moves(connection, change.came, moved_in=True)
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
        starts = times_as_text(np.array([change.time for change in changes], np.float64))
        connection.exec_driver_sql(
            "INSERT INTO live_spans (started_at, resident, ended_at, activity, confidence) VALUES (?, ?, ?, ?, ?)",
            [
                (start, resident, end, change.activity, change.confidence)
                for change, start, end in zip(changes, starts, [*starts[1:], None], strict=True)
            ],
        )
        since = changes[-1].time
    present = {"activity": activity, "since": since, "confidence": beliefs[-1].confidence, "room": room}
    connection.execute(resident_rows.update().where(own_row), present)


def _present(connection: Connection) -> dict[str, str]:
    return {row.key: row.name for row in connection.execute(select(resident_rows))}


def _rename(connection: Connection, old: str, new: str) -> None:
    """In every table with a `resident` column. Where both keys have a row for the same thing, the new key's holds."""
    present = _present(connection)
    if new in present and old in resident_names(connection).keys() - present.keys():
        unrecord_swap(connection, old, new)
    if new in present:
        connection.execute(resident_rows.delete().where(resident_rows.c.key == old))
    connection.execute(resident_rows.update().where(resident_rows.c.key == old).values(key=new))
    schema = inspect(connection)  # not `metadata`, which knows only the tables whose modules have been imported
    for name in schema.get_table_names():
        columns = {each["name"]: column(each["name"]) for each in schema.get_columns(name)}
        rows = table(name, *columns.values())
        if "resident" in columns:
            theirs = rows.c.resident == old
            connection.execute(rows.update().prefix_with("OR IGNORE").where(theirs).values(resident=new))
            connection.execute(rows.delete().where(theirs))
        if "topic" in columns:  # that of a drift is "drift:MEASURE:RESIDENT"
            prefix = func.substr(rows.c.topic, 1, func.length(rows.c.topic) - len(old), type_=Text)
            theirs = rows.c.topic.startswith("drift:") & (func.substr(rows.c.topic, -len(old) - 1) == f":{old}")
            connection.execute(rows.update().prefix_with("OR IGNORE").where(theirs).values(topic=prefix + new))
