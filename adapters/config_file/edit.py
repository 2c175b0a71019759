"""Changes the config file in place: checked first, with its comments, in one step, and with a copy of the last."""

from __future__ import annotations

import copy
import fcntl
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from ...home.config import Config
from ...home.errors import ChangedMeanwhileError, ConfigError, SettingError
from ...home.limits import MAX_CONFIG_BYTES
from ..private_file import replacing
from .load import interpret, naming_the_line, read_text
from .yaml_patch import Values, patch_yaml, write_yaml
from .yaml_tree import LineError


def previous_copy(path: Path) -> Path:
    return path.with_name(f"{path.name}.previous")


def holds_secrets(config: Config) -> bool:
    channels = (channel for caregiver in config.notify.caregivers.values() for channel in caregiver.channels)
    has_password = config.notify.heartbeat_url or any(broker.password for broker in config.mqtt)
    return bool(has_password) or any("://" in channel.get_secret_value() for channel in channels)


class ConfigFile:
    """The file as it is now. Change what `values` gives, and `save` it. A missing file starts as `template`."""

    def __init__(self, path: Path, template: str = "") -> None:
        self.path = path
        with naming_the_line(path):
            self._found = self._read()
            self.text = template if self._found is None else self._found
            values, self.config = interpret(self.text, path)
        self._values = values or {}

    def values(self) -> dict[str, Any]:
        """A copy, as plain data with only the keys that are written. Numbers and truth values are text in it."""
        return copy.deepcopy(self._values)

    def save(
        self,
        values: Values,
        check: Callable[[Config], object] = lambda config: None,
        use: Callable[[], object] = lambda: None,
    ) -> Config:
        """Nothing is written unless the values make a config, and `check` lets it pass.

        `use` is called once it is written. If that raises, the file and its copy are put back as they were.
        """
        try:
            wanted, config = interpret(write_yaml(values), self.path)
        except LineError as error:
            raise SettingError(error.problem, *error.keys) from None
        check(config)
        text, said = self._patched(values, wanted or {}, config)
        if len(text.encode()) > MAX_CONFIG_BYTES:
            raise SettingError(f"the config would be over {MAX_CONFIG_BYTES // 1024} kB, which is its limit")
        with ExitStack() as undo:
            if text != self._found:
                self._write(text, holds_secrets(config) and not holds_secrets(self.config), undo)
            use()
            undo.pop_all()
        self._found = self.text = text
        self._values, self.config = said, config
        return config

    def _patched(self, values: Values, wanted: Values, config: Config) -> tuple[str, dict[str, Any]]:
        """The new text, and its values in its own order."""
        newline = "\r\n" if "\r\n" in self.text else "\n"
        old = re.sub("\r\n?", "\n", self.text.removeprefix("\N{BYTE ORDER MARK}"))
        old += "\n" if old and not old.endswith("\n") else ""
        for keep_aliases in (True, False):  # they cannot stay if their anchor is changed, moved or removed
            with suppress(LineError):
                text = patch_yaml(old, self._values, _as_given(values, wanted, self._values), keep_aliases)
                said, made = interpret(text, self.path)
                if (said := said or {}) == wanted and repr(made) == repr(config):  # `repr` minds the order
                    return text.replace("\n", newline), said
        raise SettingError(f"{self.path.name} is written in a way that Kettleon cannot change; tell whoever wrote it")

    def _write(self, text: str, is_secret: bool, undo: ExitStack) -> None:
        with _locked(self.path.resolve().parent):
            if self._read() != self._found:
                raise ChangedMeanwhileError(f"{self.path} was changed meanwhile, so nothing was written")
            if self._found is not None:
                _replace(previous_copy(self.path), self._found.encode(), self.path, undo=undo)
            _replace(self.path, text.encode(), self.path, is_secret, undo)

    def _read(self) -> str | None:
        return read_text(self.path) if os.path.lexists(self.path) else None


def _as_given(given: Any, meant: Any, old: Any) -> Any:
    """What has not changed keeps its old form; the rest is written as it was given, such as a relative path."""
    if repr(meant) == repr(old):
        return old
    if isinstance(given, dict) and isinstance(meant, dict):
        before = old if isinstance(old, dict) else {}
        return {key: _as_given(given.get(key, each), each, before.get(key, ...)) for key, each in meant.items()}
    return given


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise ConfigError(f"cannot write in {folder}: {error.strerror}") from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
        os.fsync(descriptor)  # or a power cut could bring the old file back
    finally:
        os.close(descriptor)


def _replace(path: Path, content: bytes, like: Path, hide: bool = False, undo: ExitStack | None = None) -> None:
    """With the owner and mode of `like`, so that root's edit does not lock the service out."""
    with replacing(path) as draft:
        old = path.read_bytes() if os.access(path, os.R_OK) else None
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        if like.exists():
            about = like.stat()
            with suppress(PermissionError):
                os.chown(draft, about.st_uid, about.st_gid)
            draft.chmod(stat.S_IMODE(about.st_mode) & ~(stat.S_IRWXO if hide else 0))
    if undo and old is None:
        undo.callback(path.unlink)
    elif undo and old is not None:
        undo.callback(_replace, path, old, like)
