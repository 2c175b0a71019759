"""The `home_assistant` and `storage` sections."""

from pathlib import Path

from .section import Section


class HomeAssistantSettings(Section):
    url: str
    token_file: Path | None = None


class StorageSettings(Section):
    keep_days: int | None = None
