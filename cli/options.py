"""Options that several commands share."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..adapters.dialect import DateOrder
from ..home.errors import ConfigError, InputError

ConfigOption = Annotated[
    Path | None, typer.Option("--config", envvar="KETTLEON_CONFIG", metavar="FILE", help="The home's config.")
]
DatabaseOption = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="The database. By default, the one that the config names.")
]
DateOrderOption = Annotated[
    DateOrder | None,
    typer.Option(case_sensitive=False, help="Whether the day or the month comes first in dates such as 03/04/2026."),
]
EncodingOption = Annotated[str, typer.Option(metavar="NAME", help="Of the files, such as utf-16 or windows-1252.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file, whatever it holds.")]


def database_path(database: Path | None, config: Path | None) -> Path:
    if database is None and config is not None:
        from ..adapters.config_file import load_config

        database = load_config(config).database
    if database is None:
        raise InputError("name the database with --db, or give --config a file that has a `database` key")
    return database


def service_database(database: Path | None, config: Path | None) -> Path:
    """A service outlives a mistake in its config, so the commands that ask after it, and answer it, do too."""
    try:
        return database_path(database, config)
    except ConfigError as error:
        from ..adapters.config_file import named_database

        if not (config and (named := named_database(config)) and named.exists()):
            raise ConfigError(f"{error}. To do without the config, name the database with --db") from None
        print(f"kettleon: {error}", file=sys.stderr)
        return named
