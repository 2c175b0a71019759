"""An alert as a message.

A message may be read hours after it was sent, and an alert's text never changes, so each says when it was true.
"""

from __future__ import annotations

from ...home.alerts import AlertKind, AnswerKind
from ...home.clock import MINUTE, local
from ...home.config import Config
from ...home.messages import Button, Case, Message
from ..phrases import duration

LATE = 2 * MINUTE  # a message sent later than this quotes its alert's text as past
TITLES: dict[AlertKind, str] = {
    "inactivity": "No sign of movement",
    "not_up": "Not up yet",
    "overstay": "A long time in the bathroom",
    "night_exit": "Out at night",
    "not_returned": "Not back yet",
    "door_open": "A door is open",
    "missed": "Something was missed",
    "drift": "A habit has changed",
    "sensor_fault": "A sensor needs a look",
    "blind": "The home cannot be seen",
}


def alert_message(config: Config, case: Case, now: float) -> Message:
    alert = case.alert
    if case.resolved_at is not None:
        return Message(_title("Earlier", config, case), _ending(config, case), tag=_tag(case))
    if now - alert.time > LATE:
        body = f"Still open on {_moment(config, now)}, after {duration(now - alert.time)}. {as_raised(config, case)}"
    else:
        body = f"{alert.message} (Raised {_moment(config, alert.time)}.)"
    urgent = alert.severity == "urgent"
    title = _title("Urgent" if urgent else "Kettleon", config, case)
    return Message(title, body, urgent, _tag(case), _buttons(case))


def ending_message(config: Config, case: Case) -> Message:
    """iOS never replaces a critical notification, so this may stand beside the calls that it ends."""
    body = f"{_ending(config, case)} Earlier messages about it are out of date."
    return Message(_title("Over", config, case), body, tag=_tag(case))


def as_raised(config: Config, case: Case) -> str:
    return f'Raised {_moment(config, case.alert.time)}, it said then: "{case.alert.message}"'


def event_message(case: Case, state: str) -> Message:
    alert = case.alert
    named = ("kind", "severity", "resident", "measure", "direction", "message")
    facts = {"id": case.id, "state": state, **{name: getattr(alert, name) for name in named}}
    acknowledge = Button("acknowledge", case.id, int(alert.time)).action
    return Message(TITLES[alert.kind], alert.message, facts={**facts, "acknowledge_action": acknowledge})


def _title(prefix: str, config: Config, case: Case) -> str:
    resident = case.alert.resident
    who = f" ({' '.join(config.resident_name(resident).split())})" if resident else ""
    return f"{prefix}: {TITLES[case.alert.kind]}{who}"


def _buttons(case: Case) -> tuple[Button, ...]:
    """Android shows at most three. Closing an urgent alert takes a second step, which a notification cannot offer."""
    kinds: tuple[AnswerKind, ...] = ("snooze", "expected")
    if case.alert.severity == "urgent":
        kinds = ("snooze",)
    elif case.alert.kind == "drift":
        kinds = ("expected", "new_normal")
    return tuple(Button(kind, case.id, int(case.alert.time)) for kind in ("acknowledge", *kinds))


def _ending(config: Config, case: Case) -> str:
    parts = (f"This alert ended on {_moment(config, case.resolved_at or 0)}.", case.resolution, as_raised(config, case))
    return " ".join(filter(None, parts))


def _moment(config: Config, time: float) -> str:
    moment = local(time, config.zone)
    return f"{moment:%A} {moment.day} {moment:%B at %H:%M}"


def _tag(case: Case) -> str:
    return f"kettleon-{case.id}"
