"""All that every broker is told of a home. Beyond the words of alerts, it holds no event, activity or room."""

from __future__ import annotations

from collections.abc import Callable

from sqlalchemy import Connection

from ..home.alerts import Measure
from ..home.clock import DAY
from ..home.config import Home
from ..home.measures import MEASURES, format_range, format_value
from ..home.shared_status import MOST_ALERTS, SharedAlert, SharedMeasure, SharedMeasures, SharedStatus
from ..store.outbox import recent_alerts
from ..store.status import Status
from ..store.trends import read_audience
from .entities import gravest_first, latest_measures


def shared_status(
    connection: Connection, name: str, status: Status, ticket: Callable[[int], str | None], now: float
) -> SharedStatus:
    """`ticket` gives that of an open alert, by its number."""
    recent = {stored.id: stored for stored in recent_alerts(connection, now - DAY)}
    alerts = [SharedAlert.of(recent[row.id], ticket(row.id)) for row in gravest_first(status.alerts)[:MOST_ALERTS]]
    ended = [each for each in recent.values() if each.resolved_at is not None and each.alert.severity != "info"]
    ended.sort(key=lambda each: (each.alert.severity != "urgent", -each.id))
    return SharedStatus(
        name=name,
        verdict=status.verdict,
        summary=status.headline,
        time=int(now),
        alerts=tuple(alerts),
        more_alerts=len(status.alerts) - len(alerts),
        ended_alerts=tuple(SharedAlert.of(each) for each in ended[: MOST_ALERTS - len(alerts)]),
    )


def shared_measures(connection: Connection, home: Home, now: float) -> SharedMeasures:
    audience = read_audience(connection, home, None)
    measures = (
        SharedMeasure(
            **each._asdict(),
            measure=each.name,
            whose=audience.whose(each.resident, each.name),
            in_words=_in_words(each),
            stands_out=_stands_out(each),
        )
        for each in latest_measures(connection, home, now)
    )
    return SharedMeasures(measures=tuple(measures))


def _in_words(measure: Measure) -> str:
    name, value, low, high = measure.name, measure.value, measure.usual_low, measure.usual_high
    usual = "" if low is None or high is None else f" (usually {format_range(name, low, high)})"
    return f"{MEASURES[name].title}: {'not seen' if value is None else format_value(name, value)}{usual}"


def _stands_out(measure: Measure) -> bool:
    """Beyond the usual range by half its width. One day in five is outside it by chance."""
    value, low, high = measure.value, measure.usual_low, measure.usual_high
    return value is not None and low is not None and high is not None and abs(value - (low + high) / 2) > high - low
