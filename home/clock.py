"""Time. The core counts in UTC seconds since 1970 and decides once a tick, on the whole minute."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo

MINUTE, HOUR, DAY = 60, 3600, 86400
TICK = MINUTE
EPOCH_DAY = date(1970, 1, 1)


def tick_floor(moment: float) -> int:
    return int(moment // TICK) * TICK


def tick_after(moment: float) -> int:
    """The first tick at which something that happened at `moment` is known."""
    return tick_floor(moment) + TICK


def local(moment: float, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(moment, zone)


def at_local(day: date, hour: int, zone: tzinfo) -> int:
    """When the home's clocks show `hour` o'clock on `day`."""
    return int(datetime.combine(day, time(hour), zone).timestamp())


def moments_showing(wall: datetime, zone: tzinfo) -> list[float]:
    """When the home's clocks showed that time: twice as they go back, and never as they go forward."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    return [] if second < first else sorted({first, second})


def is_repeated(moment: float, zone: tzinfo) -> bool:
    return len(moments_showing(local(moment, zone), zone)) > 1


def next_review(moment: float, zone: tzinfo) -> int:
    """The first local noon or midnight after `moment`: then the night, or the day, can be judged whole."""
    today = local(moment, zone).date()
    noon = at_local(today, 12, zone)
    return noon if moment < noon else at_local(today + timedelta(days=1), 0, zone)


def cut_at_reviews(start: int, end: int, zone: tzinfo) -> Iterator[tuple[int, int]]:
    """The time from `start` to `end`, as stretches that have no review inside."""
    while start < end:
        stop = min(end, next_review(start, zone))
        yield start, stop
        start = stop
