"""Corrections as the family makes them, on the page or with `kettleon label`: checked first, then stored."""

from __future__ import annotations

from sqlalchemy import Connection, select

from ..home.activities import Category, Label
from ..home.clock import DAY, TICK
from ..home.config import Home
from ..home.errors import InputError
from ..home.spelling import activity_key
from .labels import add_corrections, label_rows
from .progress import read_progress

LONGEST_CORRECTION_DAYS = 31  # long enough for a stay in hospital; anything longer is a slip in the date
_RECENT_LABELS = 2000


def correct(connection: Connection, home: Home, label: Label, instead_of: str | None = None) -> list[int]:
    """Returns the ids that undo it. What the resident `instead_of` did in that time becomes unknown."""
    label = label._replace(resident=label.resident and home.find_resident(label.resident))
    if label.end <= label.start:
        raise InputError("the end must come after the start")
    if label.end - label.start > LONGEST_CORRECTION_DAYS * DAY:
        raise InputError(f"a correction covers at most {LONGEST_CORRECTION_DAYS} days; check the dates")
    progress = read_progress(connection)
    if label.end <= (progress.origin or 0) or label.start >= (progress.clock or 0) + TICK:
        raise InputError("nothing was recorded at that time; check the dates")
    # A label that ran on past the present would hide what happens next.
    label = label._replace(activity=activity_key(label.activity), end=min(label.end, (progress.clock or 0) + TICK))
    mistaken = (
        [label._replace(resident=home.find_resident(instead_of), activity=Category.UNKNOWN)] if instead_of else []
    )
    return add_corrections(connection, [*mistaken, label])


def known_activities(connection: Connection) -> list[str]:
    """The basic activities, then the names that labels and corrections have lately used."""
    standing = select(label_rows.c.activity).where(label_rows.c.withdrawn_at.is_(None))
    named = set(connection.scalars(standing.order_by(label_rows.c.id.desc()).limit(_RECENT_LABELS)))
    return [*(category.value for category in Category if category != Category.UNKNOWN), *sorted(named - set(Category))]


def recent_corrections(connection: Connection, most: int) -> list[tuple[int, Label]]:
    """The standing ones with their ids, newest first."""
    query = select(label_rows).where(label_rows.c.source == "correction", label_rows.c.withdrawn_at.is_(None))
    rows = connection.execute(query.order_by(label_rows.c.id.desc()).limit(most))
    return [(row.id, Label(row.resident or None, row.activity, row.started_at, row.ended_at)) for row in rows]
