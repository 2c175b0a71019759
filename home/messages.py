"""What is sent to caregivers, and the record of sending it."""

from __future__ import annotations

import re
from typing import NamedTuple

from .alerts import Alert, Answer, AnswerKind, Severity
from .clock import DAY, HOUR, MINUTE
from .errors import KettleonError

SNOOZE: dict[Severity, int] = {"urgent": 30 * MINUTE, "notice": 4 * HOUR, "info": DAY}  # unless told how long


class DeliveryError(KettleonError):
    """A channel did not take a message. The text is stored and logged, so it never holds an address."""


class StoredAlert(NamedTuple):
    """A stored alert, and what has become of it."""

    id: int
    alert: Alert
    resolved_at: float | None = None
    resolution: str | None = None
    answers: tuple[Answer, ...] = ()  # oldest first
    deliver: bool = True  # raised live; nothing is sent for an alert that a replay raised

    @property
    def acknowledged_at(self) -> float | None:
        return next((answer.time for answer in self.answers if answer.kind != "snooze"), None)

    @property
    def snooze(self) -> Answer | None:
        return next((answer for answer in reversed(self.answers) if answer.kind == "snooze"), None)

    @property
    def awaits_answer(self) -> bool:
        """Whether caregivers are still being called about it, now or after a snooze."""
        return self.deliver and self.resolved_at is None and self.acknowledged_at is None

    def reminder_at(self, now: float) -> float | None:
        """When the reminder that a snooze asked for will be sent, if one is still to come."""
        until = self.snooze.until if self.snooze and self.awaits_answer else None
        return until if until is not None and until > now else None


class Button(NamedTuple):
    kind: AnswerKind
    alert_id: int
    raised_at: int  # numbers start again in a new database, so alone they could answer another alert

    @property
    def action(self) -> str:
        return f"KETTLEON_{self.kind.upper()}_{self.alert_id}_{self.raised_at}"

    @classmethod
    def of(cls, action: str) -> Button | None:
        """None for the buttons of other automations, which arrive in the same event."""
        match = re.fullmatch(r"KETTLEON_([A-Z_]+)_([0-9]{1,15})_([0-9]{1,15})", action)
        for kind in BUTTON_TITLES:
            if match and match[1] == kind.upper():
                return cls(kind, int(match[2]), int(match[3]))
        return None


BUTTON_TITLES: dict[AnswerKind, str] = {
    "acknowledge": "Seen it",
    "snooze": "Remind me",
    "expected": "Expected",
    "new_normal": "New normal",
}


class Message(NamedTuple):
    title: str
    body: str
    urgent: bool = False  # may wake someone
    tag: str | None = None  # on a phone, it replaces the message that had the same tag
    buttons: tuple[Button, ...] = ()
    facts: dict[str, object] | None = None  # for automations


class Step(NamedTuple):
    """One way to one person."""

    caregiver: str
    channel: str

    @property
    def needs_home_assistant(self) -> bool:
        return self == EVENT_BUS or self.channel.startswith("notify.")


EVENT_BUS = Step("Home Assistant", "event")


class Attempt(NamedTuple):
    letter: str  # what was being sent, such as "alert:12"
    alert_id: int | None
    time: float
    step: Step
    round: int  # how many times the whole route had been gone through
    error: str | None  # None if the channel took it, which is no proof that anyone read it
    moot: bool = False  # its error says nothing of the channel as it is now: Home Assistant was down, or it was changed


def without_buttons(message: Message, page_url: str | None) -> str:
    """The body, and how else to answer it."""
    if not message.buttons:
        return message.body
    command = f"kettleon alerts acknowledge {message.buttons[0].alert_id}"
    return f"{message.body}\n\nTo answer, open {page_url or 'the Kettleon page'} or run: {command}"
