"""Starts and stops the page."""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from ..home.errors import ConfigError
from ..home.people import Contact
from ..home.settings import WebSettings
from ..store.database import Store
from .access.guard import check_settings
from .access.ingress import AskUsers
from .app import build_app
from .settings.installation import Installation

__all__ = ["Listeners", "check_settings", "listen", "serve", "serving", "serving_app"]

Listeners = dict[tuple[str, int], socket.socket]  # by the host and port that were asked for

MOST_CONNECTIONS = 100
LONGEST_HEAD = 32 * 1024  # the request line and headers
_SECONDS_TO_FINISH = 3
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serving(
    store: Store,
    settings: WebSettings,
    wall_clock: Callable[[], float] = time.time,
    ask_users: AskUsers | None = None,
    contact: Callable[[], Contact] = Contact,
    installation: Installation | None = None,
    listener: socket.socket | None = None,
) -> AbstractContextManager[str]:
    """A home's page. It has settings only where a service runs."""
    return serving_app(build_app(store, settings, wall_clock, ask_users, contact, installation), settings, listener)


@contextmanager
def serving_app(app: ASGIApp, settings: WebSettings, listener: socket.socket | None = None) -> Iterator[str]:
    """Serves on a thread of its own, and gives the page's address. It listens already when this returns.

    A `listener` that is given stays open afterwards, so that requests wait for the next app and are not refused.
    """
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="critical",  # the app logs its own failures
        access_log=False,  # addresses say who was corrected, and when
        proxy_headers=False,  # the guard must see the true peer
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=LONGEST_HEAD,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    server = uvicorn.Server(config)
    with listener.dup() if listener else listen(settings) as own:
        host, port = _EVERY_ADDRESS.get(settings.host, settings.host), own.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([own],), name="page", daemon=True)
        thread.start()
        try:
            yield f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        finally:
            server.should_exit = True
            thread.join()


def serve(store: Store, settings: WebSettings, contact: Contact, on_ready: Callable[[str], object]) -> None:
    """Serves until Ctrl-C."""
    with suppress(KeyboardInterrupt), serving(store, settings, contact=lambda: contact) as address:
        on_ready(address)
        threading.Event().wait()


def listen(settings: WebSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise ConfigError(
            f"the page cannot listen on {settings.host}, port {settings.port}: {error.strerror};"
            " choose another with `web.host` and `web.port`, or --host and --port"
        ) from error
    # Connections inherit this. Without it, a reply's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
