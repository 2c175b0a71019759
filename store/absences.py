"""Away mode for one resident, and every check on it: the page and the command both come through here."""

from __future__ import annotations

from sqlalchemy import Column, ColumnElement, Connection, Integer, Table, Text, func, or_, select

from ..home.absences import ResidentAbsence
from ..home.errors import InputError
from .database import metadata
from .moments import END_OF_TIME, Moment
from .progress import mark_changed
from .views import residents

ABSENCE_EFFECT = "Their bed, missed rules and habits raise no alert. Whoever is still at home is watched without them."

absence_rows = Table(
    "absence_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("resident", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("until", Moment),  # as it was planned
    Column("ended_at", Moment),  # sooner: by a caregiver, or because they were seen to be back
)
ABSENCE_END = func.coalesce(absence_rows.c.ended_at, absence_rows.c.until)


def begin_absence(connection: Connection, resident: str, now: float, until: float | None) -> None:
    """For someone who is already away, only the end changes."""
    living_here = set(connection.scalars(select(residents.c.resident)))
    away = {absence.resident for absence in current_absences(connection, now)}
    if resident not in living_here:
        raise InputError(f"{resident[:40]!r} is not a resident")
    if living_here <= away | {resident}:
        raise InputError("nobody would be left at home; use away mode for the whole home, which needs an end")
    if resident in away:
        connection.execute(absence_rows.update().where(_lasting(resident, now)).values(until=until))
    else:
        connection.execute(absence_rows.insert(), {"resident": resident, "started_at": now, "until": until})
    mark_changed(connection, now)


def end_absence(connection: Connection, resident: str, now: float) -> bool:
    """Whether there was one to end."""
    mark_changed(connection, now)
    return note_return(connection, resident, now)


def note_return(connection: Connection, resident: str, time: float) -> bool:
    """For the pipeline, which has already taken it into account."""
    return bool(
        connection.execute(absence_rows.update().where(_lasting(resident, time)).values(ended_at=time)).rowcount
    )


def current_absences(connection: Connection, now: float) -> list[ResidentAbsence]:
    return [absence for absence in read_absences(connection, now, END_OF_TIME) if absence.start <= now]


def read_absences(connection: Connection, start: float, end: float) -> list[ResidentAbsence]:
    """Those of today's residents that touch this time."""
    rows = absence_rows.c
    query = select(rows.resident, rows.started_at, ABSENCE_END).where(rows.resident.in_(select(residents.c.resident)))
    touching = query.where(rows.started_at < end, _ends_after(start)).order_by(rows.id)
    return [ResidentAbsence(*row) for row in connection.execute(touching)]


def _lasting(resident: str, time: float) -> ColumnElement[bool]:
    return (absence_rows.c.resident == resident) & (absence_rows.c.started_at <= time) & _ends_after(time)


def _ends_after(time: float) -> ColumnElement[bool]:
    return or_(ABSENCE_END.is_(None), time < ABSENCE_END)
