"""Reads a history file, stores it, and works through it unless the service is there to do so."""

from __future__ import annotations

import time
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from ..adapters.dialect import Dialect
from ..adapters.guess_home import guess_home
from ..adapters.history import ImportedHistory, read_history
from ..adapters.home_assistant.duplicates import find_duplicates
from ..daemon import admission
from ..daemon.history_import import add_history
from ..daemon.recording import KnownHome
from ..daemon.replay import replay
from ..home.clock import DAY, local, tick_after
from ..home.config import Home
from ..home.errors import InputError
from ..home.events import Events
from ..home.roles import thermometers
from ..home.temperature import HOTTEST_ROOM
from ..store.database import Store
from ..store.devices import read_units
from ..store.lock import PipelineBusyError
from ..store.outages import add_outages
from .known_home import known_home
from .replay import progress_bar, summary
from .terminal import printable


def import_and_summarise(
    file: Path, database: Path, config: Path | None, dialect: Dialect, zone: str, same_home: bool
) -> None:
    known = known_home(config, database)
    known = known._replace(given=known.given.model_copy(update={"timezone": zone}))
    home = known.given if known.is_guess else known.completed(Home())
    with progress_bar("Reading") as on_progress:
        history = read_history(file, home, on_progress, dialect)
    if history.end > time.time() + DAY:  # the pipeline's clock never goes back
        raise InputError(f"{file} runs on to {local(history.end, home.zone):%Y-%m-%d}; is this machine's clock right?")
    if not home.sensors:
        home, history = _with_guessed_sensors(known, history, file)
    print("\n".join(map(printable, history.notes)))

    with Store(database, "create") as store:
        with store.writing() as connection:
            if not same_home:
                admission.check_description(connection, home)
                admission.check_events(connection, known.given, history.events)
            admission.check_residents(connection, home)
            _check_units(connection, home, history.events, file)
            news = admission.household_news(connection, home)
            added = add_history(connection, history)
            gaps = len(history.gaps) + add_outages(connection, home, history.events, tick_after(history.end))
        print(f"{len(history.events):,} events, {added:,} of them new to {database}; {gaps:,} gaps")
        try:
            with progress_bar("Replaying") as on_progress:
                replay(store, home, Events.of([]), until=tick_after(history.end), on_progress=on_progress)
        except PipelineBusyError:
            print("Kettleon is running on this database, and will work through them.")
        else:
            print("\n".join([*map(printable, news), *summary(store, home)]))


def _check_units(connection: Connection, home: Home, events: Events, file: Path) -> None:
    """History gives no units, and a comfortable room in Fahrenheit must not be taken for a deadly one in Celsius."""
    known = read_units(connection)
    for key in thermometers(home):
        if not (home.sensors[key].unit or key in known) and key.lower() in events.names:
            readings = events.reading[events.sensor == events.names.index(key.lower())]
            if np.count_nonzero(readings > HOTTEST_ROOM) > len(readings) / 2:
                raise InputError(f"{key} in {file} cannot be in degrees Celsius; give it `unit: F` in the config")


def _with_guessed_sensors(known: KnownHome, history: ImportedHistory, file: Path) -> tuple[Home, ImportedHistory]:
    """The other entities are none of Kettleon's business, and are not stored."""
    guess, _ = guess_home(history.events, [])
    if not guess.sensors:
        raise InputError(f"no entity in {file} is named like a motion, door or bed sensor; name them in a config")
    duplicates, events = find_duplicates(guess.sensors), history.events
    sensors = {key: sensor for key, sensor in guess.sensors.items() if key not in duplicates}
    names = tuple(name for name in events.names if name in sensors)
    number = np.array([names.index(name) if name in names else -1 for name in events.names], np.int32)[events.sensor]
    events = Events(names, events.time, number, events.state, events.reading)[number >= 0]
    home = known.completed(guess.model_copy(update={"sensors": sensors}))
    notes = [
        f"Assumed from their names: {', '.join(f'{key} ({sensor.kind})' for key, sensor in sensors.items())}.",
        f"Residents: {', '.join(home.residents)}. `kettleon init` writes a config that tells far more.",
    ]
    return home, history._replace(events=events, notes=history.notes + notes)
