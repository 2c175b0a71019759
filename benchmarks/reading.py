"""Reading a log of 400 days, and a history CSV, beside bare loops that check nothing."""

from __future__ import annotations

import csv
import tempfile
import tracemalloc
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from kettleon.adapters.casas import read_logs
from kettleon.adapters.history import read_history
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.config import Home

from .figure import Figure, best_seconds
from .home_assistant import as_entities, write_history
from .replay import DAYS, repeat_log


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        simulation = simulate(Scenario(days=100))
        simulation.write(folder)
        name, source = ("aras-a", data / "homes" / "aras-a") if data else ("a simulated home", folder)
        log, history = folder / "long.txt", folder / "history.csv"
        lines = repeat_log(source / "events.txt", log, DAYS)
        seconds, bare = best_seconds(lambda: read_logs([log], UTC)), best_seconds(lambda: _bare_log(log))
        yield Figure(f"a log of {name} repeated, {lines:,} lines", seconds, "s")
        yield Figure("that log, over a bare split and parse", seconds / bare, "times as long", 1.5, 0.75)
        yield Figure("that log, peak memory", _peak_bytes(log) / lines, "bytes a line", 100, 60)

        write_history(history, as_entities(simulation).events)
        seconds, bare = best_seconds(lambda: read_history(history, Home())), best_seconds(lambda: _bare_csv(history))
        yield Figure("a simulated history CSV", len(simulation.events) / seconds, "states a second")
        yield Figure("that CSV, over a bare parse", seconds / bare, "times as long")


def _peak_bytes(log: Path) -> int:
    tracemalloc.start()
    try:
        read_logs([log], UTC)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _bare_log(log: Path) -> list[tuple[float, str, str]]:
    with log.open() as lines:
        return [
            (datetime.fromisoformat(f"{day}T{clock}+00:00").timestamp(), sensor, value)
            for day, clock, sensor, value in map(str.split, lines)
        ]


def _bare_csv(path: Path) -> list[tuple[float, str, str]]:
    with path.open() as lines:
        next(lines)
        rows = csv.reader(lines)
        return sorted((datetime.fromisoformat(time).timestamp(), entity, state) for entity, state, time in rows)
