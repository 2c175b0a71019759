"""Finds the access token. It is never part of the config, so that a config can be shared."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import urlsplit

from ...home.errors import ConfigError
from ...home.settings import HomeAssistantSettings

HOW_TO_GET_ONE = "make a long-lived access token in Home Assistant, under your profile, Security"
_MAX_LENGTH = 4096


def is_supervisor(url: str) -> bool:
    """Whether this is the address at which an app of Home Assistant OS reaches it."""
    return urlsplit(url).hostname == "supervisor"


def find_token(settings: HomeAssistantSettings) -> str:
    """The file comes first, since the page writes it. systemd's credential stands in for one that cannot be read."""
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    has_file = settings.token_file and os.access(settings.token_file, os.R_OK)
    if folder and not has_file and (credential := Path(folder, "token")).exists():
        return read_token(credential)
    if settings.token_file:
        return read_token(settings.token_file)
    variable = "SUPERVISOR_TOKEN" if is_supervisor(settings.url) else "KETTLEON_TOKEN"
    if variable in os.environ:
        return checked_token(os.environ[variable], f"${variable}")
    raise ConfigError(f"there is no token: {HOW_TO_GET_ONE}, and name its file in `home_assistant.token_file`")


def read_token(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return checked_token(file.read(_MAX_LENGTH + 1), str(path))
    except OSError as error:
        raise ConfigError(f"cannot read the token file {path}: {error.strerror}") from error


def checked_token(text: str, source: str) -> str:
    token = text.strip()
    if not (0 < len(token) <= _MAX_LENGTH and token.isascii() and token.isprintable() and " " not in token):
        raise ConfigError(f"{source} should hold the token and nothing else; {HOW_TO_GET_ONE}")
    return token
