"""An alert as a message."""

from __future__ import annotations

from ...home.alerts import AlertKind, AnswerKind
from ...home.clock import MINUTE, local
from ...home.config import Config
from ...home.messages import Button, Case, Message

LATE = 2 * MINUTE  # a message sent later than this says when its alert was raised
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
    when = f" (Raised {local(alert.time, config.zone):%A at %H:%M}.)" if now - alert.time > LATE else ""
    if case.resolved_at is not None:
        return Message(
            _title("Earlier", config, case), f"{alert.message}{when} {_ending(config, case)}", tag=_tag(case)
        )
    urgent = alert.severity == "urgent"
    # Android shows at most three buttons.
    kinds: tuple[AnswerKind, ...] = ("expected", "new_normal") if alert.kind == "drift" else ("snooze", "expected")
    buttons = tuple(Button(kind, case.id, int(alert.time)) for kind in ("acknowledge", *kinds))
    title = _title("Urgent" if urgent else "Kettleon", config, case)
    return Message(title, alert.message + when, urgent, _tag(case), buttons)


def ending_message(config: Config, case: Case) -> Message:
    body = f"{_ending(config, case)} The alert was: {case.alert.message}"
    return Message(_title("Over", config, case), body, tag=_tag(case))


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


def _ending(config: Config, case: Case) -> str:
    return f"It ended at {local(case.resolved_at or 0, config.zone):%H:%M}. {case.resolution or ''}".strip()


def _tag(case: Case) -> str:
    return f"kettleon-{case.id}"
