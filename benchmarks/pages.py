"""How long each page takes over HTTP, on five years of a simulated home with 100 sensors and 4 residents."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR
from kettleon.store.database import Store
from kettleon.store.labels import add_corrections
from kettleon.store.moments import to_text
from kettleon.store.progress import read_progress

from .figure import Figure, best_seconds
from .large_home import SampleHome, sample_home
from .processes import served

FLOOR_MS, GOAL_MS = 300, 100
RUNS = 5


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data, but about 1.2 GB of temporary space."""
    with sample_home() as sample:
        yield from time_pages(sample)


def time_pages(sample: SampleHome) -> Iterator[Figure]:
    """Adds a correction for each day to the sample, as a family would that answered one question a day."""
    with Store(sample.database) as store, store.writing() as connection:
        progress = read_progress(connection)
        origin, clock = int(progress.origin or 0), int(progress.clock or 0)
        noons = range(origin + 12 * HOUR, clock, DAY)
        add_corrections(connection, [Label("mum", "eating", noon, noon + HOUR / 2) for noon in noons])
    span = {"resident": "dad", "start": clock - 12 * HOUR, "end": clock - 11 * HOUR}
    pages = {
        "Now": "",
        "Day, the last whole one": f"day?date={to_text(clock - DAY)[:10]}",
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
    with served(sample.database) as address:
        jobs = {name: partial(_fetch, address, page) for name, page in pages.items()}
        # The same correction twice would be taken for a double tap.
        forms = cycle(urlencode({**span, "activity": activity}).encode() for activity in ("cooking", "eating"))
        jobs["a correction, and the day after it"] = partial(_fetch, address, "correct", forms)
        for name, job in jobs.items():
            yield Figure(name, 1000 * best_seconds(job, RUNS), "ms", FLOOR_MS, GOAL_MS)


def _fetch(address: str, page: str, forms: Iterator[bytes] | None = None) -> None:
    request = Request(address + page, next(forms) if forms else None, {"Origin": address.rstrip("/")})
    with build_opener(ProxyHandler({})).open(request) as reply:
        reply.read()
