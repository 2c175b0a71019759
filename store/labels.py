"""Labels from files, and the family's corrections, which also show in `activities` at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    Row,
    Table,
    Text,
    bindparam,
    func,
    or_,
    select,
)

from ..home.activities import CATEGORIES, Category, CorrectionKind, Label
from ..home.activity_names import category_of
from ..home.clock import DAY, local
from .database import clustered, metadata
from .description import read_home
from .estimates import estimates
from .measures import correct_measures
from .moments import Moment
from .overlay import Overlay
from .progress import mark_changed, read_progress
from .residents import residents_at

label_rows = Table(
    "label_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("resident", Text, nullable=False),  # empty for the household
    Column("activity", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("ended_at", Moment, nullable=False),
    Column("source", Text, nullable=False),  # 'file' or 'correction'
    Column("category", Text),  # of a correction
    Column("known_at", Moment, nullable=False),  # on the pipeline's clock
    Column("withdrawn_at", Moment),
    Column("file", Text),  # the path that a label from a file was last read from
    # The rest are of corrections only.
    Column("batch", Integer),  # the rows of one save share the id of its first, and are undone together
    Column("kind", Text),
    Column("routine", Text),  # the key of the routine whose naming it is part of
    Column("learn", Boolean),  # the family asked for its name to be learned
    Column("spelling", Text),  # the name with the family's capitals
    Column("evidence", JSON(none_as_null=True)),
    Column("room", Text),
    Column("together", Boolean),
)
_IS_CORRECTION = label_rows.c.source == "correction"
Index(
    "labels_once",
    *label_rows.c["started_at", "ended_at", "resident", "activity"],
    unique=True,
    sqlite_where=~_IS_CORRECTION,
)
Index("labels_by_batch", label_rows.c.batch, sqlite_where=label_rows.c.batch.is_not(None))
Index("labels_by_knowledge", label_rows.c.known_at)
Index("labels_withdrawn", label_rows.c.withdrawn_at, sqlite_where=label_rows.c.withdrawn_at.is_not(None))
IS_STANDING_CORRECTION = label_rows.c.batch.is_not(None) & label_rows.c.withdrawn_at.is_(None)

# The standing corrections with their overlaps resolved; the `activities` view lays them over the estimates.
patches = clustered(
    "patches",
    ("resident", "started_at"),
    Column("resident", Text),
    Column("started_at", Moment),
    Column("ended_at", Moment, nullable=False),
    Column("activity", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("label", Integer, nullable=False),
    Column("kind", Text, nullable=False, server_default=CorrectionKind.CORRECTED.value),
    Column("evidence", JSON, nullable=False, server_default="[]"),
    Column("room", Text),
    Column("together", Boolean, nullable=False, server_default="0"),
)

DAYS_TO_LEARN = 3  # a new name that is given on so many days is learned unasked
_RECENT_ESTIMATES = 2000


class Reasons(NamedTuple):
    """What a correction keeps of the span that it confirms, renames or gives other times."""

    evidence: Sequence[str] = ()
    room: str | None = None
    together: bool = False


class LabelCounts(NamedTuple):
    changed_at: float
    seconds: float
    corrected: bool  # the family made some of the changes


def add_labels(connection: Connection, labels: Iterable[Label]) -> int:
    """Each is learned once the clock passes its end. Returns how many were new."""
    rows = [{**_columns(label), "source": "file", "known_at": _last_instant(label)} for label in labels]
    newest = connection.scalar(select(func.max(label_rows.c.id))) or 0
    added = connection.execute(label_rows.insert().prefix_with("OR IGNORE"), rows).rowcount if rows else 0
    if added:
        earliest = select(func.min(label_rows.c.known_at)).where(label_rows.c.id > newest)
        mark_changed(connection, connection.execute(earliest).scalar_one())
    return added


def add_corrections(
    connection: Connection,
    labels: Sequence[Label],
    kind: CorrectionKind = CorrectionKind.CORRECTED,
    *,
    reasons: Mapping[Label, Reasons] | None = None,
    spellings: Mapping[str, str] | None = None,
    learn: bool = True,
    routine: str | None = None,
    renamed: Sequence[Label] | None = None,
) -> list[int]:
    """Saves them as one batch, and returns their ids. Where corrections overlap, the later one holds.

    `renamed` are the times that give a new name its category, if not the labels' own.
    """
    clock = read_progress(connection).clock or 0
    batch = (connection.scalar(select(func.max(label_rows.c.id))) or 0) + 1
    shared = {"source": "correction", "batch": batch, "kind": kind, "learn": learn, "routine": routine}
    categories = categories_of(connection, renamed or labels)
    rows = [
        {
            **shared,
            **_columns(label),
            **(reasons or {}).get(label, Reasons())._asdict(),
            "id": number,
            "category": categories[label.activity],
            "spelling": (spellings or {}).get(label.activity),
            "known_at": max(_last_instant(label), clock),
        }
        for number, label in enumerate(labels, batch)
    ]
    if rows:
        connection.execute(label_rows.insert(), rows)
    rebuild_patches(connection)
    return [row["id"] for row in rows]


def withdraw_corrections(connection: Connection, ids: Sequence[int]) -> int:
    """Undoes each with the rest of its batch. Returns how many of `ids` were standing."""
    asked = or_(label_rows.c.id.in_(ids), label_rows.c.batch.in_(ids))  # a batch keeps its number if that row is erased
    found = connection.execute(select(*label_rows.c["id", "batch"]).where(asked, IS_STANDING_CORRECTION)).all()
    standing = label_rows.update().where(label_rows.c.batch.in_({row.batch for row in found}), IS_STANDING_CORRECTION)
    connection.execute(standing.values(withdrawn_at=read_progress(connection).clock or 0))
    rebuild_patches(connection)
    return len({number for row in found for number in row} & set(ids))


def once_only_names(connection: Connection, at: float | None = None) -> set[str]:
    """The names that no model may learn, as of `at` or now: a single "nurse visit" must not be seen again and again.

    A name is learned if it is a basic one or a file's, if the family asked for that, or once given on several days.
    """
    standing = label_rows.c.withdrawn_at.is_(None) if at is None else _standing(at)
    own = select(*label_rows.c["activity", "started_at", "learn"]).where(label_rows.c.batch.is_not(None), standing)
    rows = connection.execute(own.where(label_rows.c.activity.not_in(CATEGORIES))).all()
    if not (unasked := {row.activity for row in rows} - {row.activity for row in rows if row.learn}):
        return set()
    zone = read_home(connection).zone
    days: dict[str, set[date]] = defaultdict(set)
    for row in rows:
        days[row.activity].add(local(row.started_at, zone).date())
    rare = {name for name in unasked if len(days[name]) < DAYS_TO_LEARN}
    in_files = (
        select(label_rows.c.activity).distinct().where(~_IS_CORRECTION, standing, label_rows.c.activity.in_(rare))
    )
    return rare - set(connection.scalars(in_files))


# Built once, since a replay asks at each midnight.
_LATEST_CHANGES = [
    select(func.max(time), func.max(_IS_CORRECTION)).where(time >= bindparam("since"), time < bindparam("at"))
    for time in label_rows.c["known_at", "withdrawn_at"]
]


def tally_labels(connection: Connection, since: float, at: float) -> LabelCounts | None:
    """The labelled time known at `at`, or None if nothing changed from `since` until then."""
    changes = [connection.execute(query, {"since": since, "at": at}).one() for query in _LATEST_CHANGES]
    times = [time for time, _ in changes if time is not None]
    if not times:
        return None
    days = func.total(func.julianday(label_rows.c.ended_at) - func.julianday(label_rows.c.started_at))
    seconds = connection.execute(select(days * DAY).where(_standing(at))).scalar_one()
    return LabelCounts(max(times), round(seconds), any(corrected for _, corrected in changes))


def read_labels(connection: Connection, at: float) -> list[Label]:
    """What there was to learn from at `at`, in order of start, with corrections laid over the rest."""
    corrections = _corrections(connection, _standing(at))
    from_files = connection.execute(select(label_rows).where(~_IS_CORRECTION, _standing(at)).order_by(label_rows.c.id))
    labels = [piece for row in from_files for piece in corrections.uncovered(_label(row))]
    once = once_only_names(connection, at)
    labels += [label for label, _ in corrections if label.activity not in once]
    return sorted(labels, key=lambda label: label.start)


def rebuild_patches(connection: Connection) -> None:
    """Writes only those that differ, and measures their time again."""
    standing = _corrections(connection, label_rows.c.withdrawn_at.is_(None))
    wanted = {(label.resident, label.start, label.end, row.id): (label, row) for label, row in standing}
    stored = {
        tuple(row) for row in connection.execute(select(*patches.c["resident", "started_at", "ended_at", "label"]))
    }
    for resident, start, _, _ in stored - wanted.keys():
        connection.execute(patches.delete().filter_by(resident=resident, started_at=start))
    kept = ("category", "kind", *Reasons._fields)
    added = (wanted[key] for key in wanted.keys() - stored)
    if rows := [
        {**_columns(label), "label": row.id, **{name: getattr(row, name) for name in kept}} for label, row in added
    ]:
        connection.execute(patches.insert(), rows)
    if changed := stored ^ wanted.keys():
        correct_measures(connection, min(key[1] for key in changed), max(key[2] for key in changed))


def _corrections(connection: Connection, wanted: ColumnElement[bool]) -> Overlay[Row[Any]]:
    overlay: Overlay[Row[Any]] = Overlay()
    in_order = select(label_rows).where(label_rows.c.batch.is_not(None), wanted).order_by(*label_rows.c["batch", "id"])
    for row in connection.execute(in_order):
        for resident in [row.resident] if row.resident else residents_at(connection, row.started_at):
            overlay.lay(_label(row)._replace(resident=resident), row)
    return overlay


def _standing(at: float) -> ColumnElement[bool]:
    withdrawn_at = label_rows.c.withdrawn_at
    return (label_rows.c.known_at < at) & or_(withdrawn_at.is_(None), withdrawn_at >= at)


def _last_instant(label: Label) -> float:
    """A span excludes its end, so one that ends at midnight is whole in time for that midnight's training."""
    return label.end - 1e-6


def _columns(label: Label) -> dict[str, Any]:
    return {
        "resident": label.resident or "",
        "activity": label.activity,
        "started_at": label.start,
        "ended_at": label.end,
    }


def _label(row: Row[Any]) -> Label:
    return Label(row.resident or None, row.activity, row.started_at, row.ended_at)


def categories_of(connection: Connection, labels: Sequence[Label]) -> Mapping[str, str]:
    """A name keeps the category that it has had. A new one gets it from its words and the time that it names."""
    recent = select(estimates).order_by(estimates.c.started_at.desc()).limit(_RECENT_ESTIMATES).subquery()
    named = select(*label_rows.c["activity", "category"]).where(IS_STANDING_CORRECTION)
    used = select(*recent.c["activity", "category"]).union(named)
    known = {row.activity: row.category for row in connection.execute(used)} | {name: name for name in Category}
    seconds = {label.activity: np.zeros(len(CATEGORIES)) for label in labels if label.activity not in known}
    for label in (label for label in labels if label.activity in seconds):
        near = estimates.c.started_at.between(label.start - DAY, label.end)
        spans = select(*estimates.c["resident", "category", "started_at", "ended_at"])
        for row in connection.execute(spans.where(near, estimates.c.category != Category.UNKNOWN)):
            shared = min(row.ended_at or label.end, label.end) - max(row.started_at, label.start)
            if shared > 0 and label.resident in (None, row.resident):
                seconds[label.activity][CATEGORIES.index(row.category)] += shared
    return known | {name: category_of(name, seen / max(seen.sum(), 1)) for name, seen in seconds.items()}
