"""One finding of the doctor's, for the command and the settings page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .errors import KettleonError


class Check(NamedTuple):
    level: Literal["ok", "note", "warning", "FAILED"]
    topic: str
    text: str  # for the page too, so it names no command
    at_terminal: str = ""  # what someone with a shell can do about it


def guarded(topic: str, checks: Iterator[Check]) -> Iterator[Check]:
    try:
        yield from checks
    except KettleonError as error:
        yield Check("FAILED", topic, f"{error}.", error.at_terminal and f"{error.at_terminal}.")
