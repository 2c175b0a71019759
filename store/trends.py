"""Measures and alerts over time, for the page and the report."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, select

from ..home.alerts import Measure
from .views import alerts, daily_measures


def read_measures(connection: Connection, resident: str | None, first: date, last: date) -> list[Measure]:
    """One resident's, or the household's, in order of day."""
    query = select(daily_measures).where(
        daily_measures.c.day.between(first.isoformat(), last.isoformat()),
        daily_measures.c.resident.is_not_distinct_from(resident),
    )
    rows = connection.execute(query.order_by(daily_measures.c.day))
    return [Measure(date.fromisoformat(day), *rest) for day, *rest in rows]


def alerts_between(connection: Connection, start: float, end: float) -> Sequence[Row[Any]]:
    """Rows of `alerts`, oldest first."""
    query = select(alerts).where(alerts.c.raised_at >= start, alerts.c.raised_at < end)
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
