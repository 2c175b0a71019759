"""A database in a few figures: how much it holds, each resident's typical day, and its alerts."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, text

from ..home.clock import DAY, HOUR, local
from ..home.config import Home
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
