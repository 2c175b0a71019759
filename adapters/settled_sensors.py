"""The sensors that someone has already taken or turned down, so that `init` does not bring one back.

They are listed beside the config, since a line that is deleted from it leaves no trace.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ..home.errors import InputError
from .private_file import write_private


def read_settled(config: Path) -> set[str]:
    try:
        return set(_path(config).read_text("utf-8", "replace").splitlines())
    except FileNotFoundError:
        return set()
    except OSError as error:
        raise InputError(f"cannot read {_path(config)}: {error.strerror}") from error


def write_settled(config: Path, sensors: Iterable[str]) -> None:
    write_private(_path(config), (f"{key}\n" for key in sorted(set(sensors))))


def _path(config: Path) -> Path:
    return config.with_name(f"{config.name}.settled")
