"""A config that has all that the service needs."""

from __future__ import annotations

from pathlib import Path

from ..adapters.config_file import load_config
from ..home.config import Config
from ..home.errors import ConfigError
from ..home.service_settings import HomeAssistantSettings


def service_config(path: Path | None, database: Path | None = None) -> tuple[Config, Path, HomeAssistantSettings]:
    """The config, with the two parts of it that other commands can do without."""
    if path is None:
        raise ConfigError("name the config with --config; `kettleon init` writes one")
    config = load_config(path)
    database = database or config.database
    if config.home_assistant and database and config.sensors:
        return config, database, config.home_assistant
    missing = "home_assistant" if not config.home_assistant else "sensors" if database else "database"
    raise ConfigError(f"{path} has no `{missing}`, which the service needs; `kettleon init` writes a whole config")
