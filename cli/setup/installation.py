"""What the settings pages are given: the config file, Home Assistant and the channels, behind one set of checks."""

from __future__ import annotations

import math
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from ...adapters.config_file.edit import ConfigFile
from ...adapters.config_file.load import read_text
from ...adapters.home_assistant import check_in, queries, questions
from ...adapters.home_assistant.client import HomeAssistant, TokenRejectedError
from ...adapters.home_assistant.offers import Reservation, add_offers, find_offers, new_rooms
from ...adapters.home_assistant.survey import Survey, survey
from ...adapters.home_assistant.tokens import checked_token, is_supervisor
from ...adapters.notifiers.heartbeat import ping
from ...adapters.private_file import write_private
from ...adapters.settled_sensors import read_settled
from ...daemon.alert_sender import Directory, send_test
from ...home.check import Check
from ...home.check_ins import TEST_WORDS
from ...home.config import Config
from ...home.errors import ConfigError, InputError, KettleonError, SettingError
from ...home.messages import Step
from ...home.people import HomeAssistantUser
from ...home.roles import tells_of_people
from ...store.database import Store
from ...store.sensors import find_entities, sensor_keys
from ...web.settings.installation import ConfigEdit, Inventory, LiveState, OfferedRoom, OfferedSensor, Values
from ..channel_tests import record_working
from ..service_config import ConfigWatch
from .blind_spots import blind_spots

JUST_NOW = 15  # seconds for which a sensor is shown as having changed
_LIKELY = (None, Reservation.NO_ROOM, Reservation.WHOSE_PHONE)


class Offered(Inventory):
    def __init__(self, found: Survey, values: Values, removed: Collection[str], renamed: Mapping[str, str]) -> None:
        self._entities = found.entities
        self._offers = {offer.entity: offer for offer in find_offers(found.entities, values, removed, renamed)}
        self._rooms = new_rooms(self._offers.values())
        self.sensors = {
            key: OfferedSensor(offer.name, offer.sensor, offer.doubt and offer.doubt.value, offer.doubt in _LIKELY)
            for key, offer in self._offers.items()
        }
        self.rooms = {key: OfferedRoom(room.name, room.kind) for key, room in self._rooms.items()}
        self.notify_targets, self.speakers, self.lights = found.notify_targets, found.speakers, found.lights
        self.home_name, self.time_zone = found.home_name, found.time_zone

    def add_sensors(self, values: Values, rooms: Mapping[str, str | None]) -> None:
        placed = (self._offers[key].changed(room=room) for key, room in rooms.items())
        add_offers(values, (replace(each, new_room=self._rooms.get(each.sensor.room or "")) for each in placed))

    def settle_duplicates(self, values: Values) -> None:
        questions.settle_duplicates(values, find_offers(self._entities, {**values, "sensors": {}}), self._entities)


class BaseInstallation(ABC):
    """What a draft and a running service have in common."""

    is_draft = is_started = was_watched = False

    add_residents = staticmethod(questions.add_residents)
    possible_exits = staticmethod(questions.possible_exits)
    belongings = staticmethod(questions.belongings)
    blind_spots = staticmethod(blind_spots)

    def __init__(self, path: Path, config: Path) -> None:
        """`path` is the file that is edited: `config` itself, or its draft."""
        self._path, self._token_file = path, config.with_suffix(".token")
        self._file: ConfigFile | None = None
        self._lock = threading.RLock()
        self._surveyed: tuple[float, Survey, dict[str, str]] | None = None

    @property
    def is_app(self) -> bool:
        settings = self._file and self._file.config.home_assistant
        return bool(settings and is_supervisor(settings.url))

    @contextmanager
    def editing(self) -> Iterator[ConfigEdit]:
        with self._lock:
            file = self._read()
            values = file.values()
            yield ConfigEdit(file.config, values, lambda token: self._save(file, values, token))

    def discover(self, config: Config, values: Values, max_age: float = 0) -> Offered:
        found, entities = self._survey(config, max_age)
        return Offered(found, values, self._removed(), entities)

    def live_states(self, config: Config) -> dict[str, LiveState]:
        with self._home_assistant().connect() as connection:
            reports = list(map(queries.report_of_state, connection.command("get_states")))
            now = connection.greeted_at or time.time()
        states = {each.entity: LiveState(each.state, each.time > now - JUST_NOW) for each in reports}
        entities = self._survey(config, math.inf)[1]
        return states | {key: states[entity] for key, entity in entities.items() if entity in states}

    def users(self) -> list[HomeAssistantUser]:
        with self._home_assistant().connect() as connection:
            return queries.users(connection)

    def can_use(self, channel_url: str) -> bool:
        try:
            Directory.of(Config.model_validate({"notify": {"caregivers": {"": {"channels": [channel_url]}}}}), None)
        except (ConfigError, ValueError):
            return False
        return True

    def send_test(self, config: Config, to: str | None, urgent: bool) -> dict[Step, str | None]:
        return dict(send_test(config, self._home_assistant(), urgent, to))

    def play_test(self, config: Config) -> dict[str, str | None]:
        if config.check_in is None:
            raise InputError("no speaker or light is chosen for asking first")
        return check_in.play(self._home_assistant(), config.check_in, TEST_WORDS)

    def _save(self, file: ConfigFile, values: Values, token: str | None) -> None:
        old, token_file = file.config, self._token_file
        if token:
            values["home_assistant"]["token_file"] = token_file.name
        with ExitStack() as undo:

            def check(config: Config) -> None:
                if _sees_people(old) and not _sees_people(config):
                    raise SettingError("no sensor would be left that tells of people, so nobody could be watched")
                if config.notify.heartbeat_url != old.notify.heartbeat_url:
                    _try_heartbeat(config)
                if token:
                    self._try_token(config, token)
                    earlier = token_file.read_text() if os.access(token_file, os.R_OK) else None
                    write_private(token_file, [token, "\n"])
                    undo.callback(_put_back, token_file, earlier)

            file.save(values, check, self._take_up)
            undo.pop_all()
        self._surveyed = None

    def _try_token(self, config: Config, token: str) -> None:
        assert config.home_assistant
        try:
            with HomeAssistant(config.home_assistant, checked_token(token, "this field")).connect() as connection:
                entities = self._entities(config, queries.registry_ids(connection)).values()
                present = {state["entity_id"] for state in connection.command("get_states")}
        except KettleonError as error:
            field = "token" if isinstance(error, TokenRejectedError | ConfigError) else "url"
            raise SettingError(str(error), field) from None
        if sum(entity in present for entity in entities) < len(entities) / 2:
            raise SettingError("that Home Assistant lacks most of this home's sensors, so it may be another's", "url")

    def _survey(self, config: Config, max_age: float) -> tuple[Survey, dict[str, str]]:
        surveyed = self._surveyed
        if surveyed is None or time.monotonic() - surveyed[0] >= max_age:
            with self._home_assistant().connect() as connection:
                surveyed = self._surveyed = (time.monotonic(), survey(connection), queries.registry_ids(connection))
        return surveyed[1], self._entities(config, surveyed[2])

    def _read(self) -> ConfigFile:
        """Parsing is slow in a large home, so it is done only for a changed text. A missing file is an error."""
        text = read_text(self._path)
        if self._file is None or text != self._file.text:
            self._file = ConfigFile(self._path)
        return self._file

    def _entities(self, config: Config, registry: Mapping[str, str]) -> dict[str, str]:
        """The present entity id of each sensor."""
        return {key: key.lower() for key in config.sensors}

    def _removed(self) -> Collection[str]:
        """The sensors that someone has turned down, or taken out."""
        return ()

    @abstractmethod
    def _home_assistant(self) -> HomeAssistant: ...

    @abstractmethod
    def _take_up(self) -> None:
        """Puts the saved file to use, or raises."""


class RunningInstallation(BaseInstallation):
    def __init__(self, watch: ConfigWatch, store: Store, take_up: Callable[[], object]) -> None:
        super().__init__(watch.path, watch.path)
        self._watch, self._store, self._take_up_now = watch, store, take_up

    def send_test(self, config: Config, to: str | None, urgent: bool) -> dict[Step, str | None]:
        """Through the config that is in use, which is the one that a real alert would go by."""
        errors = super().send_test(self._watch.setup.config, to, urgent)
        record_working(self._store, errors)
        return errors

    def examine(self) -> Iterator[Check]:
        from .doctor import examine  # it loads much that the service does not need

        return examine(self._path, self._store.path)

    def start(self) -> None:
        raise InputError("Kettleon has been started already")

    def _read(self) -> ConfigFile:
        try:
            return super()._read()
        except ConfigError as error:
            advice = "Kettleon goes on with the settings that it had. Whoever looks after the file must mend it"
            raise ConfigError(f"{error}. {advice}") from error

    def _entities(self, config: Config, registry: Mapping[str, str]) -> dict[str, str]:
        with self._store.reading() as connection:
            return find_entities(connection, config.sensors, registry)

    def _removed(self) -> Collection[str]:
        with self._store.reading() as connection:
            return {*read_settled(self._path), *sensor_keys(connection).values()}

    def _home_assistant(self) -> HomeAssistant:
        return self._watch.setup.home_assistant

    def _take_up(self) -> None:
        self._take_up_now()


def _sees_people(config: Config) -> bool:
    return any(map(tells_of_people, config.sensors.values()))


def _try_heartbeat(config: Config) -> None:
    """A service that has never been called does not miss the calls, so a mistyped address would go unnoticed."""
    try:
        if address := config.notify.heartbeat_url:
            ping(address.get_secret_value())
    except KettleonError as error:
        raise SettingError(str(error), "notify", "heartbeat_url") from None


def _put_back(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
    else:
        write_private(path, [text])
