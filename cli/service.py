"""Starts the service and the page together, and stops them on a signal."""

from __future__ import annotations

import logging
import os
import select
import signal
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
from .home_zone import UnknownZoneError, with_timezone
from .service_config import ConfigWatch

log = logging.getLogger("kettleon")

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
LOOK_EVERY = 2  # seconds between two looks at the config


def run_service(config_file: Path | None, database: Path | None) -> None:
    watch = ConfigWatch(config_file, database)
    config, database, _, home_assistant = watch.setup
    os.umask(0o077)
    zoned = _zoned(config, database, home_assistant)
    _start_log()
    signals, wakeup = os.pipe()  # a handler that took a lock could wait for ever on the thread it interrupted
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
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
        while not select.select([signals], [], [], LOOK_EVERY)[0]:
            watch.look(take_up, service.failures)
            service.take_zone()
            follow(watch.setup.config)
        systemd.notify(STOPPING=1)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one ends it at once, which loses nothing either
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


def _start_log() -> None:
    """Only our own messages: the libraries' hold tokens, addresses and the text of alerts."""
    stamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{stamp}%(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())
