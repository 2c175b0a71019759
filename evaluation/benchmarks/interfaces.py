"""Commands, the daemon's start and each documented query, on a month and on five years of a large simulated home."""

from __future__ import annotations

import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from ...daemon.engine import Engine
from ...home.clock import TICK
from ...store.database import Store
from ...store.description import read_home
from ...store.progress import read_progress
from .figure import Figure, best_seconds
from .large_home import PERIOD_DAYS, large_home
from .processes import KETTLEON, cost_of

MANUAL = Path(__file__).parents[2] / "docs" / "sql.md"
LAST_EVENTS = "SELECT * FROM events ORDER BY time DESC LIMIT 20"


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 3 GB of temporary space."""
    with large_home(PERIOD_DAYS) as month, large_home() as years:
        yield from time_quick_commands(years)
        yield from time_queries(month, years)
        yield from time_engine(month, years)
        yield from time_other_commands(month, years)


def documented_queries() -> dict[str, str]:
    """By the line that introduces each. An installed package has no manual, and so none."""
    return dict(re.findall(r"^(.+)\n\n```sql\n([^`]+)```", MANUAL.read_text(), re.MULTILINE)) if MANUAL.exists() else {}


def time_quick_commands(database: Path) -> Iterator[Figure]:
    bare = _seconds(sys.executable, "-c", "import sqlalchemy", runs=7)
    yield Figure("starting Python and importing SQLAlchemy", 1000 * bare, "ms")
    for command in (["--help"], ["status", "--db", database], ["sql", LAST_EVENTS, "--db", database]):
        yield Figure(f"`{command[0]}` over that", _seconds(*KETTLEON, *command, runs=7) / bare, "times as long", 3, 1.5)


def time_queries(month: Path, years: Path) -> Iterator[Figure]:
    for title, query in documented_queries().items():
        short, long = (best_seconds(partial(_ask, database, query), runs=15) for database in (month, years))
        yield _growth(title.rstrip(":"), short, long)


def time_engine(month: Path, years: Path) -> Iterator[Figure]:
    short, long = (best_seconds(partial(_start_engine, database), runs=5) for database in (month, years))
    yield _growth("the daemon's start, from opening the database to its first tick", short, long)


def time_other_commands(month: Path, years: Path) -> Iterator[Figure]:
    commands = {
        "alerts": ["alerts"],
        "label": ["label"],
        "routines": ["routines"],
        "report": ["report", "--out", month.with_name("report.html")],
        "export of all measures": ["export", "daily_measures"],
        "backup": ["backup", month.with_name("copy.db"), "--force"],
    }
    for name, command in commands.items():
        for size, database in (("a month", month), ("five years", years)):
            yield Figure(f"`{name}`, {size}", _seconds(*KETTLEON, *command, "--db", database, runs=1), "s")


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
