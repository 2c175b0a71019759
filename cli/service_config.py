"""The config that the service needs, and the watch that has it take up a changed config or token."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..adapters.config_file import load_config
from ..adapters.home_assistant.client import HomeAssistant
from ..adapters.home_assistant.tokens import find_token
from ..daemon.config_in_use import digest
from ..daemon.job_failures import JobFailures
from ..home.clock import MINUTE
from ..home.config import Config
from ..home.errors import ConfigError, KettleonError
from ..home.settings import HomeAssistantSettings
from ..web.server import check_settings

log = logging.getLogger(__name__)

RETRY = MINUTE  # for a config that was refused, perhaps for want of another file
_PART = "Taking up the changed config"


def service_config(path: Path | None, database: Path | None = None) -> tuple[Config, Path, HomeAssistantSettings]:
    """The config, with the two parts of it that other commands can do without."""
    if path is None:
        raise ConfigError("name the config with --config")
    config = load_config(path)
    database = database or config.database
    if config.home_assistant and database and config.sensors:
        return config, database, config.home_assistant
    missing = "home_assistant" if not config.home_assistant else "sensors" if database else "database"
    raise ConfigError(f"{path} has no `{missing}`, which Kettleon needs to watch a home")


class Setup(NamedTuple):
    config: Config
    database: Path
    token: str
    home_assistant: HomeAssistant


class ConfigWatch:
    def __init__(self, path: Path, database: Path | None) -> None:
        """Reads the config, and raises if the service could not start on it. `database` overrides the config's."""
        self.path, self._database = path, database
        self.lock = threading.RLock()  # held while the service is being given a config
        self._seen: object = None
        self._taken: object = None  # so the first looks read it again, in case it changed during the start
        self._retry_at: float | None = None
        self.setup = self._read()

    def look(self, take_up: Callable[[Config, HomeAssistant], object], failures: JobFailures) -> None:
        """Call it every few seconds. A file must be the same at two looks, since half of one may be a valid config."""
        before, self._seen = self._seen, self._stamps()
        retries = self._retry_at is not None and time.monotonic() >= self._retry_at
        if self._seen == before and (self._seen != self._taken or retries):
            self._taken, self._retry_at = self._seen, time.monotonic() + RETRY
            with failures.watching(_PART):
                try:
                    self.reload(take_up)
                except KettleonError as error:
                    raise ConfigError(f"{error}. Kettleon goes on with the config that it had") from error
                self._retry_at = None

    def reload(self, take_up: Callable[[Config, HomeAssistant], object]) -> None:
        """At once. If it raises, the old config is still in force."""
        with self.lock:
            old, new = self.setup, self._read()
            if new.database.resolve() != old.database.resolve():
                raise ConfigError("`database` has changed, which needs a restart of the service")
            if (new.config.home_assistant, new.token) == (old.config.home_assistant, old.token):
                new = new._replace(home_assistant=old.home_assistant)
            if new.home_assistant is not old.home_assistant or digest(new.config) != digest(old.config):
                take_up(new.config, new.home_assistant)
                log.info("Took up the changed config")
            self.setup = new

    def _read(self) -> Setup:
        config, database, settings = service_config(self.path, self._database)
        token = find_token(settings)
        if config.web.enabled:
            check_settings(config.web)
        return Setup(config, database, token, HomeAssistant(settings, token))

    def _stamps(self) -> list[object]:
        return [_stamp(path) for path in (self.path, self.setup.home_assistant.settings.token_file) if path]


def _stamp(path: Path) -> object:
    try:
        about = path.stat()
    except OSError:
        return None
    return about.st_ino, about.st_size, about.st_ctime_ns
