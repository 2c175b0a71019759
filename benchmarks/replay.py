"""`kettleon replay` of 400 days with no labels, beside a bare parse and SQLite insert of the same file."""

from __future__ import annotations

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, timedelta
from pathlib import Path

from kettleon.evaluation.simulator import Scenario, simulate

from .figure import Figure, best_seconds
from .processes import KETTLEON, Cost, cost_of

DAYS = 400


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if data:
            name, source = "aras-a repeated", data / "homes" / "aras-a"
        else:
            name, source = "a simulated home repeated", folder
            simulate(Scenario(days=20)).write(folder)
        short, long = folder / "short.txt", folder / "long.txt"
        repeat_log(source / "events.txt", short, DAYS // 10)
        events = repeat_log(source / "events.txt", long, DAYS)
        bare = best_seconds(lambda: parse_and_insert(long, folder / "bare.db"))
        tenth, whole = (_replay(log, source / "home.yaml") for log in (short, long))
        size = long.with_suffix(".db").stat().st_size
    yield Figure(f"{DAYS} days of {name}, {events:,} events", whole.seconds, "s")
    yield Figure("bare parse and insert", bare, "s")
    yield Figure("replay", events / whole.seconds, "events a second", 20_000, 100_000)
    yield Figure("replay over bare parse and insert", whole.seconds / bare, "times as long", 20, 5)
    yield Figure("ten times the input", whole.seconds / tenth.seconds, "times as long", 12, 10)
    yield Figure("peak memory", whole.megabytes, "MB", 400, 200)
    yield Figure("database, everything included", size / events, "bytes an event", 100, 50)


def repeat_log(source: Path, target: Path, days: int) -> int:
    """Writes the source's days over and over under new dates. Returns the number of lines."""
    by_day: dict[str, list[str]] = {}
    for line in source.read_text().splitlines(keepends=True):
        by_day.setdefault(line[:10], []).append(line[10:])
    first, originals, count = date.fromisoformat(min(by_day)), list(by_day.values()), 0
    with target.open("w") as file:
        for number in range(days):
            day, lines = (first + timedelta(number)).isoformat(), originals[number % len(originals)]
            file.writelines(day + line for line in lines)
            count += len(lines)
    return count


def _replay(log: Path, config: Path) -> Cost:
    return cost_of(*KETTLEON, "replay", log, "--config", config, "--db", log.with_suffix(".db"))


def parse_and_insert(log: Path, database: Path) -> None:
    """The least that any tool must do: no index, no checks, no recognition."""
    database.unlink(missing_ok=True)
    with log.open() as lines, closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE events (time REAL, sensor TEXT, value TEXT)")
        rows = (
            (datetime.fromisoformat(f"{day}T{clock}+00:00").timestamp(), sensor, value)
            for day, clock, sensor, value in map(str.split, lines)
        )
        connection.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
