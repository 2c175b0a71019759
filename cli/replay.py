"""Runs a replay with a progress bar, and prints its summary, for `replay`, `import` and `demo`."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..daemon.memory import keep_freed_memory
from ..daemon.replay import replay
from ..home.activities import Label
from ..home.clock import DAY, MINUTE
from ..home.config import Home
from ..home.errors import KettleonError
from ..home.events import Events
from ..store.database import Store
from ..store.progress import read_progress
from ..store.summary import TypicalActivity, count_alerts, latest_alerts, long_silences, typical_days
from .terminal import printable, when

SHADES = " ·░▒▓█"
ACTIVITIES_SHOWN = 10
ALERTS_SHOWN = 8
SILENCES_SHOWN = 5
HOURS_RULER = "0h          6h          12h         18h"


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        number = bar.add_task(task, total=1)
        yield lambda share: bar.update(number, completed=share)


def replay_and_summarise(
    database: Path, home: Home, events: Events, labels: Sequence[Label] = (), until: float | None = None
) -> None:
    keep_freed_memory()
    with Store(database, "create") as store:
        with store.reading() as connection:
            clock_before = read_progress(connection).clock
        with progress_bar("Replaying") as on_progress:
            added = replay(store, home, events, labels, until=until, on_progress=on_progress)
        print(f"{len(events):,} events, {added:,} of them new to {database}; {len(labels):,} labels")
        if clock_before is not None:
            print("Where this database had run before, `live_activities` and `alerts` keep what was said then.")
        print("\n".join(summary(store, home)))
        with store.reading() as connection:
            failures = read_progress(connection).failures
    if failures:
        raise KettleonError(f"these results are incomplete, because of a bug in: {', '.join(failures)}")


def summary(store: Store, home: Home) -> Iterator[str]:
    with store.reading() as connection:
        progress = read_progress(connection)
        days = typical_days(connection, home)
        counts, latest = count_alerts(connection), latest_alerts(connection, ALERTS_SHOWN)
        silences = list(long_silences(connection, home))
    if progress.origin is None or progress.clock is None:
        return
    first, last = (when(moment, home.zone) for moment in (progress.origin, progress.clock))
    yield f"{(progress.clock - progress.origin) / DAY:,.1f} days, from {first} to {last} ({home.timezone})"
    for start, end in silences[-SILENCES_SHOWN:]:
        since, until = (when(moment, home.zone) for moment in (start, end))
        yield f"Silent for {(end - start) / DAY:,.1f} days, from {since} to {until}"
    if len(silences) > SILENCES_SHOWN:
        yield f"  and {len(silences) - SILENCES_SHOWN} times before, for over a day each"
    if silences:
        yield "  No sensor told of anyone then: nobody was at home, nobody moved, or nothing was recorded."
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
