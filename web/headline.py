"""The first thing on the page: the shared judgement of whether all is well, in a tone and a few words."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection

from ..store.status import Status, Verdict, read_status
from .wording import Words, count

# The tone names a colour and an icon. Only "fine" is green.
_LOOKS: dict[Verdict, tuple[str, str]] = {
    "recording": ("recording", "Recording"),
    "stopped": ("blind", "Not watching"),
    "urgent": ("urgent", "Urgent"),
    "paused": ("blind", "Paused"),
    "blind": ("blind", "Cannot see"),
    "failing": ("blind", "Partly failing"),
    "attention": ("notice", "Worth a look"),
    "fine": ("fine", "Nothing unusual"),
}


class Headline(NamedTuple):
    tone: str
    word: str
    title: str
    details: list[str]
    is_current: bool


def read_headline(connection: Connection, say: Words) -> Headline:
    status = read_status(connection, say.now)
    title, *details = _sentences(status, say)
    return Headline(*_LOOKS[status.verdict], title.rstrip("."), [*details, *status.problems], status.is_current)


def _sentences(status: Status, say: Words) -> list[str]:
    if status.clock is None:
        return ["Kettleon has no results yet", "The first come a few minutes after it starts to watch."]
    checked = f"Last checked {say.when(status.clock)}."
    if status.gaps and status.verdict == "urgent":
        checked += " Kettleon cannot see the home just now."
    match status.verdict:
        case "recording":
            kind = "A simulated home" if say.home.simulated else "A recording"
            return [kind, f"It ended {say.when(status.clock)}. Nothing here describes the present."]
        case "urgent":
            return ["Please check on the home", checked]
        case "attention" if status.alerts:
            return ["Something is worth a look", f"{count(len(status.alerts), 'open notice')}, below. {checked}"]
        case "attention" | "fine":
            return [status.headline, checked]
        case _:
            return [status.headline, "This does not mean that all is well. If in doubt, ring or call in."]
