"""Day: each resident's timeline over the sensors' reports, and why a selected span was recognised."""

from __future__ import annotations

from collections import Counter
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from ...home.clock import HOUR, at_local
from ...home.events import Events, Gap, State
from ...store.corrections import known_activities
from ...store.events import read_events
from ...store.gaps import read_gaps
from ...store.timeline import Account, read_activities, read_concurrent, read_episodes
from ...store.trends import alerts_between
from ..charts.lanes import COLUMNS, sensor_lanes
from ..charts.window import Window
from ..visit import Day, Seconds, Visit

Part = Literal["night", "morning", "afternoon", "evening"]
PARTS: dict[Part, int] = {"night": 0, "morning": 6, "afternoon": 12, "evening": 18}
_PART_HOURS = 6
_LONGEST_SELECTION = 25 * HOUR
_LEAD_IN = 6 * HOUR  # read this much before the day, to know who was already in bed


class Query(BaseModel):
    date: Day | None = None
    part: Part | None = None
    resident: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None


class Selection(NamedTuple):
    start: float
    end: float
    span: Account  # the longest in that time
    evidence: list[tuple[str, int]]  # sensors, and how often each reported in that time
    beside: list[str]
    unseen: bool
    choices: list[str]


def read(visit: Visit) -> dict[str, Any]:
    query, connection, zone = visit.parse(Query), visit.connection, visit.home.zone
    day = query.date or (visit.say.date_of(query.start) if query.start else visit.last_day)
    window = whole = Window.of_days(day, day, zone)
    if query.part:
        hour = PARTS[query.part] + _PART_HOURS
        window = Window(
            at_local(day, PARTS[query.part], zone), at_local(day + timedelta(days=hour // 24), hour % 24, zone)
        )
    seen = Window(whole.start, min(whole.end, visit.clock))
    recorded = visit.first_day <= day <= visit.last_day and seen.start < seen.end
    gaps = [gap._replace(end=gap.end or seen.end) for gap in read_gaps(connection, *seen)] if recorded else []
    events = read_events(connection, whole.start - _LEAD_IN, whole.end)
    return {
        "day": day,
        "recorded": recorded,
        "previous": min(day - timedelta(days=1), visit.last_day) if day > visit.first_day else None,
        "next": max(day + timedelta(days=1), visit.first_day) if day < visit.last_day else None,
        "part": query.part,
        "parts": PARTS,
        "window": window,
        "spans": {
            resident: [
                span for span in read_activities(connection, resident, *seen) if window.touches(span.start, span.end)
            ]
            for resident in (visit.home.residents if recorded else ())
        },
        "gaps": [gap for gap in gaps if window.touches(gap.start, gap.end or seen.end)],
        "episodes": [
            each for each in read_episodes(connection, *seen) if recorded and window.touches(each.start, each.end)
        ],
        "alerts": alerts_between(connection, *window),
        "lanes": sensor_lanes(visit.home, events, window, visit.clock),
        "lane_columns": COLUMNS,
        "selection": _select(visit, query, events, gaps) if recorded else None,
    }


def _select(visit: Visit, query: Query, events: Events, gaps: list[Gap]) -> Selection | None:
    if query.resident is None or query.start is None or query.end is None:
        return None
    resident = visit.resident(query.resident)
    time = Window(query.start, min(query.end, query.start + _LONGEST_SELECTION, visit.clock))
    spans = read_activities(visit.connection, resident, *time) if time.start < time.end else []
    if not spans:
        return None
    span = max(spans, key=lambda span: span.end - span.start)
    inside = events.between(*time)
    reports = Counter(inside.names[number] for number in inside.sensor[inside.state <= State.READING].tolist())
    return Selection(
        *time,
        span=span,
        evidence=[(sensor, reports[sensor]) for sensor in span.evidence],
        beside=read_concurrent(visit.connection, resident, *time),
        unseen=any(time.touches(gap.start, gap.end or time.end) for gap in gaps),
        choices=known_activities(visit.connection),
    )
