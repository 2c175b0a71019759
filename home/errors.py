"""Errors that a user can act on, which commands print as one line, and the logging of all others."""

import logging
import traceback

log = logging.getLogger(__name__)


class KettleonError(Exception):
    """The message names the cause, the place and, where there is one, the fix. It may be shown on the page."""

    def __init__(self, *message: str, at_terminal: str = "") -> None:
        super().__init__(*message)
        self.at_terminal = at_terminal  # what someone with a shell can do about it


class ConfigError(KettleonError):
    """The config is missing or wrong."""


class SettingError(ConfigError):
    """A value was refused. `keys` lead to it, so that a form can show the `problem` beside its field."""

    def __init__(self, problem: str, *keys: str | int) -> None:
        super().__init__(f"{'.'.join(map(str, keys))}: {problem}" if keys else problem)
        self.problem, self.keys = problem, keys


class ChangedMeanwhileError(ConfigError):
    """Saving would overwrite what someone else has changed."""


class InputError(KettleonError):
    """A log, a labels file or an argument cannot be used."""


class StoreError(KettleonError):
    """The database cannot be opened, read or written."""


def log_failure(part: str, error: BaseException) -> None:
    log.error("%s failed with %s at\n%s", part, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
