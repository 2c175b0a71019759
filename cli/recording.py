"""Gathers logs, labels and the home's description into one recording, and checks that they belong together."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..adapters.casas import read_logs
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
from .known_home import KnownHome
from .replaying import progress_bar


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
