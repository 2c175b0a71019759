"""Labels from files, and the family's corrections, which also show in `activities` at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Index, Integer, Row, Table, Text, func, or_, select

from ..home.activities import Category, Label
from ..home.clock import DAY
from .estimates import estimates
from .moments import Moment
from .overlay import Overlay
from .progress import mark_changed, read_progress
from .residents import resident_rows
from .tables import clustered, metadata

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
)
_IS_CORRECTION = label_rows.c.source == "correction"
Index(
    "labels_once",
    *label_rows.c["started_at", "ended_at", "resident", "activity"],
    unique=True,
    sqlite_where=~_IS_CORRECTION,
)
Index("labels_by_knowledge", label_rows.c.known_at)
Index("labels_withdrawn", label_rows.c.withdrawn_at, sqlite_where=label_rows.c.withdrawn_at.is_not(None))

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
)

_RECENT_ESTIMATES = 2000


class Tally(NamedTuple):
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


def add_corrections(connection: Connection, labels: Sequence[Label]) -> list[int]:
    """Returns their ids, for `withdraw_corrections`. Where corrections overlap, the later one holds."""
    clock = read_progress(connection).clock or 0
    rows = [
        _columns(label) | {"source": "correction", "category": category, "known_at": max(_last_instant(label), clock)}
        for label, category in zip(labels, _categories(connection, labels), strict=True)
    ]
    ids = [connection.execute(label_rows.insert(), row).lastrowid for row in rows]
    rebuild_patches(connection)
    return ids


def withdraw_corrections(connection: Connection, ids: Sequence[int]) -> int:
    """Undoes them, and returns how many were standing."""
    standing = label_rows.update().where(label_rows.c.id.in_(ids), _IS_CORRECTION, label_rows.c.withdrawn_at.is_(None))
    count = connection.execute(standing.values(withdrawn_at=read_progress(connection).clock or 0)).rowcount
    rebuild_patches(connection)
    return count


def tally_labels(connection: Connection, since: float, at: float) -> Tally | None:
    """The labelled time known at `at`, or None if nothing changed from `since` until then."""
    changes = [
        connection.execute(select(func.max(time), func.max(_IS_CORRECTION)).where(time >= since, time < at)).one()
        for time in label_rows.c["known_at", "withdrawn_at"]
    ]
    times = [time for time, _ in changes if time is not None]
    if not times:
        return None
    days = func.total(func.julianday(label_rows.c.ended_at) - func.julianday(label_rows.c.started_at))
    seconds = connection.execute(select(days * DAY).where(_standing(at))).scalar_one()
    return Tally(max(times), round(seconds), any(corrected for _, corrected in changes))


def read_labels(connection: Connection, at: float) -> list[Label]:
    """What was known at `at`, in order of start, with corrections laid over the rest."""
    corrections = _corrections(connection, _standing(at))
    from_files = connection.execute(select(label_rows).where(~_IS_CORRECTION, _standing(at)).order_by(label_rows.c.id))
    labels = [piece for row in from_files for piece in corrections.uncovered(_label(row))]
    return sorted([*labels, *(label for label, _ in corrections)], key=lambda label: label.start)


def rebuild_patches(connection: Connection) -> None:
    standing = _corrections(connection, label_rows.c.withdrawn_at.is_(None))
    rows = [{**_columns(label), "category": row.category, "label": row.id} for label, row in standing]
    connection.execute(patches.delete())
    if rows:
        connection.execute(patches.insert(), rows)


def _corrections(connection: Connection, wanted: ColumnElement[bool]) -> Overlay[Row[Any]]:
    residents = connection.scalars(select(resident_rows.c.key)).all()
    overlay: Overlay[Row[Any]] = Overlay()
    for row in connection.execute(select(label_rows).where(_IS_CORRECTION, wanted).order_by(label_rows.c.id)):
        for resident in [row.resident] if row.resident else residents:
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


def _categories(connection: Connection, labels: Sequence[Label]) -> list[str]:
    """A name keeps the category that it has had. A new one takes that of the time which it mostly names."""
    recent = select(estimates).order_by(estimates.c.started_at.desc()).limit(_RECENT_ESTIMATES).subquery()
    named = select(*label_rows.c["activity", "category"]).where(_IS_CORRECTION, label_rows.c.withdrawn_at.is_(None))
    used = select(*recent.c["activity", "category"]).union(named)
    known = {row.activity: row.category for row in connection.execute(used)} | {name: name for name in Category}
    seconds: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels:
        if label.activity not in known:
            near = estimates.c.started_at.between(label.start - DAY, label.end)
            for row in connection.execute(select(estimates).where(near, estimates.c.category != Category.UNKNOWN)):
                shared = min(row.ended_at or label.end, label.end) - max(row.started_at, label.start)
                if shared > 0 and label.resident in (None, row.resident):
                    seconds[label.activity][row.category] += round(shared)
    known |= {name: counts.most_common(1)[0][0] for name, counts in seconds.items()}
    return [known.get(label.activity, Category.OTHER) for label in labels]
