"""The running service beside a stand-in Home Assistant, on a simulated home. It needs Linux."""

from __future__ import annotations

import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import DAY, HOUR, TICK
from kettleon.home.events import State
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.labels import add_labels
from kettleon.store.moments import to_text
from tests.support import daemon_process
from tests.support.fake_home_assistant import FakeHomeAssistant
from tests.support.live import LiveHome
from tests.support.waiting import wait_until

from .figure import Figure
from .home_assistant import as_entities

LABELLED_DAYS = 14
CHANGES = 500
IDLE_SECONDS = 180
MONTH, SETTLED_BY = 30, 5  # days


def run(data: Path | None) -> Iterator[Figure]:
    if sys.platform != "linux":
        return
    for residents in (2, 3):
        with tempfile.TemporaryDirectory() as folder:
            for figure in _live(Path(folder), residents):
                yield figure._replace(what=f"{residents} residents: {figure.what}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
        sizes = fresh_process.submit(_month).result()
    growth = sizes[-1] - sizes[SETTLED_BY - 1]
    yield Figure(f"growth of resident memory from day {SETTLED_BY} to day {MONTH}, simulated", growth, "MB", 10, 5)


def _live(folder: Path, residents: int) -> Iterator[Figure]:
    """The service starts on two labelled weeks that it has not seen, so it trains as it catches up."""
    start = (datetime.now(UTC) - timedelta(days=LABELLED_DAYS + 1)).date()
    simulation = as_entities(simulate(Scenario(days=LABELLED_DAYS, start=start, residents=residents)))
    home = simulation.home
    database = folder / "home.db"
    with Store(database, "create") as store, store.writing() as connection:
        add_events(connection, simulation.events)
        add_labels(connection, simulation.labels)
    sensor = next(key for key, sensor in home.sensors.items() if sensor.kind == "motion")
    with FakeHomeAssistant() as server:
        for entity in home.sensors:
            server.add(entity)
        config = daemon_process.write_config(folder, server, home.model_dump(mode="json", exclude_defaults=True))
        with daemon_process.running(config) as service, closing(sqlite3.connect(database)) as reader:
            _delay(server, reader, sensor, "on")  # it is listening
            training, peak = [], 0.0
            while (reader.execute("SELECT clock FROM status").fetchone()[0] or "") < to_text(time.time() - 2 * TICK):
                children = _children(service.pid)
                peak = max(peak, sum(_megabytes(pid) for pid in (service.pid, *children)))
                delays = [_delay(server, reader, sensor, state) for state in ("off", "on")]
                training += delays if len(children) > 1 else []  # one child only tracks resources
            quiet = [_delay(server, reader, sensor, state) for state in ("off", "on") * (CHANGES // 2)]
            yield Figure("sensor change to row, 99th percentile", float(np.quantile(quiet, 0.99)), "s", 1, 0.1)
            what = f"the same while training ({len(training)} changes)"
            yield Figure(what, float(np.quantile(training, 0.99)), "s", 1, 0.5)
            wait_until(lambda: reader.execute("SELECT tidied_on FROM service_row").fetchone()[0], 300)
            before = _cpu_seconds(service.pid)
            time.sleep(IDLE_SECONDS)
            yield Figure("processor when idle", 100 * (_cpu_seconds(service.pid) - before) / IDLE_SECONDS, "%", 1, 0.5)
            resident = sum(_megabytes(pid) for pid in (service.pid, *_children(service.pid)))
            yield Figure("resident memory with the page and a trained model", resident, "MB", 250, 150)
            yield Figure("peak resident memory with the training process", peak, "MB", 600, 400)


def _month() -> list[float]:
    """Resident megabytes after each day, with the jobs run once an hour. The stand-in forgets as it goes."""
    simulation = as_entities(simulate(Scenario(days=MONTH)))
    home = simulation.home
    start, sizes = datetime.fromtimestamp(simulation.start - 2 * TICK, UTC).isoformat(), []
    described = home.model_dump(exclude_defaults=True)
    with tempfile.TemporaryDirectory() as folder, LiveHome(Path(folder), start, **described) as live:
        for entity in home.sensors:
            live.server.add(entity)
        live.start()
        for step, since in enumerate(range(int(simulation.start), int(simulation.end), HOUR), 1):
            for event in simulation.events.between(since, since + HOUR).rows():
                live.time = event.time
                live.server.set(event.sensor, "on" if event.state == State.ON else "off")
            live.time = since + HOUR
            live.work()
            if step * HOUR % DAY == 0:
                live.server.rows.clear()
                sizes.append(_megabytes(os.getpid()))
        return sizes


def _delay(server: FakeHomeAssistant, reader: sqlite3.Connection, sensor: str, state: str) -> float:
    """From the change until another process can read it in `events`."""
    time.sleep(0.05)
    changed = server.set(sensor, state)
    query = ("SELECT 1 FROM events WHERE time = ?", (to_text(changed),))
    wait_until(lambda: reader.execute(*query).fetchall(), 120, every=0.002)
    return time.time() - changed


def _children(pid: int) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found += [int(path.name)] if int(_stat(path.name)[1]) == pid else []
    return found


def _megabytes(pid: int) -> float:
    with suppress(OSError):
        return int(_stat(pid)[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return 0


def _cpu_seconds(pid: int) -> float:
    return sum(map(int, _stat(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def _stat(pid: int | str) -> list[str]:
    """The fields of proc_pid_stat(5), from the third on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
