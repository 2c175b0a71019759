"""A simulated home of 100 sensors and 4 residents with years of history, for timing what reads the database.

Only the last four weeks run through the pipeline. Their rows are then repeated back in time, in SQL, so the database
has the size of the real thing and its newest checkpoint still fits.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import Connection, Table, text

from kettleon.daemon.replay import replay
from kettleon.daemon.routines import refresh
from kettleon.evaluation.simulator import Change, Fault, Scenario, Simulation, Visit, simulate
from kettleon.home.clock import DAY
from kettleon.home.events import Gap
from kettleon.home.gap_reasons import UNREACHABLE
from kettleon.store.alerts import alert_rows
from kettleon.store.database import Store
from kettleon.store.estimates import causes, concurrent_spans, episode_rows, estimates, question_rows
from kettleon.store.events import event_rows
from kettleon.store.gaps import gap_rows
from kettleon.store.measures import measure_rows
from kettleon.store.moments import Moment, to_text
from kettleon.store.progress import write_progress
from kettleon.store.residents import live_spans
from kettleon.store.sensors import fault_rows

from .home_assistant import as_entities

PERIOD_DAYS = 28
FIVE_YEARS = 5 * 365 + 1

SCENARIO = Scenario(
    days=PERIOD_DAYS,
    residents=4,
    sensors=100,
    visits=[Visit(day=1, every_days=7)],
    changes=[Change("night_bathroom", day=21, by=3, resident="dad")],
    faults=[Fault("stuck", "kitchen_motion", day=12, days=3)],
)

_REPEATED = (event_rows, causes, estimates, live_spans, concurrent_spans, episode_rows, question_rows, measure_rows,
             alert_rows, gap_rows, fault_rows)  # fmt: skip


class SampleHome(NamedTuple):
    folder: Path  # with the simulation's own files, which hold its days only once
    database: Path
    simulation: Simulation


@contextmanager
def sample_home(days: int = FIVE_YEARS, scenario: Scenario = SCENARIO) -> Iterator[SampleHome]:
    """In a temporary folder."""
    with TemporaryDirectory() as folder:
        database = Path(folder, "home.db")
        simulation = build(database, days, scenario)
        simulation.write(Path(folder))
        yield SampleHome(Path(folder), database, simulation)


def build(path: Path, days: int, scenario: Scenario) -> Simulation:
    """Writes at least `days` days, in whole repeats of the scenario, to a new database at `path`."""
    simulation = as_entities(simulate(scenario))
    gap = Gap(scenario.time(scenario.days // 2, 14), scenario.time(scenario.days // 2, 15), UNREACHABLE)
    with Store(path, "create") as store:
        replay(store, simulation.home, simulation.events, gaps=[gap], until=simulation.end)
        refresh(store, simulation.end)
        repeats = math.ceil(days / scenario.days) - 1
        for shift in range(repeats * scenario.days, 0, -scenario.days):
            with store.writing() as connection:
                for table in _REPEATED:
                    _repeat(connection, table, shift, simulation.start, simulation.end)
        with store.writing() as connection:
            write_progress(connection, origin=simulation.start - repeats * scenario.days * DAY)
    return simulation


def _repeat(connection: Connection, table: Table, days_back: int, start: float, end: float) -> None:
    """Copies the rows from `start` on. In the copy, whatever still lasts ends at `end`."""
    columns = [column for column in table.c if column.name != "id"]
    timed = [column.name for column in columns if isinstance(column.type, Moment) or column.name == "day"]

    def value(name: str) -> str:
        moment = f"coalesce({name}, :end)"
        return f"date(substr({moment}, 1, 10), :back) || substr({moment}, 11)" if name in timed else name

    names = [column.name for column in columns]
    statement = (
        f"INSERT OR IGNORE INTO {table.name} ({', '.join(names)})"
        f" SELECT {', '.join(map(value, names))} FROM {table.name} WHERE {timed[0]} >= substr(:start, 1, 10)"
        + (" AND sensor IN (SELECT id FROM sensor_rows)" if table is causes else "")  # by its key, not by a scan
    )
    connection.execute(text(statement), {"start": to_text(start), "end": to_text(end), "back": f"-{days_back} days"})
