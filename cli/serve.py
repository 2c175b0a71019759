"""Serves a database's page in the foreground."""

from __future__ import annotations

import math
from pathlib import Path

from ..daemon.routines import refresh
from ..home.errors import ConfigError
from ..home.people import Contact
from ..home.settings import WebSettings
from ..store.database import Store
from ..store.logins import Logins
from ..web.access.guard import is_local
from ..web.server import check_settings, serve


def show(database: Path, settings: WebSettings, contact: Contact) -> None:
    """Until Ctrl-C."""
    check_settings(settings)
    if not (
        is_local(settings) or settings.password_file or settings.ingress_from or Logins.beside(database).read().logins
    ):
        raise ConfigError(
            "the page needs a password or a login before other computers may reach it; run `kettleon people invite`,"
            " or run `kettleon password FILE` and name that file in `web.password_file` or with --password-file"
        )
    with Store(database) as store:
        refresh(store, math.inf)  # up to the end of the record
        serve(
            store, settings, contact, lambda address: print(f"The page is at {address} (Ctrl-C stops it)", flush=True)
        )
