"""An alert as a message.

A message may be read hours after it was sent, and an alert's text never changes, so each says when it was true.
"""

from __future__ import annotations

from datetime import UTC, datetime

from ...home.alerts import LAPSED, AlertKind, Answer, AnswerKind
from ...home.clock import MINUTE, local
from ...home.config import Config
from ...home.messages import Button, Message, StoredAlert
from ...home.phrases import duration

LATE = 2 * MINUTE  # a message sent later than this quotes its alert's text as past
TITLES: dict[AlertKind, str] = {
    "inactivity": "No sign of movement",
    "not_up": "Not up yet",
    "overstay": "A long time in the bathroom",
    "night_exit": "Out at night",
    "not_returned": "Not back yet",
    "returned": "Home again",
    "door_open": "A door is open",
    "missed": "Something was missed",
    "drift": "A habit has changed",
    "sensor_fault": "A sensor needs a look",
    "blind": "The home cannot be seen",
    "offline": "A home is not reporting",
    "alarm": "An alarm has gone off",
    "temperature": "A room is too cold or too hot",
    "left_on": "Something was left on",
    "automation": "From Home Assistant",
    "check_in": "Asked for a sign of life",
}


def alert_message(config: Config, stored: StoredAlert, now: float) -> Message:
    alert = stored.alert
    if stored.resolved_at is not None:
        return Message(
            _title("Earlier", config, stored),
            _ending(config, stored),
            tag=_tag(stored),
            facts=_facts(config, stored, "resolved"),
        )
    if now - alert.time > LATE:
        body = f"Still open on {_moment(config, now)}, after {duration(now - alert.time)}. {as_raised(config, stored)}"
    else:
        body = f"{alert.message} (Raised {_moment(config, alert.time)}.)"
    urgent = alert.severity == "urgent"
    title = _title("Urgent" if urgent else "Kettleon", config, stored)
    notes = [_answer(config, answer) for answer in stored.answers if answer.note]
    body = "\n".join([body, *notes, *(_contact(config) if urgent else ())])
    return Message(title, body, urgent, _tag(stored), _buttons(stored), _facts(config, stored, "raised"))


def answered_message(config: Config, stored: StoredAlert) -> Message:
    """It replaces the call on a phone, so it repeats the alert, and all that has been said of it."""
    lines = [*(_answer(config, answer) for answer in stored.news), as_raised(config, stored)]
    if stored.resolved_at is not None or not stored.deciding_answer:
        prefix, state = _ended(stored), "resolved"
    else:
        prefix = stored.deciding_answer.in_words
        state = "snoozed" if stored.acknowledged_at is None else "acknowledged"
        lines += _contact(config) if stored.alert.severity == "urgent" else []
    title = _title(prefix, config, stored)
    return Message(title, "\n".join(lines), tag=_tag(stored), facts=_facts(config, stored, state))


def ending_message(config: Config, stored: StoredAlert) -> Message:
    """iOS never replaces a critical notification, so this may stand beside the calls that it ends."""
    body = f"{_ending(config, stored)} Earlier messages about it are out of date."
    title = _title(_ended(stored), config, stored)
    return Message(title, body, tag=_tag(stored), facts=_facts(config, stored, "resolved"))


def as_raised(config: Config, stored: StoredAlert) -> str:
    return f'Raised {_moment(config, stored.alert.time)}, it said then: "{stored.alert.message}"'


def event_message(config: Config, stored: StoredAlert, state: str) -> Message:
    alert = stored.alert
    acknowledge = Button("acknowledge", stored.id, int(alert.time))
    return Message(TITLES[alert.kind], alert.message, buttons=(acknowledge,), facts=_facts(config, stored, state))


def _facts(config: Config, stored: StoredAlert, state: str) -> dict[str, object]:
    named = ("kind", "severity", "resident", "measure", "direction", "message")
    return {
        "id": stored.id,
        "home": config.name,
        "state": state,
        **{name: getattr(stored.alert, name) for name in named},
        "raised_at": datetime.fromtimestamp(stored.alert.time, UTC).isoformat(),
        "resolution": stored.resolution,
        "answered_by": stored.deciding_answer and stored.deciding_answer.author,
        "note": next((answer.note for answer in reversed(stored.answers) if answer.note), None),
    }


def _answer(config: Config, answer: Answer) -> str:
    said = f"{answer.in_words} on {_moment(config, answer.time)}"
    return f'{said}: "{answer.note}"' if answer.note else f"{said}."


def _contact(config: Config) -> list[str]:
    address, phone = config.contact
    return [f"{words}: {value}" for words, value in (("Ring the home", phone), ("Address", address)) if value]


def _title(prefix: str, config: Config, stored: StoredAlert) -> str:
    resident = stored.alert.resident
    who = f" ({' '.join(config.resident_name(resident).split())})" if resident else ""
    return config.titled(f"{prefix}: {TITLES[stored.alert.kind]}{who}")


def _buttons(stored: StoredAlert) -> tuple[Button, ...]:
    """Android shows at most three. Closing an urgent alert takes a second step, which a notification cannot offer."""
    seen = Button("acknowledge", stored.id, int(stored.alert.time))
    if stored.alert.severity == "urgent":
        return seen, seen._replace(kind="snooze"), seen._replace(takes_note=True)
    kinds: tuple[AnswerKind, ...] = (
        ("expected", "new_normal") if stored.alert.kind == "drift" else ("snooze", "expected")
    )
    return seen, *(seen._replace(kind=kind) for kind in kinds)


def _ended(stored: StoredAlert) -> str:
    """Nobody knows that an alarm is over, and what lapsed was never put right."""
    return "Answered" if stored.alert.kind in ("alarm", "automation") or stored.resolution == LAPSED else "Over"


def _ending(config: Config, stored: StoredAlert) -> str:
    parts = (
        f"This alert ended on {_moment(config, stored.resolved_at or 0)}.",
        stored.resolution,
        *(_answer(config, answer) for answer in stored.news),
        as_raised(config, stored),
    )
    return " ".join(filter(None, parts))


def _moment(config: Config, time: float) -> str:
    moment = local(time, config.zone)
    return f"{moment:%A} {moment.day} {moment:%B at %H:%M}"


def _tag(stored: StoredAlert) -> str:
    return f"kettleon-{stored.id}"
