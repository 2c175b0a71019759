"""What `replay` and `demo` print when they finish."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..home.clock import DAY, MINUTE, local
from ..home.config import Home
from ..store.database import Store
from ..store.progress import read_progress
from ..store.summary import TypicalActivity, count_alerts, latest_alerts, typical_days
from .terminal import printable

SHADES = " ·░▒▓█"
ACTIVITIES_SHOWN = 10
ALERTS_SHOWN = 8
HOURS_RULER = "0h          6h          12h         18h"


def summary(store: Store, home: Home) -> Iterator[str]:
    with store.reading() as connection:
        progress = read_progress(connection)
        days = typical_days(connection, home)
        counts, latest = count_alerts(connection), latest_alerts(connection, ALERTS_SHOWN)
    if progress.origin is None or progress.clock is None:
        return
    first, last = (f"{local(moment, home.zone):%Y-%m-%d %H:%M}" for moment in (progress.origin, progress.clock))
    yield f"{(progress.clock - progress.origin) / DAY:,.1f} days, from {first} to {last} ({home.timezone})"
    for resident, activities in days.items():
        yield ""
        yield from _typical_day(home.resident_name(resident), activities[:ACTIVITIES_SHOWN])
    yield ""
    total = sum(counts.values())
    yield "Alerts: " + (", ".join(f"{count} {kind}" for kind, count in counts.items()) or "none")
    if total > len(latest):
        yield f"  ({total - len(latest)} earlier ones are in the `alerts` view)"
    for alert in latest:
        yield f"  {alert.local_time[:16]}  {alert.severity:6}  {printable(alert.message)}"


def _typical_day(name: str, activities: list[TypicalActivity]) -> Iterator[str]:
    title = f"{printable(name)}'s typical day"
    width = max([len(title) - 13, *(len(typical.activity) for typical in activities)])
    yield f"{title:{width + 15}}  {HOURS_RULER}"
    for activity, seconds, by_hour in activities:
        hours, minutes = divmod(round(seconds / MINUTE), 60)
        length = f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
        shades = "".join(2 * SHADES[math.ceil(max(share - 0.02, 0) * (len(SHADES) - 1))] for share in by_hour)
        yield f"  {printable(activity):{width}}  {length:>11} |{shades}|"
