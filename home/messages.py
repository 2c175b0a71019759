"""What is sent to caregivers, and the record of sending it."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

from .alerts import CLOSING, Alert, Answer, AnswerKind, Severity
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
    def deciding_answer(self) -> Answer | None:
        """The one that counts, as in the `alerts` view. Its author is dealing with the alert."""
        closing = next((answer for answer in self.answers if answer.kind in CLOSING), None)
        return closing or next((answer for answer in self.answers if answer.kind == "acknowledge"), self.snooze)

    @property
    def news(self) -> list[Answer]:
        """The answers that others should know of. A snooze with no note only asks for a reminder."""
        return [answer for answer in self.answers if answer.kind != "snooze" or answer.note]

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
    takes_note: bool = False
    home_id: str = ""  # empty on a message from a release that had none
    recipient: str = ""  # as `recipient_code` gives it

    @property
    def title(self) -> str:
        return "Seen, add a note" if self.takes_note else _BUTTON_TITLES[self.kind]

    @property
    def action(self) -> str:
        """Two buttons of one message may not have the same."""
        addressed = f"_{self.home_id}_{self.recipient}" if self.home_id else ""
        return f"KETTLEON_{self.kind.upper()}_{self.alert_id}_{self.raised_at}{addressed}{'_NOTE' * self.takes_note}"

    @classmethod
    def of(cls, action: str) -> Button | None:
        """None for the buttons of other automations, which arrive in the same event."""
        match = _ACTION.fullmatch(action)
        for kind in _BUTTON_TITLES:
            if match and match[1] == kind.upper():
                return cls(kind, int(match[2]), int(match[3]), bool(match[6]), match[4] or "", match[5] or "")
        return None


_ACTION = re.compile(r"KETTLEON_([A-Z_]+)_([0-9]{1,15})_([0-9]{1,15})(?:_([0-9a-f]{8})_([0-9a-f]{8}))?(_NOTE)?")
_BUTTON_TITLES: dict[AnswerKind, str] = {
    "acknowledge": "Seen it",
    "snooze": "Remind me",
    "expected": "Expected",
    "new_normal": "New normal",
}


def recipient_code(caregiver: str) -> str:
    """Stands for a caregiver in a button, whatever letters their name has and wherever they move in the list."""
    return hashlib.sha256(caregiver.encode()).hexdigest()[:8]


class Tap(NamedTuple):
    """What a `mobile_app_notification_action` event says."""

    action: str
    note: str | None = None


class Message(NamedTuple):
    title: str
    body: str
    urgent: bool = False  # may wake someone
    tag: str | None = None  # on a phone, it replaces the message that had the same tag
    buttons: tuple[Button, ...] = ()
    facts: dict[str, object] | None = None  # for automations and webhooks

    def addressed(self, home_id: str, caregiver: str) -> Message:
        """So that it neither replaces nor answers another home's on the same phone, and a tap says whose it was."""
        buttons = (button._replace(home_id=home_id, recipient=recipient_code(caregiver)) for button in self.buttons)
        return self._replace(tag=self.tag and f"{self.tag}-{home_id}", buttons=tuple(buttons))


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
    return f"{message.body}\n\nTo answer, open {page_url or 'the Kettleon page'}"
