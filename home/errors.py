"""Errors that a user can act on. Commands print them as one line, with no traceback."""


class KettleonError(Exception):
    """The message names the cause, the place and, where there is one, the fix."""


class ConfigError(KettleonError):
    """The config is missing or wrong."""


class InputError(KettleonError):
    """A log, a labels file or an argument cannot be used."""


class StoreError(KettleonError):
    """The database cannot be opened, read or written."""
