"""Takes the text from alerts and notes that tell of erased time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import timedelta, tzinfo
from itertools import product
from typing import Any

from sqlalchemy import Connection, Row, select

from ..home.clock import HOUR, local, tick_floor
from .alerts import alert_rows
from .answers import answer_rows
from .description import read_home

# As `rules.phrases.when` writes it.
_QUOTED_TIME = re.compile(r"\b([01]\d|2[0-3]):([0-5]\d)(?:( yesterday)| on (\w+ \d+ \w+))?")
_TELLING = HOUR  # less than this cannot be read from figures for whole days


def redact_alerts(connection: Connection, start: float, end: float) -> None:
    for alert in quoting_alerts(connection, start, end):
        evidence = [sensor for sensor in alert.evidence if alert.topic.endswith(f":{sensor}")]
        blanked = alert_rows.update().where(alert_rows.c.id == alert.id)
        connection.execute(blanked.values(message=_blank_text(alert.kind), evidence=evidence))
        connection.execute(answer_rows.update().where(answer_rows.c.alert == alert.id).values(note=None))
    # A note may tell of any time since its alert was raised.
    raised_before = answer_rows.c.alert.in_(select(alert_rows.c.id).where(alert_rows.c.raised_at < end))
    later = answer_rows.update().where(raised_before, answer_rows.c.time >= start)
    connection.execute(later.values(note=None))
    connection.execute(later.where(answer_rows.c.time < end).values(author=None))


def quoting_alerts(connection: Connection, start: float, end: float) -> list[Row[Any]]:
    """Those raised after the stretch that give a time in it, or that sum up days of which it is a telling part."""
    zone = read_home(connection).zone

    def quotes(alert: Row[Any]) -> bool:
        sums_up = alert.since is not None and alert.since < end and end - start >= _TELLING
        return sums_up or any(
            tick_floor(start) <= time < end for time in _times_in(alert.message, alert.raised_at, zone)
        )

    later = connection.execute(select(alert_rows).where(alert_rows.c.raised_at >= end))
    return [alert for alert in later if alert.message != _blank_text(alert.kind) and quotes(alert)]


def _times_in(message: str, raised_at: float, zone: tzinfo) -> Iterator[float]:
    """What the times in an alert's text stand for, in both passes of an hour that comes twice."""
    raised = local(raised_at, zone)
    days = [raised - timedelta(days=ago) for ago in range(366)]
    for hour, minute, yesterday, date in _QUOTED_TIME.findall(message):
        named = [day for day in days if f"{day:%A} {day.day} {day:%B}" == date] if date else [days[bool(yesterday)]]
        for day, fold in product(named, (0, 1)):
            yield day.replace(hour=int(hour), minute=int(minute), second=0, microsecond=0, fold=fold).timestamp()


def _blank_text(kind: str) -> str:
    return f"{kind.replace('_', ' ').capitalize()}. The details told of time that has been erased."
