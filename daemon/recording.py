"""Gathers logs, labels and what is known of the home into one recording, to replay or to score."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..adapters.casas import read_logs
from ..adapters.dialect import Dialect
from ..adapters.guess_home import guess_home
from ..adapters.labels_file import read_labels
from ..adapters.text_file import Progress
from ..home.activities import Label
from ..home.config import Home, Room, Sensor
from ..home.errors import ConfigError, InputError
from ..home.events import Events
from ..home.limits import MAX_SENSORS
from ..home.spelling import listed
from ..store.residents import is_stand_in

_Part = TypeVar("_Part", Room, Sensor)


class KnownHome(NamedTuple):
    given: Home  # with no sensors, or no residents, where a guess may add to them
    earlier: Home = Home()  # as the database has it
    passed_over: frozenset[str] = frozenset()  # sensors, in lower case, that an earlier config left out

    @property
    def is_guess(self) -> bool:
        """Whether no config has described the stored home."""
        return _are_stand_ins(self.earlier)

    def completed(self, guess: Home, names_residents: bool = False) -> Home:
        given, earlier = self.given, self.earlier
        residents = given.residents or earlier.residents or guess.residents
        if names_residents and not given.residents:
            residents = earlier.residents | guess.residents if _are_stand_ins(guess) else guess.residents
        if given.sensors:
            return given.model_copy(update={"residents": residents})
        taken = {name.casefold() for key, sensor in earlier.sensors.items() for name in (key, *sensor.formerly)}
        new = {key: sensor for key, sensor in guess.sensors.items() if key.casefold() not in taken | self.passed_over}
        if len(earlier.sensors) + len(new) > MAX_SENSORS:
            raise InputError(f"with these, the home has over {MAX_SENSORS} sensors; choose among them in a config")
        new_rooms = {key: room for key, room in guess.rooms.items() if key in {sensor.room for sensor in new.values()}}
        rooms = _owned_by(residents, earlier.rooms)
        rooms |= {key: room for key, room in new_rooms.items() if key not in rooms} | given.rooms
        sensors = _owned_by(residents, earlier.sensors) | new
        return given.model_copy(update={"residents": residents, "rooms": rooms, "sensors": sensors})

    def additions(self, home: Home) -> list[str]:
        """Sentences for what a guess has added in `home`."""
        new = [f"{key} ({sensor.kind})" for key, sensor in home.sensors.items() if key not in self.earlier.sensors]
        sentences = [f"New sensors, from their names: {listed(new)}."] if new and not self.given.sensors else []
        return sentences + [f"Residents: {', '.join(home.residents)}."] * (not self.given.residents)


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
    on_progress: Progress | None = None,
) -> Recording:
    """What is not `known` of the home is guessed from the logs."""
    home = known.given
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
    events = log.events[:]  # lets go of the lines as they were written
    return Recording(home, events, {file: _of_residents(own, home) for file, own in files.items()}, notes)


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


def _are_stand_ins(home: Home) -> bool:
    return all(is_stand_in(key, resident.name) for key, resident in home.residents.items())


def _owned_by(residents: Collection[str], parts: dict[str, _Part]) -> dict[str, _Part]:
    return {
        key: part if part.owner in residents else part.model_copy(update={"owner": None}) for key, part in parts.items()
    }
