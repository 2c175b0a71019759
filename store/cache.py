"""Checkpoints and fitted models. They only save time: any of them can be made again from the inputs."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Column, Connection, LargeBinary, PrimaryKeyConstraint, Table, Text, select

from .moments import Moment
from .tables import metadata

Kind = Literal["checkpoint", "model"]

cache = Table(
    "cache",
    metadata,
    Column("kind", Text),
    Column("time", Moment),  # it depends on inputs before this time, and on no others
    Column("fingerprint", Text, nullable=False),  # of the code and the home that made it
    Column("content", LargeBinary, nullable=False),
    PrimaryKeyConstraint("kind", "time"),
)


def save_cached(connection: Connection, kind: Kind, time: float, fingerprint: str, content: bytes) -> None:
    row = {"kind": kind, "time": time, "fingerprint": fingerprint, "content": content}
    connection.execute(cache.insert().prefix_with("OR REPLACE"), row)


def cached_times(connection: Connection, kind: Kind) -> list[float]:
    return list(connection.scalars(select(cache.c.time).where(cache.c.kind == kind).order_by(cache.c.time)))


def read_cached(connection: Connection, kind: Kind, time: float) -> bytes | None:
    return connection.scalar(select(cache.c.content).where(cache.c.kind == kind, cache.c.time == time))


def keep_cached(connection: Connection, kind: Kind, times: Collection[float]) -> None:
    connection.execute(cache.delete().where(cache.c.kind == kind, cache.c.time.not_in(times)))


def drop_cached_after(connection: Connection, time: float) -> None:
    connection.execute(cache.delete().where(cache.c.time > time))


def drop_cached_by_others(connection: Connection, fingerprint: str) -> None:
    connection.execute(cache.delete().where(cache.c.fingerprint != fingerprint))
