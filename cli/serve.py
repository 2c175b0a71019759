"""Serves a database's page in the foreground."""

from __future__ import annotations

import math
from pathlib import Path

from ..daemon.routines import refresh
from ..home.settings import WebSettings
from ..store.database import Store
from ..web.server import check_settings, serve


def show(database: Path, settings: WebSettings) -> None:
    """Until Ctrl-C."""
    check_settings(settings)
    with Store(database) as store:
        refresh(store, math.inf)  # up to the end of the record
        serve(store, settings, lambda address: print(f"The page is at {address} (Ctrl-C stops it)", flush=True))
