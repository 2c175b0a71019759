"""Gathers logs, labels and the home's description into one recording, and checks that they belong together."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..adapters.casas import read_logs
from ..adapters.config_file import load_config
from ..adapters.dialect import Dialect
from ..adapters.guess_home import guess_home
from ..adapters.labels_file import read_labels
from ..adapters.timestamps import parse_time
from ..home.activities import Label
from ..home.clock import DAY
from ..home.config import Home
from ..home.errors import ConfigError, InputError
from ..home.events import Events
from ..home.spelling import listed
from ..store.database import Store
from ..store.description import find_home
from .replaying import progress_bar


class Recording(NamedTuple):
    home: Home
    events: Events
    labels: list[Label]
    notes: list[str]  # what was repaired, rejected or assumed


def read_recording(
    logs: Sequence[Path],
    labels: Path | None,
    home: Home,
    dialect: Dialect,
    strict: bool = False,
    ignore_marks: bool = False,
) -> Recording:
    """What `home` leaves unsaid is guessed from the logs."""
    with progress_bar("Reading") as on_progress:
        log = read_logs(logs, home.zone, strict, on_progress, dialect)
    given = read_labels(labels, home, dialect) if labels else []
    notes = log.report.lines() + (_unused_sensors(home, log.events) if home.sensors else [])
    if not home.sensors or not home.residents:
        guess, assumptions = guess_home(log.events, [*log.labels, *given], log.rooms)
        assumed = [f"Residents: {', '.join(guess.residents)}."] if home.sensors else assumptions
        notes += ["Assumed, as no config says:", *(f"  {line}" for line in assumed)]
        guessed = {"sensors": home.sensors or guess.sensors, "residents": home.residents or guess.residents}
        home = home.model_copy(update={**guessed, "rooms": home.rooms if home.sensors else guess.rooms | home.rooms})
    return Recording(home, log.events, _of_residents(given if ignore_marks else [*log.labels, *given], home), notes)


def known_home(config: Path | None, database: Path) -> Home:
    """From the config, or else from an earlier replay into this database."""
    if config:
        return load_config(config).home
    if not database.is_file():
        return Home()
    with Store(database, "create") as store, store.reading() as connection:
        return find_home(connection) or Home()


def clock_end(until: str, recording: Recording) -> float:
    home, events = recording.home, recording.events
    try:
        end = parse_time(until, home.zone)
    except InputError as error:
        raise InputError(f"--until: {error}") from error
    if end <= events.time[0]:
        raise InputError(f"--until {until} is before the first event")
    if end > events.time[-1] + 366 * DAY:
        raise InputError(f"--until {until} is more than a year after the last event")
    return end


def _unused_sensors(home: Home, events: Events) -> list[str]:
    described = {name.casefold() for key, sensor in home.sensors.items() for name in (key, *sensor.formerly)}
    unused = sorted(name for name in events.names if name.casefold() not in described)
    shown = listed(unused)
    if len(unused) == len(events.names):
        raise ConfigError(f"the home's description names none of the log's sensors ({shown}); is it the right home?")
    return [f"Stored but not used, as the home's description does not name them: {shown}"] if unused else []


def _of_residents(marks: list[Label], home: Home) -> list[Label]:
    """Spells the residents in a log's marks as the config does."""
    try:
        keys = {name: home.find_resident(name) for name in {mark.resident for mark in marks} if name}
    except InputError as error:
        raise InputError(f"in the log's labels, {error} (--ignore-labels leaves them out)") from error
    return [mark._replace(resident=mark.resident and keys[mark.resident]) for mark in marks]
