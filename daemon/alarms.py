"""Raises and ends alarms. The listener calls it as it stores an event, and the engine for what a file has brought."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import Connection

from ..home.alerts import CLOSING, Resolution
from ..home.clock import DAY
from ..home.config import Home
from ..home.messages import StoredAlert
from ..home.phrases import capital, the_sensor
from ..home.roles import alarms
from ..rules.alerts.alarm import SAME_MOMENT, alarm_alert, is_new_call, is_sounding
from ..store.alarms import deliver_alert, last_alarm, note_heard, open_passed_on, read_words
from ..store.alerts import raise_alert, resolve_alert
from ..store.progress import read_progress

NEWS_FOR = DAY  # an older alarm, from before Kettleon watched the home, is shown but rings no phone


def raise_alarms(connection: Connection, home: Home, start: float, end: float, clock: float, live: bool) -> None:
    """For the stored events of that time, each only once. None is stamped before `clock`."""
    words = [word for key in alarms(home) for word in read_words(connection, home, key, start, end)]
    news_since = min(clock - NEWS_FOR, read_progress(connection).clock or clock)  # also over a long downtime
    for event in sorted(words, key=lambda word: word.time):
        key, sensor = event.sensor, home.sensors[event.sensor]
        note_heard(connection, event)
        if not is_sounding(sensor, event):
            continue
        last = last_alarm(connection, home, key, event.time + SAME_MOMENT)
        earlier = read_words(connection, home, key, last.alert.since or 0, event.time) if last else []
        if is_new_call(sensor, event, last, earlier):
            alert = alarm_alert(home, key, event, max(event.time, clock))
            raise_alert(connection, alert, deliver=live and event.time >= news_since)
    if live:
        _send_the_recent(connection, home, clock)


def endings(connection: Connection, home: Home, now: float) -> list[Resolution]:
    """Of the alerts that were passed on. Only an answer ends one, and "seen" only once its sensor has stopped."""
    return [
        Resolution(max(now, stored.alert.time + SAME_MOMENT), stored.alert.topic, reason)
        for stored in open_passed_on(connection)
        for reason in _reasons_to_end(connection, home, stored, now)
    ]


def end_answered(connection: Connection, home: Home, now: float) -> None:
    for resolution in endings(connection, home, now):
        resolve_alert(connection, resolution)


def _reasons_to_end(connection: Connection, home: Home, stored: StoredAlert, now: float) -> Iterator[str]:
    """One or none."""
    given = [answer.kind for answer in stored.answers if answer.time <= now]
    if closing := [reason for kind, reason in CLOSING.items() if kind in given]:
        yield closing[0]
    elif "acknowledge" in given and stored.alert.kind != "sensor_fault" and not _is_on(connection, home, stored, now):
        key = _stateful_sensor(home, stored)
        stopped = f" {capital(the_sensor(home, key))} has stopped." if key else ""
        yield f"Someone has answered it.{stopped}"


def _send_the_recent(connection: Connection, home: Home, now: float) -> None:
    """Of those that a file or old history brought: the ones from the last day, and the ones that are still on."""
    for stored in open_passed_on(connection):
        if not stored.deliver and (
            (stored.alert.since or now) >= now - NEWS_FOR or _is_on(connection, home, stored, now)
        ):
            deliver_alert(connection, stored.id)


def _is_on(connection: Connection, home: Home, stored: StoredAlert, now: float) -> bool:
    """Whether the sensor has not stopped since. If it has begun again, that is a later alert's business."""
    key = _stateful_sensor(home, stored)
    if key is None:
        return False
    latest = last_alarm(connection, home, key, now + DAY)
    if latest and latest.id != stored.id:
        return False
    words = read_words(connection, home, key, stored.alert.since or 0, now + DAY)
    return bool(words) and is_sounding(home.sensors[key], words[-1])


def _stateful_sensor(home: Home, stored: StoredAlert) -> str | None:
    named = (key for key in alarms(home) if {key, *home.sensors[key].formerly} & {*stored.alert.evidence})
    return next((key for key in named if home.sensors[key].reports == "state"), None)
