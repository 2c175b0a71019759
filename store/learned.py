"""What took long to learn: the rules' baselines and accepted limits, week by week, and the models that labels taught.

Each row is what was known at its time. While the inputs behind it are kept, it can be made again. Once `keep_days` has
removed them it is the only record, and nothing but `erase` takes it away.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from ..home.clock import DAY
from .cache import keep_cached
from .database import metadata
from .moments import END_OF_TIME, Moment
from .progress import progress, read_progress, write_progress

Kind = Literal["rules", "model"]

LOSS_TOLD_FOR = 14 * DAY
_ERASED = (
    "What older labels taught was erased too, since it may have rested on the erased time. Those labels were too"
    " old to be kept, so correct those activities again."
)

learned = Table(
    "learned",
    metadata,
    Column("kind", Text),
    Column("time", Moment),  # it depends on inputs before this time, and on no others
    Column("since", Moment, nullable=False),  # the earliest input that it rests on
    Column("version", Integer, nullable=False),
    Column("about", JSON, nullable=False),
    Column("content", LargeBinary),
    PrimaryKeyConstraint("kind", "time"),
)


class LearnedRecord(NamedTuple):
    time: float
    since: float
    version: int
    about: dict[str, Any]


# Built once, since that takes longer than running it, and a replay asks at each midnight.
_RECORDS = (
    select(*learned.c[LearnedRecord._fields])
    .where(learned.c.kind == bindparam("kind"))
    .where(learned.c.time > bindparam("after"), learned.c.time <= bindparam("until"))
    .order_by(learned.c.time)
)


def save_learned(connection: Connection, kind: Kind, record: LearnedRecord, content: bytes | None) -> None:
    """One that is there already stands."""
    connection.execute(learned.insert().prefix_with("OR IGNORE"), record._asdict() | {"kind": kind, "content": content})


def list_learned(
    connection: Connection, kind: Kind, after: float = 0, until: float | None = None
) -> list[LearnedRecord]:
    """Oldest first."""
    wanted = {"kind": kind, "after": after, "until": END_OF_TIME if until is None else until}
    return [LearnedRecord(*row) for row in connection.execute(_RECORDS, wanted)]


def read_learned(connection: Connection, kind: Kind, time: float) -> bytes | None:
    return connection.scalar(select(learned.c.content).where(learned.c.kind == kind, learned.c.time == time))


def drop_learned(connection: Connection, kind: Kind, times: Collection[float]) -> None:
    _drop(connection, learned.c.kind == kind, learned.c.time.in_(times))


def is_irreplaceable(connection: Connection, record: LearnedRecord) -> bool:
    return record.since < (read_progress(connection).forgotten_before or 0)


def relearn_after(connection: Connection, time: float) -> None:
    """Inputs have changed from then on. Drops what can be learned again from the rest, and from the inputs kept."""
    horizon = read_progress(connection).forgotten_before or 0
    for kind in ("rules", "model"):
        later = list_learned(connection, kind, after=horizon)
        if later and is_irreplaceable(connection, later[0]):
            del later[0]  # some of what it adds to the one before came from inputs that are gone
        drop_learned(connection, kind, [record.time for record in later if record.time > time])


def unlearn_after(connection: Connection, time: float) -> None:
    """For `erase`: drops all that may rest on inputs from then on, even what cannot be learned again."""
    models = list_learned(connection, "model")
    kept = [record for record in models if record.time <= time]
    if models and is_irreplaceable(connection, models[-1]) and not (kept and kept[-1].since <= models[-1].since):
        note_loss(connection, _ERASED)
    _drop(connection, learned.c.time > time)


def outlive(connection: Connection, cutoff: float) -> None:
    """For `keep_days`: of what was learned before `cutoff`, only the latest of each kind is still needed."""
    write_progress(connection, forgotten_before=max(cutoff, read_progress(connection).forgotten_before or 0))
    for kind in ("rules", "model"):
        drop_learned(connection, kind, [record.time for record in list_learned(connection, kind, until=cutoff)[:-1]])


def note_loss(connection: Connection, sentence: str) -> None:
    """Something that was taught cannot be used. Noticing the same again does not prolong the telling."""
    news = progress.update().where(func.coalesce(progress.c.loss, "") != sentence)
    connection.execute(news.values(loss=sentence, loss_noticed_at=progress.c.clock))


def withdraw_loss(connection: Connection, sentence: str) -> None:
    connection.execute(progress.update().where(progress.c.loss == sentence).values(loss=None, loss_noticed_at=None))


def read_losses(connection: Connection) -> list[str]:
    row = connection.execute(select(progress)).one()
    return [row.loss] if row.loss and (row.clock or 0) < (row.loss_noticed_at or 0) + LOSS_TOLD_FOR else []


def _drop(connection: Connection, *unwanted: ColumnElement[bool]) -> None:
    if connection.execute(learned.delete().where(*unwanted)).rowcount:
        keep_cached(connection, "model", [record.time for record in list_learned(connection, "model")])
