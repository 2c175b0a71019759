"""Starts the service and the page together, and stops them on a signal."""

from __future__ import annotations

import logging
import os
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from ..adapters import systemd
from ..adapters.home_assistant import queries
from ..adapters.home_assistant.client import HomeAssistant
from ..daemon.config_in_use import ConfigInUse
from ..daemon.job_failures import JobFailures
from ..daemon.service import open_service
from ..home.config import Config
from ..home.people import HomeAssistantUser
from ..home.settings import WebSettings
from ..store.database import Store
from ..web.server import serving
from .foreground import start_log, stop_signal
from .home_zone import UnknownZoneError, with_timezone
from .service_config import ConfigWatch

log = logging.getLogger("kettleon")

LOOK_EVERY = 2  # seconds between two looks at the config


def run_service(config_file: Path | None, database: Path | None) -> None:
    watch = ConfigWatch(config_file, database)
    config, database, _, home_assistant = watch.setup
    os.umask(0o077)
    zoned = _zoned(config, database, home_assistant)
    start_log()
    is_stopped = stop_signal()
    with ExitStack() as stack:
        store = stack.enter_context(Store(database, "create"))
        service = stack.enter_context(open_service(zoned, store, home_assistant))
        in_use = stack.enter_context(closing(ConfigInUse(database)))
        page = stack.enter_context(closing(_Page(store, service.failures, watch)))

        def take_up(config: Config, home_assistant: HomeAssistant) -> None:
            service.reconfigure(_zoned(config, store.path, home_assistant), home_assistant)

        def follow(config: Config) -> None:
            with service.failures.watching("Noting which config is in use"):
                in_use.record(config)
            page.serve(config.web)

        follow(config)
        stack.enter_context(service.running())
        log.info("Watching %d sensors through %s", len(config.sensors), home_assistant.settings.url)
        systemd.notify(READY=1)
        while not is_stopped(LOOK_EVERY):
            watch.look(take_up, service.failures)
            service.take_zone()
            follow(watch.setup.config)
        systemd.notify(STOPPING=1)
    log.info("Stopped")


def _zoned(config: Config, database: Path, home_assistant: HomeAssistant) -> Config:
    """With no zone to be had, the service starts all the same: someone must be told that it cannot see."""
    with suppress(UnknownZoneError):
        return with_timezone(config, database, home_assistant)
    return config


class _Page:
    """A port that another program has taken, or an address that is not up yet, is no reason to stop watching."""

    def __init__(self, store: Store, failures: JobFailures, watch: ConfigWatch) -> None:
        self._store, self._failures, self._watch, self._stack = store, failures, watch, ExitStack()
        self._serving: WebSettings | None = None

    def serve(self, settings: WebSettings) -> None:
        """Does nothing if the page is up with these settings."""
        if settings != self._serving:
            self.close()
            with self._failures.watching("The page"):
                if settings.enabled:
                    page = serving(
                        self._store, settings, ask_users=self._users, contact=lambda: self._watch.setup.config.contact
                    )
                    log.info("The page is at %s", self._stack.enter_context(page))
                self._serving = settings

    def _users(self) -> list[HomeAssistantUser]:
        with self._watch.setup.home_assistant.connect() as connection:
            return queries.users(connection)

    def close(self) -> None:
        self._serving = None
        self._stack.close()
