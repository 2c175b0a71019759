"""How far the pipeline has come, and how far back new inputs reach."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import JSON, Column, Connection, Integer, Table, Text, or_, select

from .database import metadata
from .moments import Moment

progress = Table(
    "progress",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("origin", Moment),
    Column("clock", Moment),
    Column("changed_since", Moment),
    Column("rework_since", Moment),
    Column("failures", JSON, nullable=False),
    Column("forgotten_before", Moment),
    Column("loss", Text),
    Column("loss_noticed_at", Moment),
    Column("live_since", Moment),
    Column("home_id", Text),
)


class Progress(NamedTuple):
    origin: float | None  # where the pipeline first started
    clock: float | None  # results are written up to here
    changed_since: float | None  # the earliest input that the pipeline has not looked at
    rework_since: float | None  # results from here on are out of date; kept until they are rewritten
    failures: dict[str, float]  # the parts that have lately thrown an error, and when
    forgotten_before: float | None  # `keep_days` has removed the inputs up to here
    live_since: float | None  # where a service first took over; earlier results are a replay's


def read_progress(connection: Connection) -> Progress:
    return Progress(*connection.execute(select(*progress.c[Progress._fields])).one())


def read_home_id(connection: Connection) -> str:
    """Drawn at random as the database is made. It tells two homes' messages apart, whatever they are named."""
    return connection.execute(select(progress.c.home_id)).scalar_one()


def write_progress(connection: Connection, **values: object) -> None:
    connection.execute(progress.update(), values)


def mark_changed(connection: Connection, since: float) -> None:
    """Every writer of inputs calls this, in the same transaction, so that late inputs take their place in time."""
    earlier = or_(progress.c.changed_since.is_(None), progress.c.changed_since > since)
    connection.execute(progress.update().where(earlier).values(changed_since=since))
