"""Turns a run of Home Assistant's states into events, alike for the live stream, history and its files.

Home Assistant stamps every entity as just changed when it restarts, and passes through `unavailable` when an
integration reloads. So only a change between two real, different values is activity. Anything else that tells a
level is a level of unknown age. So is a change of a light, a switch or a lock, unless it is known to be by hand.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ...home.clock import MINUTE
from ...home.events import Event, State, as_level

SETTLING = MINUTE  # a sensor that comes back may show a default value for this long
PULSE_DOMAINS = ("event.", "button.", "input_button.", "tag.")  # the state is the time of the last use
PRESENCE_DOMAINS = ("person.", "device_tracker.")  # the state is `home`, `not_home` or the name of a zone
VACUUM_DOMAIN = "vacuum."
COMMANDED_DOMAINS = ("light.", "switch.", "lock.")  # Home Assistant can set these, and its history does not say who did

NO_VALUE = (None, "", "unavailable", "unknown")
_LEVELS = {
    **dict.fromkeys(("on", "open", "opening", "closing", "playing", "paused", "buffering"), State.ON),
    **dict.fromkeys(("unlocked", "unlocking"), State.ON),
    **dict.fromkeys(("off", "closed", "locked", "locking", "standby", "idle"), State.OFF),
}
# On means that it moves. A robot that is `paused` stands still, where a television that is paused is still on.
_VACUUM_LEVELS = {
    **dict.fromkeys(("cleaning", "returning", "on"), State.ON),
    **dict.fromkeys(("docked", "idle", "paused", "error", "off"), State.OFF),
}

Value = tuple[State, float | None]
_UNAVAILABLE: Value = (State.UNAVAILABLE, None)


class StateReport(NamedTuple):
    """One state of one entity."""

    time: float  # its `last_changed`
    entity: str
    state: str | None  # None when the entity was removed
    fresh: bool = False  # what came just before is not known: the first state after a restart, for one
    by_hand: bool = False  # it was heard live, and nothing in Home Assistant can have caused it


@dataclass
class _Memory:
    value: Value | None = None
    last_real: Value | None = None
    before_break: Value | None = None
    settles_at: float = -math.inf


class Translator:
    """Remembers each entity's last word. Give it each entity's reports in time order; entities may mix freely."""

    def __init__(self) -> None:
        self._memories: dict[str, _Memory] = {}

    def translate(self, reports: Iterable[StateReport]) -> Iterator[Event]:
        for report in reports:
            memory = self._memories.get(report.entity) or self._memories.setdefault(report.entity, _Memory())
            value = value_of(report.entity, report.state)
            if report.entity.startswith(PULSE_DOMAINS) and (used_at := _recent_use(report)) is not None:
                yield Event(used_at, report.entity, State.ON)
                memory.value = None  # so that the level which follows ends the pulse
            if value != memory.value:
                yield _change(report, value, memory)


def value_of(entity: str, state: str | None) -> Value:
    """Text that is neither a level nor a number says nothing that can be used, so it reads as unavailable."""
    if entity.startswith(PULSE_DOMAINS):
        return _UNAVAILABLE if state in (None, "", "unavailable") else (State.OFF, None)  # `unknown` is never used yet
    if state is None or state in NO_VALUE:
        return _UNAVAILABLE
    if entity.startswith(PRESENCE_DOMAINS):
        return (State.ON if state == "home" else State.OFF, None)
    if state in (levels := _VACUUM_LEVELS if entity.startswith(VACUUM_DOMAIN) else _LEVELS):
        return (levels[state], None)
    try:
        reading = float(state)
    except ValueError:
        return _UNAVAILABLE
    return (State.READING, reading) if math.isfinite(reading) else _UNAVAILABLE


def _change(report: StateReport, value: Value, memory: _Memory) -> Event:
    event = Event(report.time, report.entity, *value)
    after_break = report.fresh or memory.value in (None, _UNAVAILABLE)
    memory.value = value
    if value == _UNAVAILABLE:
        return event
    # An open door that reads closed for some seconds after a restart has not been opened again.
    echo = report.time < memory.settles_at and value == memory.before_break
    memory.settles_at = report.time + SETTLING if after_break else -math.inf
    memory.before_break, memory.last_real = memory.last_real, value
    may_be_automatic = report.entity.startswith(COMMANDED_DOMAINS) and not report.by_hand
    return as_level(event) if after_break or echo or may_be_automatic else event


def _recent_use(report: StateReport) -> float | None:
    """A restart announces the last use again. Stamped with its own time, it is stored only once."""
    try:
        used_at = datetime.fromisoformat(report.state or "").timestamp()
    except ValueError:
        return None
    return used_at if 0 <= report.time - used_at < SETTLING else None
