"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..home.errors import InputError

ConfigOption = Annotated[
    Path | None, typer.Option("--config", envvar="KETTLEON_CONFIG", metavar="FILE", help="The home's config.")
]
DatabaseOption = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="The database. By default, the one that the config names.")
]


def database_path(database: Path | None, config: Path | None) -> Path:
    if database is None and config is not None:
        from ..adapters.config_file import load_config

        database = load_config(config).database
    if database is None:
        raise InputError("name the database with --db, or give --config a file that has a `database` key")
    return database
