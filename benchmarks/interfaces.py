"""Commands, the daemon's start, the Python API, the documented queries and the pages, on a small and a large home."""

from __future__ import annotations

import re
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Scenario
from kettleon.home.clock import TICK
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.progress import read_progress

from .commands import time_commands
from .figure import Figure, best_seconds
from .large_home import PERIOD_DAYS, SampleHome, sample_home
from .pages import time_pages
from .processes import KETTLEON, cost_of

MANUAL = Path(__file__).parents[1] / "docs" / "sql.md"
LAST_EVENTS = "SELECT * FROM events ORDER BY time DESC LIMIT 20"
MODEL = "naive-bayes"  # a quick one, so that the figures are the API's more than the model's
Result = TypeVar("Result")


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 3 GB of temporary space."""
    with sample_home(PERIOD_DAYS, Scenario(days=PERIOD_DAYS)) as small:
        yield from time_home(small, "small")
    with sample_home(PERIOD_DAYS) as month, sample_home() as years:
        yield from time_quick_commands(years.database)
        yield from time_growth(month.database, years.database)
        yield from time_home(years, "large")


def time_home(sample: SampleHome, size: str) -> Iterator[Figure]:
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


def time_queries(sample: SampleHome) -> Iterator[Figure]:
    seconds = [best_seconds(partial(_ask, sample.database, query)) for query in documented_queries().values()]
    yield Figure("the slowest documented query", 1000 * max(seconds), "ms")


def time_api(sample: SampleHome) -> Iterator[Figure]:
    """On one sample home's files, in the order in which docs/research.md uses it."""
    from kettleon.evaluation import api  # with every model, which a mere list of the benchmarks should not wait for

    figures: list[Figure] = []

    def timed(function: Callable[..., Result], *arguments: Any) -> Result:
        started = time.perf_counter()
        result = function(*arguments)
        figures.append(Figure(f"`{function.__name__}` in Python", 1000 * (time.perf_counter() - started), "ms"))
        return result

    home = timed(api.load_config, sample.folder / "home.yaml").home
    events = timed(api.read_logs, [sample.folder / "events.txt"], home.zone).events
    labels = timed(api.read_labels, sample.folder / "labels.csv", home)
    frames = timed(api.frames_of, home, events)
    dataset = timed(api.by_tick, home, [api.Frame.join(frames)], labels)
    model = timed(api.create(MODEL).fit, dataset.sequences, len(dataset.activities))
    for predict in (model.filter, model.decode):
        timed(predict, dataset.sequences[0].rows)
    by_segment = timed(api.by_segment, timed(api.cut, events, labels), home.zone)
    timed(api.segments, by_segment, api.Trial([MODEL]))
    timed(api.forward, home, events, labels, api.Trial([MODEL]))
    yield from figures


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
