"""How long each page takes over HTTP, on five years of a simulated home with 100 sensors and 4 residents."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from ...home.activities import Label
from ...home.clock import DAY, HOUR
from ...home.web_settings import WebSettings
from ...store.database import Store
from ...store.labels import add_corrections
from ...web.rendering import link
from ...web.server import serving
from ...web.visit import Visit
from .figure import Figure, best_seconds
from .large_home import large_home

FLOOR_MS, GOAL_MS = 300, 100
RUNS = 5


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 1.2 GB of temporary space."""
    with large_home() as database, Store(database) as store:
        _correct_daily(store)
        yield from time_pages(store)


def time_pages(store: Store) -> Iterator[Figure]:
    with store.reading() as connection:
        visit = Visit.of(connection, 0, {})
    span = {"resident": "dad", "start": visit.clock - 12 * HOUR, "end": visit.clock - 11 * HOUR}
    pages = {
        "Now": "",
        "Day": "day",
        "Day, a span selected": link("day", **span),
        "Day, at the start of the record": link("day", date=visit.first_day + timedelta(days=1)),
        "Trends, 4 weeks": "trends",
        "Trends, a year": link("trends", days=365),
        "Trends, a year of the whole home": link("trends", days=365, household=1),
        "Routines": "routines",
        "Alerts": "alerts",
        "Sensors": "sensors",
        "report, 4 weeks of everyone": "report",
        "report, a year of one resident": link("report", days=365, resident="dad"),
    }
    with serving(store, WebSettings(port=0)) as address:
        requests = {name: Request(address + page) for name, page in pages.items()}
        form = urlencode({**span, "activity": "cooking"}).encode()
        origin = {"Origin": address.rstrip("/")}
        requests["a correction, and the day after it"] = Request(f"{address}correct", form, origin)
        for name, request in requests.items():
            yield Figure(name, 1000 * best_seconds(partial(_fetch, request), RUNS), "ms", FLOOR_MS, GOAL_MS)


def _fetch(request: Request) -> None:
    with build_opener(ProxyHandler({})).open(request) as reply:
        reply.read()


def _correct_daily(store: Store) -> None:
    """As a family would that answered one question every day."""
    with store.writing() as connection:
        visit = Visit.of(connection, 0, {})
        noons = range(int(visit.origin) + 12 * HOUR, int(visit.clock), DAY)
        add_corrections(connection, [Label("mum", "eating", noon, noon + HOUR / 2) for noon in noons])
