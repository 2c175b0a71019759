"""One line of the doctor's report."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...home.errors import KettleonError


class Check(NamedTuple):
    level: Literal["ok", "note", "warning", "FAILED"]
    topic: str
    text: str


def guarded(topic: str, checks: Iterator[Check]) -> Iterator[Check]:
    try:
        yield from checks
    except KettleonError as error:
        yield Check("FAILED", topic, f"{error}.")
