"""Who has moved in or out, and when.

The pipeline knows only today's household. If it went over the time before a move again, it would give one person's
doings to another, so the results of that time are settled: nothing rewrites them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Boolean, Column, Connection, Integer, Table, Text, func, select

from .database import metadata
from .moments import Moment
from .progress import read_progress

move_rows = Table(
    "move_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Moment, nullable=False),  # on the pipeline's clock
    Column("resident", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("moved_in", Boolean, nullable=False),
    Column("origin", Moment, nullable=False),  # where the results then began; older history may be imported later
)


class Move(NamedTuple):
    time: float
    resident: str
    name: str
    moved_in: bool


def read_moves(connection: Connection) -> list[Move]:
    """Oldest first."""
    return [Move(*row) for row in connection.execute(select(*move_rows.c[Move._fields]).order_by(move_rows.c.id))]


def record_moves(connection: Connection, names: Mapping[str, str], moved_in: bool) -> None:
    """At the pipeline's clock. A move that is taken back before the clock goes on never happened."""
    progress = read_progress(connection)
    if progress.clock is None or progress.origin is None or progress.origin >= progress.clock:
        return
    for resident, name in names.items():
        opposite = (move_rows.c.resident == resident) & (move_rows.c.time == progress.clock)
        if not connection.execute(move_rows.delete().where(opposite)).rowcount:
            move = Move(progress.clock, resident, name, moved_in)
            connection.execute(move_rows.insert(), {**move._asdict(), "origin": progress.origin})


def unrecord_swap(connection: Connection, left: str, came: str) -> None:
    """For two keys that turn out to be one person's."""
    for resident, moved_in, which in ((left, False, func.max), (came, True, func.min)):
        own = select(which(move_rows.c.id)).where(move_rows.c.resident == resident, move_rows.c.moved_in == moved_in)
        connection.execute(move_rows.delete().where(move_rows.c.id == own.scalar_subquery()))


def backdate_arrivals(connection: Connection) -> None:
    """Those who have only just been added lived here all along, unless they took someone's place."""
    clock = read_progress(connection).clock
    if all(move.moved_in for move in read_moves(connection) if move.time == clock):
        connection.execute(move_rows.delete().where(move_rows.c.time == clock))


def settled_time(connection: Connection) -> tuple[float, float] | None:
    """The start and end of the results that were worked out for another household than today's."""
    start, end = connection.execute(select(func.min(move_rows.c.origin), func.max(move_rows.c.time))).one()
    return None if start is None else (start, end)
