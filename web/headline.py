"""The first thing on the page: the shared judgement of whether all is well, in a tone and a few words."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection

from ..home.gap_reasons import OUTAGES
from ..home.phrases import count
from ..store.status import Status, read_status
from .wording import Formatter

# The tone names a colour and an icon. Only "fine" is green.
LOOKS: dict[str, tuple[str, str]] = {
    "recording": ("recording", "Recording"),
    "stopped": ("blind", "Not watching"),
    "urgent": ("urgent", "Urgent"),
    "paused": ("blind", "Paused"),
    "blind": ("blind", "Cannot see"),
    "failing": ("blind", "Partly failing"),
    "attention": ("notice", "Worth a look"),
    "reduced": ("notice", "Watching less"),
    "fine": ("fine", "Nothing unusual"),
}


class Headline(NamedTuple):
    tone: str
    word: str
    title: str
    details: list[str]
    is_current: bool
    hears_sensors: bool  # their states are the present ones, even if too few work for the home to be seen
    last_known: float | None


def read_headline(connection: Connection, say: Formatter) -> Headline:
    status = read_status(connection, say.now)
    title, *details = _sentences(status, say)
    is_live = status.verdict not in ("recording", "stopped")
    hears_sensors = is_live and all(gap.reason in OUTAGES for gap in status.gaps)
    if hears_sensors and status.faults:
        details.append(f"Not working: {say.things(sensor.sensor for sensor in status.faults)}.")
    for cause, effect, until in status.reductions if status.verdict != "recording" else ():
        details.append(f"{cause}{f' until {say.when(until, say.now)}' if until else ''}. {effect}")
    tone, word = LOOKS[status.verdict]
    details += status.problems
    return Headline(tone, word, title.rstrip("."), details, status.is_current, hears_sensors, status.last_known)


def _sentences(status: Status, say: Formatter) -> list[str]:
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
        case "attention" | "reduced" | "fine":
            return [status.headline, checked]
        case _:
            return [status.headline, "This does not mean that all is well. If in doubt, ring or call in."]
