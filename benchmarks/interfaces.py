"""Commands, the daemon's start, the Python API, the documented queries and the pages, on a small and a large home."""

from __future__ import annotations

import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Scenario
from kettleon.home.clock import TICK
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.progress import read_progress

from .commands import time_commands
from .figure import Figure, best_seconds
from .large_home import PERIOD_DAYS, Sample, sample_home
from .pages import time_pages
from .processes import KETTLEON, cost_of
from .python_api import time_api

MANUAL = Path(__file__).parents[1] / "docs" / "sql.md"
LAST_EVENTS = "SELECT * FROM events ORDER BY time DESC LIMIT 20"


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 3 GB of temporary space."""
    with sample_home(PERIOD_DAYS, Scenario(days=PERIOD_DAYS)) as small:
        yield from time_home(small, "small")
    with sample_home(PERIOD_DAYS) as month, sample_home() as years:
        yield from time_quick_commands(years.database)
        yield from time_growth(month.database, years.database)
        yield from time_home(years, "large")


def time_home(sample: Sample, size: str) -> Iterator[Figure]:
    for timer in (time_queries, time_pages, time_api, time_commands):
        yield from (figure._replace(what=f"{size}: {figure.what}") for figure in timer(sample))


def documented_queries() -> dict[str, str]:
    """By the line that introduces each."""
    return dict(re.findall(r"^(.+)\n\n```sql\n([^`]+)```", MANUAL.read_text(), re.MULTILINE))


def time_quick_commands(database: Path) -> Iterator[Figure]:
    bare = _seconds(sys.executable, "-c", "import sqlalchemy", runs=7)
    yield Figure("starting Python and importing SQLAlchemy", 1000 * bare, "ms")
    for command in (["--help"], ["status", "--db", database], ["sql", LAST_EVENTS, "--db", database]):
        yield Figure(f"`{command[0]}` over that", _seconds(*KETTLEON, *command, runs=7) / bare, "times as long", 3, 1.5)


def time_queries(sample: Sample) -> Iterator[Figure]:
    seconds = [best_seconds(partial(_ask, sample.database, query)) for query in documented_queries().values()]
    yield Figure("the slowest documented query", 1000 * max(seconds), "ms")


def time_growth(month: Path, years: Path) -> Iterator[Figure]:
    for title, query in documented_queries().items():
        short, long = (best_seconds(partial(_ask, database, query), runs=15) for database in (month, years))
        yield _growth(title.rstrip(":"), short, long)
    short, long = (best_seconds(partial(_start_engine, database), runs=5) for database in (month, years))
    yield _growth("the daemon's start, from opening the database to its first tick", short, long)


def _growth(what: str, short: float, long: float) -> Figure:
    return Figure(f"{what} ({1000 * long:.1f} ms at five years)", long / short, "times as long as at a month", 2, 1)


def _seconds(*command: object, runs: int) -> float:
    return min(cost_of(*command).seconds for _ in range(runs))


def _ask(database: Path, query: str) -> None:
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(query).fetchall()


def _start_engine(database: Path) -> None:
    with Store(database) as store:
        with store.reading() as connection:
            home, clock = read_home(connection), read_progress(connection).clock
        with Engine(store, home, live=True) as engine:
            engine.advance((clock or 0) + TICK)
