"""Starts the service and the page together, and stops them on a signal."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from contextlib import ExitStack, closing, nullcontext, suppress
from pathlib import Path

from ..adapters import systemd
from ..adapters.home_assistant.client import HomeAssistant
from ..daemon.config_in_use import ConfigInUse
from ..daemon.job_failures import JobFailures
from ..daemon.service import open_service
from ..home.config import Config
from ..home.errors import ConfigError, StoreError
from ..home.settings import WebSettings
from ..store.database import Store
from ..store.logins import Logins
from ..web.server import Listeners, serving
from .foreground import start_log, stop_signal
from .home_zone import UnknownZoneError, with_timezone
from .service_config import ConfigWatch
from .setup.installation import RunningInstallation

log = logging.getLogger("kettleon")

LOOK_EVERY = 2  # seconds between two looks at the config


def run_service(config_file: Path | None, database: Path | None, web: Mapping[str, object]) -> None:
    """`web` says where the guided set-up listens, if it comes to that."""
    if config_file is None:
        raise ConfigError("name the config with --config; if there is no such file yet, it is set up in a browser")
    watch = ConfigWatch(config_file, database) if os.path.lexists(config_file) else None
    if not watch and not os.access(config_file.absolute().parent, os.W_OK):
        raise ConfigError(f"there is no config {config_file}, and none could be written there; check its name")
    os.umask(0o077)
    start_log()
    is_stopped = stop_signal()
    listeners: Listeners | None = {}
    if watch is None:
        from .setup.guided import set_up

        if (listeners := set_up(config_file, database, web, is_stopped)) is None:
            return
        watch = ConfigWatch(config_file, database)
    config, database, _, home_assistant = watch.setup
    zoned = _zoned(config, database, home_assistant)
    with ExitStack() as stack:
        store = stack.enter_context(Store(database, "create"))
        service = stack.enter_context(open_service(zoned, store, home_assistant))
        in_use = stack.enter_context(closing(ConfigInUse(database)))

        def take_up(config: Config, home_assistant: HomeAssistant) -> None:
            service.reconfigure(_zoned(config, store.path, home_assistant), home_assistant)

        installation = RunningInstallation(watch, store, lambda: watch.reload(take_up))
        page = stack.enter_context(closing(_Page(store, service.failures, watch, installation, listeners)))

        def follow(config: Config) -> None:
            with service.failures.watching("Noting which config is in use"):
                in_use.record(config)
            page.serve(config.web)

        with watch.lock:  # nothing may be saved on the page until the service runs
            follow(config)
            stack.enter_context(service.running())
        stack.callback(page.close)  # nor once it is stopping
        log.info("Watching %d sensors through %s", len(config.sensors), home_assistant.settings.url)
        if config.web.enabled and not config.web.ingress_from:
            _say_if_nobody_manages(database)
        systemd.notify(READY=1, STATUS="")
        while not is_stopped(LOOK_EVERY):
            watch.look(take_up, service.failures)
            with watch.lock:
                service.take_zone()
            follow(watch.setup.config)
        systemd.notify(STOPPING=1)
    log.info("Stopped")


def _zoned(config: Config, database: Path, home_assistant: HomeAssistant) -> Config:
    """With no zone to be had, the service starts all the same: someone must be told that it cannot see."""
    with suppress(UnknownZoneError):
        return with_timezone(config, database, home_assistant)
    return config


def _say_if_nobody_manages(database: Path) -> None:
    with suppress(StoreError):  # the page reports a damaged file
        if not Logins.beside(database).read().managers:
            log.info("Nobody can change settings on the page yet: `kettleon people invite NAME --role manage`")


class _Page:
    """A port that another program has taken, or an address that is not up yet, is no reason to stop watching."""

    def __init__(
        self,
        store: Store,
        failures: JobFailures,
        watch: ConfigWatch,
        installation: RunningInstallation,
        listeners: Listeners,
    ) -> None:
        """`listeners` has the socket that the set-up was served on, if there was one."""
        self._store, self._failures, self._watch, self._installation = store, failures, watch, installation
        self._listeners, self._stack = listeners, ExitStack()
        self._serving: WebSettings | None = None

    def serve(self, settings: WebSettings) -> None:
        """Does nothing if the page is up with these settings."""
        if settings != self._serving:
            self.close()
            listener = self._listeners.pop((settings.host, settings.port), None)
            while self._listeners:
                self._listeners.popitem()[1].close()
            with self._failures.watching("The page"), listener or nullcontext():
                if settings.enabled:
                    page = serving(
                        self._store,
                        settings,
                        ask_users=self._installation.users,
                        contact=lambda: self._watch.setup.config.contact,
                        installation=self._installation,
                        listener=listener,
                    )
                    log.info("The page is at %s", self._stack.enter_context(page))
                self._serving = settings

    def close(self) -> None:
        self._serving = None
        self._stack.close()
