"""How long each page takes over HTTP, on five years of a simulated home with 100 sensors and 4 residents."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from ...home.activities import Label
from ...home.clock import DAY, HOUR
from ...store.database import Store
from ...store.labels import add_corrections
from ...store.moments import to_text
from ...store.progress import read_progress
from .figure import Figure, best_seconds
from .large_home import large_home
from .processes import KETTLEON

FLOOR_MS, GOAL_MS = 300, 100
RUNS = 5


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 1.2 GB of temporary space."""
    with large_home() as database, Store(database) as store:
        _correct_daily(store)
        yield from time_pages(store)


def time_pages(store: Store) -> Iterator[Figure]:
    origin, clock = _extent(store)
    span = {"resident": "dad", "start": clock - 12 * HOUR, "end": clock - 11 * HOUR}
    pages = {
        "Now": "",
        "Day": "day",
        "Day, a span selected": f"day?{urlencode(span)}",
        "Day, at the start of the record": f"day?date={to_text(origin + DAY)[:10]}",
        "Trends, 4 weeks": "trends",
        "Trends, a year": "trends?days=365",
        "Trends, a year of the whole home": "trends?days=365&household=1",
        "Routines": "routines",
        "Alerts": "alerts",
        "Sensors": "sensors",
        "report, 4 weeks of everyone": "report",
        "report, a year of one resident": "report?days=365&resident=dad",
    }
    with _served(store.path) as address:
        requests = {name: Request(address + page) for name, page in pages.items()}
        form = urlencode({**span, "activity": "cooking"}).encode()
        headers = {"Origin": address.rstrip("/")}
        requests["a correction, and the day after it"] = Request(f"{address}correct", form, headers)
        for name, request in requests.items():
            yield Figure(name, 1000 * best_seconds(partial(_fetch, request), RUNS), "ms", FLOOR_MS, GOAL_MS)


@contextmanager
def _served(database: Path) -> Iterator[str]:
    command = [*KETTLEON, "serve", "--db", database, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def _extent(store: Store) -> tuple[int, int]:
    with store.reading() as connection:
        progress = read_progress(connection)
    return int(progress.origin or 0), int(progress.clock or 0)


def _fetch(request: Request) -> None:
    with build_opener(ProxyHandler({})).open(request) as reply:
        reply.read()


def _correct_daily(store: Store) -> None:
    """As a family would that answered one question every day."""
    origin, clock = _extent(store)
    noons = range(origin + 12 * HOUR, clock, DAY)
    with store.writing() as connection:
        add_corrections(connection, [Label("mum", "eating", noon, noon + HOUR / 2) for noon in noons])
