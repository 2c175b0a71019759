"""From a file's states to events and gaps."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...home.clock import DAY
from ...home.config import Home
from ...home.errors import InputError
from ...home.events import Event, Events, Gap, State
from ...home.limits import EARLIEST, LATEST, MAX_EVENTS_A_DAY, MAX_LOGGED_SENSORS, MAX_SPAN, MAX_SPAN_YEARS
from ...home.spelling import listed
from ..dialect import PLAIN, Dialect
from ..home_assistant.stalls import find_stalls, outside, self_reporting
from ..home_assistant.states import NO_VALUE, PULSE_DOMAINS, VACUUM_DOMAIN, Translator, value_of
from ..outliers import flood, stray
from ..text_file import Progress
from .csv_export import read_csv_export, with_restarts_marked
from .recorder import is_database, read_recorder
from .states_table import StatesTable, Wanted

_LIKELY_DOMAINS = ("binary_sensor.", "person.", VACUUM_DOMAIN)


class ImportedHistory(NamedTuple):
    events: Events
    gaps: list[Gap]  # in which Home Assistant was not running, or not recording
    start: float
    end: float
    complete: bool  # it has every sensor of the home
    notes: list[str]


def read_history(path: Path, home: Home, progress: Progress | None = None, dialect: Dialect = PLAIN) -> ImportedHistory:
    """That of the home's sensors; or, if it describes none, of every binary sensor, person and vacuum."""
    wanted, is_routine = _wanted(home), self_reporting(home.sensors)
    if is_database(path):
        recorded = read_recorder(path, wanted, is_routine)
    else:
        recorded = read_csv_export(path, home, wanted, is_routine, dialect, progress)
    time = recorded.time
    rows = np.flatnonzero((time >= EARLIEST) & (time < LATEST) & ~recorded.statistics)
    rows = rows[np.argsort(time[rows], kind="stable")]
    rows = rows[~stray(time[rows])]
    if not len(rows):
        sought = listed(home.sensors) if home.sensors else "any binary sensor or person"
        raise InputError(f"{path} has no states of {sought}; is it the right file?")
    start, end = time[rows[[0, -1]]].tolist()
    if end - start > MAX_SPAN:
        raise InputError(f"{path} spans over {MAX_SPAN_YEARS} years; check its dates")
    if flood(time[rows]):
        raise InputError(f"{path} has over {MAX_EVENTS_A_DAY:,} states in 24 hours; leave out the busiest sensors")
    if end < recorded.last_seen < end + 30 * DAY:
        end = recorded.last_seen

    if len({entity for entity, _, _ in recorded.words}) > MAX_LOGGED_SENSORS:
        raise InputError(f"{path} has over {MAX_LOGGED_SENSORS:,} sensors; name those to import in a config")
    downtime = recorded.downtime or []
    reports = with_restarts_marked(recorded, rows, downtime) if recorded.downtime is None else recorded.reports(rows)
    events = _as_columns(_each_use_once(Translator().translate(reports)))
    downtime += [gap for stall in find_stalls(recorded.written, recorded.routine) for gap in outside(stall, downtime)]
    clipped = [Gap(max(gap.start, start), min(gap.end or end, end), gap.reason) for gap in downtime]
    gaps = sorted(gap for gap in clipped if gap.end and gap.start < gap.end)
    missing = [key for key, s in home.sensors.items() if not {n.lower() for n in (key, *s.formerly)} & {*events.names}]
    return ImportedHistory(events, gaps, start, end, not missing, list(_notes(recorded, len(rows), missing)))


def _wanted(home: Home) -> Wanted:
    names = {name.lower() for key, sensor in home.sensors.items() for name in (key, *sensor.formerly)}
    return names.__contains__ if names else lambda entity: entity.startswith(_LIKELY_DOMAINS)


def _each_use_once(events: Iterable[Event]) -> Iterator[Event]:
    """A restart just after a button was pressed announces the same press again."""
    last_use: dict[str, float] = {}
    for event in events:
        if event.state == State.ON and event.sensor.startswith(PULSE_DOMAINS):
            if last_use.get(event.sensor) == event.time:
                continue
            last_use[event.sensor] = event.time
        yield event


def _as_columns(events: Iterable[Event]) -> Events:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows = np.fromiter(
        (
            (time, numbers[name], state, math.nan if reading is None else reading)
            for time, name, state, reading in events
        ),
        [("time", np.float64), ("sensor", np.int32), ("state", np.int8), ("reading", np.float64)],
    )
    unsorted = Events(tuple(numbers), rows["time"], rows["sensor"], rows["state"], rows["reading"])
    return unsorted[np.argsort(unsorted.time, kind="stable")]


def _notes(recorded: StatesTable, used: int, missing: list[str]) -> Iterator[str]:
    yield f"Read {len(recorded.time):,} states."
    if statistics := np.count_nonzero(recorded.statistics):
        yield f"  {statistics:,} left out: hourly statistics, which do not say when anything happened"
    if misdated := len(recorded.time) - statistics - used:
        yield f"  {misdated:,} left out: dated far from all the rest"
    unusable = {
        entity: f"{entity} ({state[:20]!r})"
        for entity, state, _ in recorded.words
        if state and state not in NO_VALUE and value_of(entity, state)[0] == State.UNAVAILABLE
    }
    if unusable:
        yield f"States that are neither on, off nor a number were taken as unavailable: {listed(unusable.values())}."
    if missing:
        yield f"The file has nothing of {listed(missing)}."
