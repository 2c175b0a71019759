"""Fits a recording in with what its database holds."""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import Connection

from ..adapters.dialect import Dialect
from ..adapters.labels_file import read_labels
from ..adapters.timestamps import parse_time
from ..daemon import admission
from ..daemon.recording import KnownHome, Recording
from ..daemon.replay import describe
from ..daemon.timezone_repair import rezone
from ..home.clock import DAY
from ..home.errors import InputError
from ..store.database import Store
from ..store.events import add_events
from ..store.label_files import add_label_files, labels_from, remove_labels
from ..store.lock import pipeline_lock
from ..store.privacy import labels_without_private, without_private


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
