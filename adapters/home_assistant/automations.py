"""The event with which a Home Assistant automation raises an alert of its own."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from ...home.alerts import Alert, passed_on_topic

RAISE_EVENT = "kettleon_raise_alert"
LONGEST_MESSAGE = 1000
_NO_MESSAGE = f"An automation fired {RAISE_EVENT}, and gave no `message`."


def alert_of(data: Mapping[str, object], now: float) -> Alert:
    """A slip in the automation must not lose its alert, so anything but `severity: notice` is urgent."""
    message = " ".join(str(data.get("message") or "").split())[:LONGEST_MESSAGE] or _NO_MESSAGE
    severity = "notice" if str(data.get("severity")).lower() == "notice" else "urgent"
    subject = hashlib.sha256(f"{severity} {message}".encode()).hexdigest()[:16]
    return Alert(now, passed_on_topic("automation", subject), "automation", severity, message)
