"""The simulated home of `kettleon demo`."""

from __future__ import annotations

from pathlib import Path

from ..home.errors import InputError
from ..store.database import Store
from ..store.description import find_home
from ..store.lock import pipeline_lock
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


def discard_earlier_demo(database: Path) -> None:
    """Simulated events must never be mixed into, or replace, a real home's."""
    if not database.exists():
        return
    with pipeline_lock(database):
        with Store(database, "create") as store, store.reading() as connection:
            home = find_home(connection)
        if home and not home.simulated:
            raise InputError(f"{database} holds a real home, and the demo will not touch it; name another with --db")
        database.unlink()
