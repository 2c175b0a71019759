"""Lets a command ask whether a running service uses the config that the command was given.

The service keeps a digest of its config in a locked file beside the database. The kernel lets go of the lock when the
service dies, so the answer is never stale. The digest covers passwords, so it stays out of the database.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import time
from pathlib import Path
from typing import Literal

from pydantic import SecretStr

from ..home.config import Config
from ..home.errors import StoreError

TIMEOUT = 15  # seconds for a service to take up a config that has only just been saved

OTHER_CONFIG = (
    "the running service is using a different config, so nothing here vouches for it; its status says if it"
    " refused this one, and otherwise it was started with another file"
)

Use = Literal["same", "other", "no service"]


class ConfigInUse:
    """The service's side. Only the holder of the database's pipeline may use it."""

    def __init__(self, database: Path) -> None:
        self._path = _path(database)
        self._descriptor: int | None = None
        self._recorded: Config | None = None

    def record(self, config: Config) -> None:
        if config is self._recorded:
            return
        try:
            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600)
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)  # a command holds it only for an instant
            os.pwrite(self._descriptor, digest(config), 0)
        except OSError as error:
            raise StoreError(f"cannot write {self._path}: {error.strerror}") from error
        self._recorded = config

    def close(self) -> None:
        if self._descriptor is not None:
            self._path.unlink(missing_ok=True)
            os.close(self._descriptor)


def use_of(config: Config, database: Path) -> Use:
    path, ours, deadline = _path(database), digest(config), time.monotonic() + TIMEOUT
    while (theirs := _read(path)) not in (None, ours):
        if time.monotonic() >= deadline:
            return "other"
        time.sleep(0.2)
    return "same" if theirs else "no service"


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return file.read()
            return None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(f"cannot tell which config the service uses, since {path}: {error.strerror}") from error


def _path(database: Path) -> Path:
    return Path(f"{database.resolve()}.running")


def digest(config: Config) -> bytes:
    """Keys keep their order, since it is the order in which caregivers are called."""
    text = json.dumps(config.model_dump(exclude={"database"}), default=_spelt)
    return hashlib.sha256(text.encode()).hexdigest().encode()


def _spelt(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return os.path.realpath(value) if isinstance(value, Path) else str(value)
