"""Measures and alerts over time, for the page and the report."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, or_, select

from ..home.alerts import Measure
from ..home.audience import Audience
from ..home.clock import local
from ..home.config import Home, Resident
from .moves import read_moves
from .residents import resident_names
from .views import alerts, daily_measures


def read_audience(connection: Connection, home: Home, resident: str | None) -> Audience:
    """`resident` is a key or a name, as a user would write it."""
    names = {key: home.resident_name(key) for key in home.residents}
    names |= {key: name for key, name in resident_names(connection).items() if key not in names}
    everyone = home.model_copy(update={"residents": {key: Resident(name=name) for key, name in names.items()}})
    return Audience(home, everyone.find_resident(resident) if resident else None, names)


def read_stay(connection: Connection, home: Home, resident: str | None) -> tuple[date | None, date | None]:
    """The days on which a resident first moved in and last moved out, if they did. Outside them, all is others'."""
    moves = [move for move in read_moves(connection) if move.resident == resident]
    days = [local(move.time, home.zone).date() for move in moves]
    return days[0] if moves and moves[0].moved_in else None, days[-1] if moves and not moves[-1].moved_in else None


def read_measures(connection: Connection, resident: str | None, first: date, last: date) -> list[Measure]:
    """One resident's, or the household's, in order of day."""
    query = select(daily_measures).where(
        daily_measures.c.day.between(first.isoformat(), last.isoformat()),
        daily_measures.c.resident.is_not_distinct_from(resident),
    )
    rows = connection.execute(query.order_by(daily_measures.c.day)).all()
    return [Measure(date.fromisoformat(day), *rest) for day, *rest in rows]


def alerts_between(connection: Connection, start: float, end: float) -> Sequence[Row[Any]]:
    """Rows of `alerts`, oldest first."""
    query = select(alerts).where(alerts.c.raised_at >= start, alerts.c.raised_at < end)
    return connection.execute(query.order_by(alerts.c.raised_at)).all()


def alerts_during(connection: Connection, start: float, end: float) -> Sequence[Row[Any]]:
    """All but check-ins that were open at any time from `start` to `end`, whenever raised. Oldest first."""
    lasting = or_(alerts.c.resolved_at.is_(None), alerts.c.resolved_at > start, alerts.c.raised_at >= start)
    query = select(alerts).where(alerts.c.raised_at < end, lasting, alerts.c.kind != "check_in")
    return connection.execute(query.order_by(alerts.c.raised_at)).all()


def standing_alerts(connection: Connection) -> Sequence[Row[Any]]:
    """Those that have not ended: urgent ones first, then the unanswered, then the newest."""
    order = (alerts.c.severity != "urgent", alerts.c.acknowledged_at.is_not(None), alerts.c.id.desc())
    return connection.execute(select(alerts).where(alerts.c.resolved_at.is_(None)).order_by(*order)).all()


def ended_alerts(connection: Connection, before: int | None, most: int) -> Sequence[Row[Any]]:
    """Newest first, starting below the id `before`."""
    query = select(alerts).where(alerts.c.resolved_at.is_not(None))
    if before is not None:
        query = query.where(alerts.c.id < before)
    return connection.execute(query.order_by(alerts.c.id.desc()).limit(most)).all()
