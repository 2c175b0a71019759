"""Turns changes of pattern into alerts and stored days."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from ....home.alerts import Alert, PatternDay, PatternPhase, Resolution
from ....home.clock import at_local
from ....home.config import Home
from ..wording import MOST_EVIDENCE
from .changes import PatternChange, PatternUpdate
from .wording import describe, title, unit


def alert(home: Home, change: PatternChange, lately: Mapping[date, int], now: int) -> Alert:
    evidence = tuple(change.sensors[:MOST_EVIDENCE])
    about = change.resident, None, change.direction, evidence
    message, since = describe(home, change, lately, evidence), at_local(change.since, 0, home.zone)
    return Alert(now, change.topic, "drift", "notice", message, *about, since=since)


def first_days(home: Home, change: PatternChange) -> list[PatternDay]:
    phases: Sequence[tuple[PatternPhase, dict[date, int]]] = (("before", change.before), ("after", change.after))
    return [_day(home, change, day, phase, value) for phase, days in phases for day, value in days.items()]


def follow_up(
    home: Home, update: PatternUpdate, today: date, now: int, reason: str = ""
) -> Iterator[Alert | Resolution | PatternDay]:
    """`reason` is why it was withdrawn."""
    change, phase, lately = update
    yield _day(home, change, today, phase, lately.get(today))
    if phase == "over":
        yield Resolution(now, change.topic, f"{title(home, change.pattern)}: back to what is usual.")
    elif phase == "withdrawn":
        yield Resolution(now, change.topic, reason)
    elif change.remind_on and today >= change.remind_on:
        change.remind_on = None
        yield alert(home, change, lately, now)


def _day(home: Home, change: PatternChange, day: date, phase: PatternPhase, value: int | None) -> PatternDay:
    about = change.resident, title(home, change.pattern), change.direction, unit(change.pattern.what)
    return PatternDay(change.topic, change.noticed, day, phase, value, *about, tuple(change.sensors[:MOST_EVIDENCE]))
