"""Serves the guided set-up while there is no config, and says all the while that nothing is watched."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ...adapters import systemd
from ...adapters.config_file.edit import ConfigFile, previous_copy
from ...adapters.config_template import TEMPLATE, usual_database
from ...adapters.home_assistant.client import HomeAssistant
from ...adapters.settled_sensors import write_settled
from ...daemon import admission
from ...daemon.alert_sender import Directory
from ...home.check import Check
from ...home.clock import MINUTE
from ...home.config import Config, Home
from ...home.errors import ConfigError, KettleonError
from ...home.spelling import likeliest
from ...store.database import Store
from ...store.description import find_home
from ...store.lock import pipeline_lock
from ...store.logins import Logins
from ...web.pages.login import invitation_link
from ...web.server import Listeners, listen, serving_app
from ...web.settings.setup_app import build_setup_app
from ..service_config import ConfigWatch
from .installation import BaseInstallation

log = logging.getLogger(__name__)

REMINDER = 10 * MINUTE
LOOK_EVERY = 0.5  # seconds
AS_AN_APP = {
    "home_assistant": {"url": "http://supervisor/core"},
    "web": {"host": "0.0.0.0", "ingress_from": "172.30.32.2"},  # the Supervisor, which has logged the user in
}


class Draft(BaseInstallation):
    """It is kept beside the config that it is to become, so that the set-up outlasts a restart."""

    is_draft = True

    def __init__(self, config: Path, database: Path | None, web: Mapping[str, object]) -> None:
        self._config, self._draft = config, config.with_name(f"{config.name}.draft")
        super().__init__(self._draft, config)
        self._reached: HomeAssistant | None = None
        earlier = _earlier_text(config)
        file = self._file = ConfigFile(self._path, earlier or TEMPLATE)
        values = file.values()
        for key, section in AS_AN_APP.items() if "SUPERVISOR_TOKEN" in os.environ else ():
            values[key] = values.get(key) or dict(section)
        if web and not values.get("web", {}).get("ingress_from"):
            values["web"] = {**values.get("web", {}), **web}
        if database or not values.get("database"):
            values["database"] = str(database.absolute()) if database else usual_database(config)
        self.database = config.absolute().parent / values["database"]
        stored = _stored_home(self.database)
        if stored and stored != file.config.home and not self._path.exists():
            values |= stored.model_dump(mode="json", exclude_defaults=True)
        self.was_watched = bool(earlier or stored)
        self.web = file.save(values).web

    def start(self) -> None:
        """Makes every check that the service will, since it could not ask for help if it failed to start."""
        with self._lock:
            config, database, _, home_assistant = ConfigWatch(self._path, None).setup
            Directory.of(config, home_assistant)
            with pipeline_lock(database), Store(database, "create") as store, store.reading() as connection:
                admission.check_description(connection, config.home, admission.SAME_SENSORS)
            if not self._config.exists():  # `init` may have written one meanwhile
                write_settled(self._config, self._turned_down(config))
                self._path.replace(self._config)
            self._path, self.is_started = self._config, True

    def discard(self) -> None:
        for path in (self._draft, previous_copy(self._draft)):
            path.unlink(missing_ok=True)

    def examine(self) -> Iterator[Check]:
        yield Check("FAILED", "service", "Kettleon is not set up yet, and watches nobody.")

    def _turned_down(self, config: Config) -> Iterator[str]:
        with suppress(KettleonError), self.editing() as edit:
            yield from (key for key, offer in self.discover(config, edit.values).sensors.items() if offer.is_likely)

    def _home_assistant(self) -> HomeAssistant:
        if self._reached is None:
            with self.editing() as edit:
                if edit.config.home_assistant is None:
                    raise ConfigError("Home Assistant's address has not been given yet")
                self._reached = HomeAssistant(edit.config.home_assistant)
        return self._reached

    def _take_up(self) -> None:
        self._reached = None


def set_up(
    config: Path, database: Path | None, web: Mapping[str, object], stopped: Callable[[float], bool]
) -> Listeners | None:
    """Until there is a config, and then gives the page's socket; or until `stopped`, which waits so many seconds."""
    draft = Draft(config, database, web)
    logins, token, remind_at = Logins.beside(draft.database), "", 0.0
    warning = _warning(config, draft.was_watched)
    listener = listen(draft.web)
    with serving_app(build_setup_app(draft, draft.web, logins, draft.users), draft.web, listener) as address:
        while not config.exists():
            if time.monotonic() >= remind_at:
                remind_at = time.monotonic() + REMINDER
                log.warning("%s", warning)
                register = logins.read()
                if draft.web.ingress_from:
                    log.info("An administrator of Home Assistant can set Kettleon up on its page")
                elif not token or not (register.managers or register.invited_by(token, time.time())):
                    token = logins.invite(None, "manage", time.time())
                    _announce(invitation_link(address, token), draft.web.host)
                systemd.notify(READY=1, STATUS=warning)
            systemd.notify(WATCHDOG=1)
            if stopped(LOOK_EVERY):
                return None
    draft.discard()
    return {(draft.web.host, draft.web.port): listener}


def _warning(config: Path, was_watched: bool) -> str:
    others = [path.name for path in config.absolute().parent.glob("*.y*ml") if _could_run(path)]
    if meant := likeliest(config.name, others):
        cause = f"Did you mean {meant}? If not, set up a new home"
    elif was_watched:
        cause = "This home was watched before, so it is lost: put it back, or set up again from what is left"
    else:
        cause = "If the name is right, set the home up"
    return f"NOT WATCHING: there is no config {config}. {cause} in a browser."


def _could_run(config: Path) -> bool:
    with suppress(ConfigError):
        return bool(ConfigWatch(config, None))
    return False


def _announce(link: str, host: str) -> None:
    print(f"Set Kettleon up at {link}", flush=True)
    if host in ("0.0.0.0", "::"):
        print("The link works once. From another device, put this computer's address or name in it.", flush=True)
    elif urlsplit(link).hostname in ("127.0.0.1", "::1", "localhost"):
        print("The link works once, on this computer. For a phone, start again with --host 0.0.0.0.", flush=True)


def _earlier_text(config: Path) -> str | None:
    with suppress(ConfigError):
        return ConfigFile(previous_copy(config)).text or None
    return None


def _stored_home(database: Path) -> Home | None:
    if not database.exists():
        return None
    with Store(database) as store, store.reading() as connection:
        return find_home(connection)
