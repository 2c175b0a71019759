"""One database holds one home. These checks come before anything is stored, in `replay`, `import` and `run`."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np
from sqlalchemy import Connection, select

from ..home.clock import DAY, HOUR
from ..home.config import Home, Sensor
from ..home.errors import ConfigError, InputError
from ..home.events import Events, State
from ..home.spelling import listed
from ..store.description import find_home
from ..store.events import first_event_time, last_event_time, read_events
from ..store.residents import compare_residents
from ..store.sensors import sensor_keys, sensor_rows
from .history_import import among

SAME_HOME = "if it is the same home, add --same-home"
SAME_SENSORS = "if it is the same home, list the old ids under the new sensors' `formerly`"
LONGEST_BREAK = 90 * DAY  # between two logs of one home; CASAS homes all call their sensors M001, M002 and so on
_COMPARED = 14 * DAY
_FEWEST_COMPARED = 20  # events


def check_description(connection: Connection, home: Home, way_on: str = SAME_HOME, log: Events | None = None) -> None:
    """Refuses another home's description. With a `log` of all the stored time, it may say if that is simulated."""
    stored, first, last = find_home(connection), first_event_time(connection), last_event_time(connection)
    if stored is None or first is None or last is None:
        return
    # A day's leeway, for another time zone. `check_events` sees to it that it is the same recording.
    is_again = log is not None and log.time[0] - DAY <= first and last <= log.time[-1] + DAY
    if stored.simulated != home.simulated and not is_again:
        held, given = ("simulated", "real") if stored.simulated else ("real", "simulated")
        raise InputError(f"the database holds a {held} home, and this one is {given}; name another database")
    known = _known_sensors(connection)
    carrying_on = {key.casefold() for key, sensor in home.sensors.items() if known & _spellings({key: sensor})}
    _check_sensors(connection, home.sensors, carrying_on, way_on)


def check_events(connection: Connection, config: Home, events: Events) -> None:
    """Refuses sensors that neither the database nor the config knows, and another story of the same hours."""
    first, last = first_event_time(connection), last_event_time(connection)
    if first is None or last is None or not len(events):
        return
    _check_sensors(connection, events.names, {*_known_sensors(connection), *_spellings(config.sensors)}, SAME_HOME)
    start = max(first, float(events.time[0]))
    given, stored = (
        _switchings(events.between(start, start + _COMPARED)),
        read_events(connection, start - 1, start + _COMPARED + 1),
    )
    given_hours, stored_hours = _sensor_hours(given, stored), _sensor_hours(_switchings(stored), stored)
    both = np.isin(given_hours, stored_hours)
    fewer = min(np.count_nonzero(both), np.count_nonzero(np.isin(stored_hours, given_hours)))
    if fewer >= _FEWEST_COMPARED and np.count_nonzero(among(given[both], stored)) < fewer / 2:
        reason = "it has other events from the same sensors in the same hours, as it would also in another time zone"
        raise _another_home(reason, SAME_HOME)


def check_nearness(connection: Connection, events: Events) -> None:
    """For logs, whose sensors' names say little."""
    first, last = first_event_time(connection), last_event_time(connection)
    if first is None or last is None or not len(events):
        return
    if (distance := max(events.time[0] - last, first - events.time[-1])) > LONGEST_BREAK:
        raise _another_home(f"{distance // DAY:,.0f} days lie between its events and these", SAME_HOME)


def check_residents(connection: Connection, home: Home) -> None:
    """Refuses to guess whether a key that replaces another is the same person's."""
    if question := _open_question(connection, home):
        raise ConfigError(question)


def household_news(connection: Connection, home: Home) -> list[str]:
    """What storing this description will be taken to mean."""
    change = compare_residents(connection, home)
    if change.guessed or first_event_time(connection) is None:
        return []
    news = [
        f"'{key}' is no longer in the config, and is taken to have moved out. Their past stays." for key in change.left
    ]
    news += [f"'{key}' is new in the config." for key in change.came]
    if question := _open_question(connection, home):
        news.append(f"Until the config says more, they count as different people: {question}.")
    return news


def _open_question(connection: Connection, home: Home) -> str | None:
    change = compare_residents(connection, home)
    unexplained = [key for key in change.came if "formerly" not in home.residents[key].model_fields_set]
    if change.guessed or not (change.left and unexplained) or first_event_time(connection) is None:
        return None
    old, new = next(iter(change.left)), unexplained[0]
    return (
        f"the config has lost {listed(change.left)} and gained {listed(unexplained)}; if {new} is {old} renamed, "
        f"give {new} `formerly: [{old}]`, and if {new} has moved in, `formerly: []`"
    )


def _known_sensors(connection: Connection) -> set[str]:
    return {key.casefold() for key in sensor_keys(connection).values()}


def _spellings(sensors: Mapping[str, Sensor]) -> set[str]:
    return {name.casefold() for key, sensor in sensors.items() for name in (key, *sensor.formerly)}


def _check_sensors(connection: Connection, names: Collection[str], known: set[str], way_on: str) -> None:
    """Half of the smaller set must be in both, so that sensors may be added, and others removed."""
    described = connection.scalars(select(sensor_rows.c.key).where(sensor_rows.c.kind.is_not(None))).all()
    shared = sum(name.casefold() in known for name in names)
    if shared < min(len(names), len(described)) / 2:
        raise _another_home(f"its sensors are {listed(described, 3)}, and these are {listed(names, 3)}", way_on)


def _switchings(events: Events) -> Events:
    return events[events.state <= State.ON]


def _sensor_hours(events: Events, stored: Events) -> np.ndarray:
    """For each event, one number for its sensor and its hour."""
    numbers = {name.casefold(): number for number, name in enumerate(stored.names)}
    sensor = np.array([numbers.get(name.casefold(), -1) for name in events.names], np.int64)[events.sensor]
    return (events.time // HOUR).astype(np.int64) * (len(stored.names) + 1) + sensor


def _another_home(reason: str, way_on: str) -> InputError:
    return InputError(f"the database seems to hold another home: {reason}. Name another database or, {way_on}")
