"""The simulated home of `kettleon demo`."""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import Connection

from ..home.clock import DAY
from ..home.errors import InputError
from ..store.cache import cache_path
from ..store.database import Store
from ..store.description import find_home
from ..store.events import first_event_time, last_event_time
from ..store.lock import pipeline_lock
from ..store.sensors import sensor_keys
from ..store.service import read_service
from .simulator import Absence, Change, Collapse, Fault, Scenario, Simulation, simulate

STORY = """\
All of this data is simulated. Mum, Dad and a cat share a home for five weeks, and Kettleon gets no labels.
Three things happen that it is not told about: on day 20 the living room's motion sensor dies; from day 26 Dad gets
up more often at night; and on the last day, with Dad out, Mum stays in the bathroom for two hours without moving.
Any alert about something else is a false one."""


def simulate_demo(seed: int) -> Simulation:
    return simulate(
        Scenario(
            days=35,
            seed=seed,
            pet=True,
            faults=[Fault("dead", "living_motion", day=19.5)],
            changes=[Change("night_bathroom", day=25, by=3, resident="dad")],
            absences=[Absence(day=34, days=1, resident="dad")],
            collapses=[Collapse(day=34, hour=14, resident="mum", room="bathroom", hours=2)],
        )
    )


def discard_earlier_demo(database: Path, simulation: Simulation) -> None:
    """Simulated events must never be mixed into, or replace, a real home's."""
    if not database.exists():
        return
    with pipeline_lock(database):
        with Store(database, "create") as store, store.reading() as connection:
            if not _holds_only_demo(connection, simulation):
                raise InputError(
                    f"{database} may hold data of a real home, and the demo will not touch it; name another with --db"
                )
        for suffix in ("", "-wal", "-shm"):
            Path(f"{database}{suffix}").unlink(missing_ok=True)
        cache_path(database).unlink(missing_ok=True)


def _holds_only_demo(connection: Connection, simulation: Simulation) -> bool:
    """The description alone does not tell, since it is only that of the last replay."""
    home, first, last = find_home(connection), first_event_time(connection), last_event_time(connection)
    if home is None:
        return first is None
    within = first is None or last is None or simulation.events.time[0] - DAY <= first <= last <= simulation.end + DAY
    own_sensors = set(sensor_keys(connection).values()) <= {*simulation.home.sensors, *simulation.events.names}
    return home.simulated and within and own_sensors and read_service(connection) is None
