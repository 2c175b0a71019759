"""Alerts on the command line: the list, caregivers' answers, and the away and visitor modes."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path

from sqlalchemy import Connection

from ..home.alerts import CLOSING, EXCUSABLE, MODES, AnswerKind
from ..home.clock import DAY, HOUR, MINUTE
from ..home.config import Home
from ..home.errors import InputError
from ..home.messages import EVENT_BUS, Attempt, StoredAlert
from ..store import outbox
from ..store.absences import ABSENCE_EFFECT, begin_absence, current_absences, end_absence
from ..store.answers import answer_alert, checked_end, mode_ends, reopen_alert, set_mode
from ..store.database import Store
from ..store.description import read_home
from ..store.progress import read_progress
from ..store.status import MODE_EFFECTS, MODE_NAMES, read_status
from .terminal import printable, table, when

_UNITS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}


def listing(database: Path, days: int) -> Iterator[str]:
    now = time.time()
    with Store(database, "read") as store, store.reading() as connection:
        home, absences = read_home(connection), current_absences(connection, now)
        zone = home.zone
        stored_alerts = outbox.recent_alerts(connection, (read_progress(connection).clock or now) - days * DAY)
        attempts = outbox.read_attempts(connection, stored_alerts, now)
        modes = {MODE_NAMES[mode]: mode_ends(connection, mode, now) for mode in MODES}
    rows = [
        (c.id, when(c.alert.time, zone), c.alert.severity, _state(c, zone, now), _sent(c, attempts), c.alert.message)
        for c in stored_alerts
    ]
    if rows:
        yield from table(("number", "raised", "severity", "state", "sent to", "message"), rows)
    else:
        yield f"No alert is open, and none ended in the last {days} days."
    for stored in stored_alerts:
        for given in (each for each in stored.answers if each.author or each.note):
            words = f"Alert {stored.id}: {given.in_words} at {when(given.time, zone)}"
            yield printable(f'{words}: "{given.note}"' if given.note else f"{words}.")
    yield from (f"{name} is on until {when(end, zone)}." for name, end in modes.items() if end)
    yield from (_absence(home, absence.resident, absence.end) for absence in absences)


def answer(
    database: Path,
    number: int,
    kind: AnswerKind,
    length: str | None = None,
    until: str | None = None,
    by: str | None = None,
    note: str | None = None,
) -> str:
    """Typing an alert's number is confirmation enough."""
    now = time.time()
    with Store(database) as store, store.writing() as connection:
        zone = read_home(connection).zone
        asked = end_time(length, until, zone, now)
        end = answer_alert(connection, number, kind, now, asked, confirmed=True, author=by, note=note).until
        stored = outbox.read_alert(connection, number)
    if kind == "snooze" and not stored.reminder_at(now):
        return f"Alert {number} was raised by a replay, so nothing is sent about it and no reminder will come."
    is_too_long = end and kind == "expected" and stored.alert.kind not in EXCUSABLE
    done = {"acknowledge": "acknowledged", "snooze": "snoozed", "new_normal": "the new normal"}.get(kind, kind)
    lasting = f" until {when(end, zone)}" if end and not is_too_long else ""
    said = printable(f"Alert {number} is {done}{lasting}: {stored.alert.message}")
    if is_too_long:
        said += "\nThat holds only for this once. For a holiday or a stay in hospital, use `kettleon alerts away`."
    return said + f"\nThat closes it. To undo this: kettleon alerts reopen {number}" * (kind in CLOSING)


def reopen(database: Path, number: int) -> str:
    with Store(database) as store, store.writing() as connection:
        successor = reopen_alert(connection, number, time.time())
    return f"Alert {number} is open again{f', as number {successor}' if successor != number else ''}."


def switch_mode(database: Path, mode: AnswerKind, length: str | None, until: str | None, off: bool) -> str:
    if off == bool(length or until):
        raise InputError("say when it ends, with --for (such as 3d) or --until; or end it now with --off")
    now = time.time()
    with Store(database) as store, store.writing() as connection:
        zone = read_home(connection).zone
        end = end_time(length, until, zone, now)
        set_mode(connection, mode, now, end or now)
        standing = _urgent_alerts_stand(connection, now)
    if not end:
        return f"{MODE_NAMES[mode]} is off."
    return f"{MODE_NAMES[mode]} is on until {when(end, zone)}. {MODE_EFFECTS[mode]}{standing}"


def mark_resident_away(database: Path, resident: str, length: str | None, until: str | None, off: bool) -> str:
    if off and (length or until):
        raise InputError("--off ends it now, so give no --for or --until with it")
    now = time.time()
    with Store(database) as store, store.writing() as connection:
        home = read_home(connection)
        key, end = home.find_resident(resident), end_time(length, until, home.zone, now)
        if off:
            state = "is no longer" if end_absence(connection, key, now) else "was not"
            return printable(f"{home.resident_name(key)} {state} marked as away.")
        begin_absence(connection, key, now, end)
        return f"{_absence(home, key, end)} {ABSENCE_EFFECT}{_urgent_alerts_stand(connection, now)}"


def end_time(length: str | None, until: str | None, zone: tzinfo, now: float) -> float | None:
    if length and until:
        raise InputError("give --for or --until, not both")
    if length:
        match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([mhdw])(?:in|ins|inutes?|ours?|ays?|eeks?)?", length.lower())
        if not match:
            raise InputError(f"--for {length!r} is not a length of time such as 90m, 4h or 14d")
        end = now + float(match[1]) * _UNITS[match[2]]
    elif until:
        from ..adapters.timestamps import parse_time  # it needs numpy, which is slow to import

        end = parse_time(until, zone)
    else:
        return None
    return checked_end(end, now)


def _absence(home: Home, resident: str, end: float | None) -> str:
    until = when(end, home.zone) if end else "they are seen to be back"
    return printable(f"{home.resident_name(resident)} is marked as away until {until}.")


def _urgent_alerts_stand(connection: Connection, now: float) -> str:
    urgent = [alert.id for alert in read_status(connection, now).alerts if alert.severity == "urgent"]
    return "".join(f"\nUrgent alert {number} stays open until it is answered as expected." for number in urgent)


def _state(stored: StoredAlert, zone: tzinfo, now: float) -> str:
    if stored.resolved_at is not None:
        return "ended"
    if stored.acknowledged_at is not None:
        return "acknowledged"
    until = stored.reminder_at(now)
    return f"snoozed until {when(until, zone)}" if until else "open"


def _sent(stored: StoredAlert, attempts: Sequence[Attempt]) -> str:
    own = [attempt for attempt in attempts if attempt.alert_id == stored.id and attempt.step != EVENT_BUS]
    reached = dict.fromkeys(attempt.step.caregiver for attempt in own if attempt.error is None)
    return ", ".join(reached) or ("nobody: sending failed" if own else "")
