"""Starts the service and the page together, and stops them on a signal."""

from __future__ import annotations

import logging
import os
import select
import signal
from contextlib import ExitStack
from pathlib import Path

from ..adapters import systemd
from ..adapters.home_assistant.client import HomeAssistant
from ..daemon.service import open_service
from ..daemon.troubles import Troubles
from ..home.web_settings import WebSettings
from ..store.database import Store
from ..web.server import check_settings, serving
from .service_config import service_config

log = logging.getLogger("kettleon")

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
PAGE_RETRY = 10  # seconds


def run_service(config_file: Path | None, database: Path | None) -> None:
    config, database, settings = service_config(config_file, database)
    home_assistant = HomeAssistant(settings)
    if config.web.enabled:
        check_settings(config.web)
    os.umask(0o077)
    _start_log()
    signals, wakeup = os.pipe()  # a handler that took a lock could wait for ever on the thread it interrupted
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    with ExitStack() as stack:
        store = stack.enter_context(Store(database, "create"))
        service = stack.enter_context(open_service(config, store, home_assistant))
        wants_page = config.web.enabled and not _open_page(stack, store, config.web, service.troubles)
        stack.enter_context(service.running())
        log.info("Watching %d sensors through %s", len(config.sensors), settings.url)
        systemd.notify(READY=1)
        while not select.select([signals], [], [], PAGE_RETRY if wants_page else None)[0]:
            wants_page = not _open_page(stack, store, config.web, service.troubles)
        systemd.notify(STOPPING=1)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one ends it at once, which loses nothing either
    log.info("Stopped")


def _open_page(stack: ExitStack, store: Store, settings: WebSettings, troubles: Troubles) -> bool:
    """A port that another program has taken, or an address that is not up yet, is no reason to stop watching."""
    with troubles.watching("The page"):
        log.info("The page is at %s", stack.enter_context(serving(store, settings)))
        return True
    return False


def _start_log() -> None:
    """Only our own messages: the libraries' hold tokens, addresses and the text of alerts."""
    stamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{stamp}%(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())
