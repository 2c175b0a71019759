"""Runs the overview and its page until a signal, and takes up a changed config."""

from __future__ import annotations

import logging
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from ..adapters.config_file import load_as
from ..daemon.job_failures import JobFailures
from ..daemon.overview import Overview
from ..home.errors import ConfigError, KettleonError
from ..home.overview import OverviewConfig
from ..store.database import Store
from ..store.description import find_home, save_home
from ..store.lock import pipeline_lock
from ..store.logins import Logins
from ..web.overview import build_overview
from ..web.pages.login import invitation_link
from ..web.server import serving_app
from .foreground import start_log, stop_signal

log = logging.getLogger("kettleon")

LOOK_EVERY = 2  # seconds between two looks at the config


def run_overview(path: Path) -> None:
    config = load_as(path, OverviewConfig)
    with Store(config.database, "create") as store, pipeline_lock(store.path), ExitStack() as running:
        with store.reading() as connection:
            if (home := find_home(connection)) and home.sensors:
                raise ConfigError(f"{store.path} is a home's database; give the overview a `database` of its own")
        os.umask(0o077)
        start_log()
        is_stopped = stop_signal()
        failures = JobFailures(store)
        _start(running, Overview(config, store, failures, time.time), store)
        seen = taken = None
        while not is_stopped(LOOK_EVERY):
            before, seen = seen, _contents(path)
            if seen == before != taken:  # the same at two looks, since half a file may be a valid config
                taken = seen
                with failures.watching("Taking up the changed config"):
                    config = _take_up(load_as(path, OverviewConfig), config, running, store, failures)
    log.info("Stopped")


def _contents(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _take_up(
    new: OverviewConfig, old: OverviewConfig, running: ExitStack, store: Store, failures: JobFailures
) -> OverviewConfig:
    """If it raises, the old config is still in force."""
    if new.database != old.database:
        raise ConfigError("`database` has changed, which needs a restart")
    if new != old:
        successor = Overview(new, store, failures, time.time)
        try:
            _start(running, successor, store)
        except KettleonError:
            _start(running, Overview(old, store, failures, time.time), store)
            raise
        log.info("Took up the changed config")
    return new


def _start(running: ExitStack, overview: Overview, store: Store) -> None:
    """In place of the last. The broker has kept all that the homes said, so nothing is lost."""
    running.close()
    config, logins = overview.config, Logins.beside(store.path)
    with store.writing() as connection:
        save_home(connection, config.as_config.home)  # for `kettleon alerts` and `kettleon sql`
    if config.web.enabled:
        address = running.enter_context(serving_app(build_overview(overview, store), config.web))
        log.info("The page is at %s", address)
        if not logins.read().managers:
            token = logins.invite(None, "manage", time.time())
            print(f"To log in, open {invitation_link(address, token)}", flush=True)
    running.enter_context(overview.running())
