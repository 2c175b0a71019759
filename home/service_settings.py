"""The `home_assistant` and `storage` sections."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from .section import Section


class HomeAssistantSettings(Section):
    url: str
    token_file: Path | None = None
    ca_file: Path | None = None  # for a certificate that the system does not trust
    history_days: int = Field(default=10, ge=1, le=366)  # how far back the first run, or one after a break, reads
    publish: bool = True
    entity_prefix: str = Field(default="kettleon", pattern=r"^[a-z0-9]+(_[a-z0-9]+)*$", max_length=64)

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        return plain_address(url)


class StorageSettings(Section):
    keep_days: int | None = Field(default=None, ge=30)  # habits are judged against some weeks of the past
    backups: int = Field(default=2, ge=0, le=366)
    backup_folder: Path | None = None


def plain_address(url: str) -> str:
    """An address that is safe to print, and that API paths can be added to."""
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write Home Assistant's address in full, such as http://homeassistant.local:8123")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("give Home Assistant's address alone, with no name, password, ? or #")
    return parts.geturl().rstrip("/").removesuffix("/api")
