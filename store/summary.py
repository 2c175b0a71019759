"""A database in a few figures: how much it holds, each resident's typical day, its silences and its alerts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select, text

from ..home.clock import DAY, HOUR, local
from ..home.config import Home
from ..home.roles import tells_of_people
from . import views
from .gaps import read_gaps
from .moments import from_text, to_text
from .progress import read_progress

TYPICAL_OF = 28 * DAY
_STEP = 15 * 60


class TypicalActivity(NamedTuple):
    activity: str
    seconds_a_day: float
    by_hour: list[float]  # the share of each local hour that it takes up


class AlertLine(NamedTuple):
    local_time: str
    severity: str
    message: str


def typical_days(connection: Connection, home: Home) -> dict[str, list[TypicalActivity]]:
    """Over the last four weeks; each resident's activities, longest first."""
    end = read_progress(connection).clock or 0
    start = max(end - TYPICAL_OF, 0)
    query = text(
        "SELECT resident, activity, started_at, ended_at FROM activities WHERE coalesce(ended_at, :end) > :start"
    )
    seconds: dict[str, dict[str, Counter[int]]] = {key: defaultdict(Counter) for key in home.residents}
    for resident, activity, began, ended in connection.execute(query, {"start": to_text(start), "end": to_text(end)}):
        moment, stop = max(from_text(began), start), from_text(ended) if ended else end
        while moment < stop and resident in seconds:
            following = min((moment // _STEP + 1) * _STEP, stop)
            seconds[resident][activity][local(moment, home.zone).hour] += round(following - moment)
            moment = following
    return {resident: _typical(activities) for resident, activities in seconds.items()}


def long_silences(connection: Connection, home: Home) -> Iterator[tuple[float, float]]:
    """The start and end of each time in which no sensor told of people for over a day, not counting gaps."""
    progress = read_progress(connection)
    people = {key: sensor for key, sensor in home.sensors.items() if tells_of_people(sensor)}
    names = [name for key, sensor in people.items() for name in (key, *sensor.formerly)]
    time, clock = views.events.c.time, progress.clock or 0
    reports = select(time).where(views.events.c.sensor.in_(names)).limit(1)
    start = progress.origin or clock
    while start + DAY < clock:  # a day at a stride, since there may be millions of events
        if latest := connection.scalar(reports.where(time > start, time <= start + DAY).order_by(time.desc())):
            start = latest
            continue
        end = min(connection.scalar(reports.where(time > start).order_by(time)) or clock, clock)
        unseen = sum(min(gap.end or end, end) - max(gap.start, start) for gap in read_gaps(connection, start, end))
        if end - start - unseen > DAY:
            yield start, end
        start = end


def count_alerts(connection: Connection) -> dict[str, int]:
    counts = connection.execute(text("SELECT kind, count(*) FROM alerts GROUP BY kind ORDER BY 2 DESC, 1"))
    return {kind: count for kind, count in counts}  # noqa: C416 - dict() would take a Result for a mapping


def latest_alerts(connection: Connection, most: int) -> list[AlertLine]:
    query = text("SELECT local_time, severity, message FROM alerts ORDER BY id DESC LIMIT :most")
    return [AlertLine(*row) for row in connection.execute(query, {"most": most})][::-1]


def _typical(activities: dict[str, Counter[int]]) -> list[TypicalActivity]:
    seen = sum(activities.values(), Counter[int]())
    days = max(seen.total() / DAY, 1)
    found = [
        TypicalActivity(name, own.total() / days, [own[hour] / (seen[hour] or HOUR) for hour in range(24)])
        for name, own in activities.items()
    ]
    return sorted(found, key=lambda typical: -typical.seconds_a_day)
