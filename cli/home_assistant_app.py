"""What is different about running as an app of Home Assistant OS. config.yml sets the variables that are read here."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ..adapters.config_file import named_database
from ..adapters.supervisor import set_own_options
from ..home.errors import KettleonError
from ..store.snapshot import take_up_snapshot


def app_database(config: Path | None) -> Path:
    """A backup must work during set-up, and with a mistake in the config."""
    return (config and config.exists() and named_database(config)) or _data_folder() / "home.db"


def prepare_app(supervisor: str, config: Path | None, database: Path | None) -> None:
    if take_up_snapshot(database or app_database(config)):
        print("The database was restored from a backup.", file=sys.stderr)
    _turn_on_once(supervisor)


def _turn_on_once(supervisor: str) -> None:
    """Both are off in a new app, and no manifest can change that. After this, they are the user's to choose."""
    done = _data_folder() / "options-set"
    if not done.exists():
        try:
            set_own_options(supervisor, watchdog=True, ingress_panel=True)
            done.touch()
        except (KettleonError, OSError) as error:
            print(f"Turn on Watchdog and Show in sidebar on the app's page, since {error}.", file=sys.stderr)


def _data_folder() -> Path:
    return Path(os.environ.get("STATE_DIRECTORY", "."))
