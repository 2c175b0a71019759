"""The home's description, kept so that commands given only a database know its names, rooms and time zone."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from sqlalchemy import Column, Connection, Table, Text, select

from ..home.clock import DAY, local
from ..home.config import Home
from ..home.errors import StoreError
from ..home.renames import renamed_topics
from .answers import rename_topic
from .database import clustered, metadata
from .moments import Moment
from .residents import describe_residents
from .sensors import describe_sensors

description = Table("description", metadata, Column("home", Text, nullable=False))
# SQLite knows no time zones, so the views look local time up here.
utc_offsets = clustered("utc_offsets", ("since",), Column("since", Moment), Column("shift", Text, nullable=False))

_OFFSETS_UNTIL = int(datetime(2100, 1, 1, tzinfo=UTC).timestamp())
_SHORTEST_SEASON = 6 * DAY


def find_home(connection: Connection) -> Home | None:
    text = connection.scalar(select(description.c.home))
    return None if text is None else Home.model_validate_json(text)


def read_home(connection: Connection) -> Home:
    home = find_home(connection)
    if home is None:
        raise StoreError("the database describes no home yet; run `kettleon replay` or `kettleon run` on it first")
    return home


def save_home(connection: Connection, home: Home) -> None:
    for old, new in renamed_topics(find_home(connection) or home, home).items():
        rename_topic(connection, old, new)
    connection.execute(description.delete())
    connection.execute(description.insert(), {"home": home.model_dump_json(exclude_defaults=True)})
    describe_residents(connection, home)
    describe_sensors(connection, home)
    connection.execute(utc_offsets.delete())
    shifts = [{"since": since, "shift": f"{offset:+.0f} seconds"} for since, offset in _offset_changes(home.zone)]
    connection.execute(utc_offsets.insert(), shifts)


@cache
def _offset_changes(zone: tzinfo) -> tuple[tuple[int, float], ...]:
    def offset(moment: int) -> float:
        return (local(moment, zone).utcoffset() or timedelta()).total_seconds()

    current = offset(0)
    changes = [(0, current)]
    for after in range(0, _OFFSETS_UNTIL, _SHORTEST_SEASON):
        if offset(after) != current:
            before = after - _SHORTEST_SEASON
            while after - before > 1:
                middle = (before + after) // 2
                before, after = (middle, after) if offset(middle) == current else (before, middle)
            current = offset(after)
            changes.append((after, current))
    return tuple(changes)
