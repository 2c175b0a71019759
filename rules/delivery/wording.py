"""An alert as a message.

A message may be read hours after it was sent, and an alert's text never changes, so each says when it was true.
"""

from __future__ import annotations

from ...home.alerts import AlertKind, AnswerKind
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
    "alarm": "An alarm has gone off",
    "temperature": "A room is too cold or too hot",
    "left_on": "Something was left on",
    "automation": "From Home Assistant",
    "check_in": "Asked for a sign of life",
}


def alert_message(config: Config, stored: StoredAlert, now: float) -> Message:
    alert = stored.alert
    if stored.resolved_at is not None:
        return Message(_title("Earlier", config, stored), _ending(config, stored), tag=_tag(stored))
    if now - alert.time > LATE:
        body = f"Still open on {_moment(config, now)}, after {duration(now - alert.time)}. {as_raised(config, stored)}"
    else:
        body = f"{alert.message} (Raised {_moment(config, alert.time)}.)"
    urgent = alert.severity == "urgent"
    title = _title("Urgent" if urgent else "Kettleon", config, stored)
    return Message(title, body, urgent, _tag(stored), _buttons(stored))


def ending_message(config: Config, stored: StoredAlert) -> Message:
    """iOS never replaces a critical notification, so this may stand beside the calls that it ends."""
    body = f"{_ending(config, stored)} Earlier messages about it are out of date."
    prefix = "Answered" if stored.alert.kind in ("alarm", "automation") else "Over"  # nobody knows that those are over
    return Message(_title(prefix, config, stored), body, tag=_tag(stored))


def as_raised(config: Config, stored: StoredAlert) -> str:
    return f'Raised {_moment(config, stored.alert.time)}, it said then: "{stored.alert.message}"'


def event_message(config: Config, stored: StoredAlert, state: str) -> Message:
    alert = stored.alert
    named = ("kind", "severity", "resident", "measure", "direction", "message")
    facts = {"id": stored.id, "home": config.name, "state": state, **{name: getattr(alert, name) for name in named}}
    acknowledge = Button("acknowledge", stored.id, int(alert.time)).action
    return Message(TITLES[alert.kind], alert.message, facts={**facts, "acknowledge_action": acknowledge})


def _title(prefix: str, config: Config, stored: StoredAlert) -> str:
    resident = stored.alert.resident
    who = f" ({' '.join(config.resident_name(resident).split())})" if resident else ""
    return config.titled(f"{prefix}: {TITLES[stored.alert.kind]}{who}")


def _buttons(stored: StoredAlert) -> tuple[Button, ...]:
    """Android shows at most three. Closing an urgent alert takes a second step, which a notification cannot offer."""
    kinds: tuple[AnswerKind, ...] = ("snooze", "expected")
    if stored.alert.severity == "urgent":
        kinds = ("snooze",)
    elif stored.alert.kind == "drift":
        kinds = ("expected", "new_normal")
    return tuple(Button(kind, stored.id, int(stored.alert.time)) for kind in ("acknowledge", *kinds))


def _ending(config: Config, stored: StoredAlert) -> str:
    parts = (
        f"This alert ended on {_moment(config, stored.resolved_at or 0)}.",
        stored.resolution,
        as_raised(config, stored),
    )
    return " ".join(filter(None, parts))


def _moment(config: Config, time: float) -> str:
    moment = local(time, config.zone)
    return f"{moment:%A} {moment.day} {moment:%B at %H:%M}"


def _tag(stored: StoredAlert) -> str:
    return f"kettleon-{stored.id}"
