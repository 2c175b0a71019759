"""What the settings pages need from outside the database: the config file, Home Assistant and the channels."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from ...home.check import Check
from ...home.config import Config, RoomKind, Sensor
from ...home.messages import Step

Values = dict[str, Any]  # the config as plain data, with only the keys that are written


class ConfigEdit(NamedTuple):
    config: Config
    values: Values
    # Takes a new token, if there is one. Then the values are written and in use; if it raises, nothing has changed.
    save: Callable[[str | None], None]


class OfferedSensor(NamedTuple):
    name: str
    sensor: Sensor
    doubt: str | None  # why it is not taken unless somebody chooses it
    is_likely: bool  # it is worth pointing out, as most lamps and second thermometers are not


class OfferedRoom(NamedTuple):
    name: str
    kind: RoomKind | None  # None if its name does not tell


class Inventory(Protocol):
    """What Home Assistant has. The sensors and rooms are those that the config lacks."""

    sensors: Mapping[str, OfferedSensor]
    rooms: Mapping[str, OfferedRoom]
    notify_targets: Mapping[str, str]
    speakers: Mapping[str, str]
    lights: Mapping[str, str]
    home_name: str | None
    time_zone: str

    def add_sensors(self, values: Values, rooms: Mapping[str, str | None]) -> None:
        """`rooms` has each chosen sensor, with its room."""

    def settle_duplicates(self, values: Values) -> None: ...


class LiveState(NamedTuple):
    state: str | None  # None if Home Assistant has no such entity
    has_just_changed: bool


class Installation(Protocol):
    is_draft: bool  # set-up is not finished, and nothing is watched
    is_started: bool  # the draft has become the config, and the service is about to take over
    was_watched: bool  # there is a database from before the config went missing

    @property
    def is_app(self) -> bool:
        """It reaches Home Assistant through the Supervisor, with nothing to choose."""
        ...

    def editing(self) -> AbstractContextManager[ConfigEdit]:
        """The config as it is now. Only one edit is open at a time."""
        ...

    def discover(self, config: Config, values: Values, max_age: float = 0) -> Inventory: ...

    def live_states(self, config: Config) -> Mapping[str, LiveState]:
        """By entity id, and by the key of each of the config's sensors."""
        ...

    def add_residents(self, values: Values, names: Iterable[str], /) -> None: ...

    def possible_exits(self, values: Values, /) -> Mapping[str, bool]: ...

    def belongings(self, values: Values, /) -> Collection[tuple[str, str, str, str | None]]:
        """The section, key, name and owner of each room and sensor that may be one resident's."""
        ...

    def can_use(self, channel_url: str) -> bool: ...

    def blind_spots(self, config: Config, /) -> Iterable[str]: ...

    def send_test(self, config: Config, to: str | None, urgent: bool) -> Mapping[Step, str | None]:
        """Each channel's error, or None where the message was sent."""
        ...

    def play_test(self, config: Config) -> Mapping[str, str | None]: ...

    def examine(self) -> Iterable[Check]: ...

    def start(self) -> None:
        """Makes the draft the config."""
