"""The time zone for Home Assistant's data. Its times are all UTC, and a wrong zone turns afternoon into night."""

from __future__ import annotations

import os
from pathlib import Path

from pydantic import ValidationError

from ..adapters.config_file import load_config
from ..adapters.home_assistant.client import HomeAssistant
from ..home.config import Config
from ..home.errors import ConfigError, InputError, KettleonError
from ..store.database import Store
from ..store.description import find_home


class UnknownZoneError(ConfigError):
    """The config, Home Assistant and the database all fail to tell."""


def with_timezone(config: Config, database: Path, home_assistant: HomeAssistant | None = None) -> Config:
    """The config's own zone; or else Home Assistant's; or else the one that the database was given. Never a guess."""
    if config.has_timezone:
        return config
    cause = ""
    if config.home_assistant:
        try:
            with (home_assistant or HomeAssistant(config.home_assistant)).connect() as connection:
                return config.model_copy(update={"timezone": connection.command("get_config")["time_zone"]})
        except KettleonError as error:
            cause = f", and Home Assistant cannot be asked ({error})"
    if zone := _remembered_zone(database):
        return config.model_copy(update={"timezone": zone})
    raise UnknownZoneError(
        f"the home's time zone is not known{cause}; give it with --timezone, or as `timezone` in the config, "
        "such as Europe/London"
    )


def import_zone(config_file: Path | None, database: Path, given: str | None) -> str:
    """`given` is the option `--timezone`."""
    config = load_config(config_file) if config_file else Config()
    if given is None:
        return with_timezone(config, database).timezone
    try:
        zone = Config(timezone=given).timezone
    except ValidationError as error:
        raise InputError(f"--timezone: {error.errors()[0].get('ctx', {})['error']}") from None
    if config.has_timezone and config.timezone != zone:
        raise InputError(f"--timezone is {zone}, but {config_file} says {config.timezone}; leave one of them out")
    return zone


def _remembered_zone(database: Path) -> str | None:
    """UTC does not count, since a database also has it when nobody gave a zone."""
    if not os.access(database, os.R_OK):
        return None
    with Store(database, "create") as store, store.reading() as connection:
        home = find_home(connection)
    return home.timezone if home and home.timezone != "UTC" else None
