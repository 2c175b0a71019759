"""Gathers logs, labels and the home's description into one recording, and fits it in with what its database holds."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from ..adapters.casas import read_logs
from ..adapters.dialect import Dialect
from ..adapters.guess_home import guess_home
from ..adapters.labels_file import read_labels
from ..adapters.timestamps import parse_time
from ..daemon import admission
from ..daemon.replay import describe
from ..daemon.timezone_repair import rezone
from ..home.activities import Label
from ..home.clock import DAY
from ..home.config import Home
from ..home.errors import ConfigError, InputError
from ..home.events import Events
from ..home.spelling import listed
from ..store.database import Store
from ..store.events import add_events
from ..store.label_files import add_label_files, labels_from, remove_labels
from ..store.lock import pipeline_lock
from ..store.privacy import labels_without_private, without_private
from .known_home import KnownHome
from .replay import progress_bar


class Recording(NamedTuple):
    home: Home
    events: Events
    label_files: dict[str, list[Label]]  # by the full path of the labels file, or those of the logs for their marks
    notes: list[str]  # what was repaired, rejected or assumed

    @property
    def labels(self) -> list[Label]:
        return [label for labels in self.label_files.values() for label in labels]


def read_recording(
    logs: Sequence[Path],
    labels: Path | None,
    known: KnownHome,
    dialect: Dialect,
    strict: bool = False,
    ignore_marks: bool = False,
) -> Recording:
    """What is not `known` of the home is guessed from the logs."""
    home = known.given
    with progress_bar("Reading") as on_progress:
        log = read_logs(logs, home.zone, strict, on_progress, dialect)
    notes = log.report.lines()
    given = read_labels(labels, home, dialect, notes.append) if labels else []
    if home.sensors:
        notes += _unused_sensors(home, log.events)
    if not home.sensors or not home.residents:
        named = [label for label in (*log.labels, *given) if label.resident]
        guess, assumptions = guess_home(log.events, named, log.rooms)
        home = known.completed(guess, names_residents=bool(named))
        if known.given.sensors or known.earlier.sensors:
            assumptions = known.additions(home)
        notes += ["Assumed, as no config says:"] * bool(assumptions) + [f"  {line}" for line in assumptions]
    files = {} if ignore_marks else {", ".join(sorted(str(path.resolve()) for path in logs)): log.labels}
    files |= {str(labels.resolve()): given} if labels else {}
    return Recording(home, log.events, {file: _of_residents(own, home) for file, own in files.items()}, notes)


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


def admit(
    database: Path, known: KnownHome, recording: Recording, same_home: bool, withdrawn: Path | None, dialect: Dialect
) -> list[str]:
    """All or nothing. Returns sentences that say what it changed."""
    home, events = recording.home, recording.events
    with Store(database, "create") as store, pipeline_lock(database), store.writing() as connection:
        if not same_home:
            admission.check_description(connection, home, log=events)
            admission.check_nearness(connection, events)
        admission.check_residents(connection, home)
        notes = admission.household_news(connection, home)
        if moved := rezone(connection, home, events, recording.labels, trusted=same_home):
            notes.append(moved)
        elif not same_home:
            admission.check_events(connection, known.given, events)
        describe(connection, home, events)
        kept = without_private(connection, events)
        if moved:
            add_events(connection, kept)
        if private := len(events) - len(kept):
            notes.append(f"Left out, as their time was erased or paused in this database: {private:,} events")
        if withdrawn:
            notes.append(_withdraw(connection, withdrawn, recording, dialect))
        files = {file: labels_without_private(connection, labels) for file, labels in recording.label_files.items()}
        replaced = add_label_files(connection, files, float(events.time[0]), float(events.time[-1]))
    return notes + [
        f"Labels from {file or 'an earlier replay'} that these replace, now withdrawn: {count:,}"
        for file, count in replaced.items()
    ]


def _withdraw(connection: Connection, file: Path, recording: Recording, dialect: Dialect) -> str:
    """By its path or, for labels whose file was not noted or has moved, by what it holds."""
    labels = labels_from(connection, str(file.resolve()))
    if not labels and file.exists():
        labels = labels_without_private(connection, read_labels(file, recording.home, dialect))
    if not (count := remove_labels(connection, labels)):
        raise InputError(f"the database holds no labels from {file}")
    return f"Labels from {file}, now withdrawn: {count:,}"
