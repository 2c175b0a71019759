"""What Home Assistant is shown of a home: one list, whether it goes by the REST API or by MQTT discovery."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row

from ..adapters.home_assistant.discovery import OwnEntity
from ..adapters.home_assistant.survey import slugs
from ..home.alerts import MODES, Measure
from ..home.clock import local
from ..home.config import Home
from ..home.measures import format_value
from ..home.roles import SensorRoles
from ..store.answers import mode_ends
from ..store.moments import to_text
from ..store.status import MODE_NAMES, Status
from ..store.trends import read_measures

LONGEST_STATE = 255  # Home Assistant's limit


def latest_measures(connection: Connection, home: Home, now: float) -> list[Measure]:
    """Yesterday's, except that last night's take the place of the night before's once they are ready."""
    today = local(now, home.zone).date()
    people = [*home.residents, None]
    found = (each for key in people for each in read_measures(connection, key, today - timedelta(days=1), today))
    return list({(measure.resident, measure.name): measure for measure in found}.values())


def gravest_first(alerts: Iterable[Row[Any]]) -> list[Row[Any]]:
    """Then the newest. Answering one does not move the others, so a second tap cannot answer one that is unread."""
    return sorted(alerts, key=lambda alert: (alert.severity != "urgent", -alert.id))


def read_entities(
    connection: Connection, home: Home, status: Status, last_sign: float | None, now: float
) -> list[OwnEntity]:
    about = {
        "summary": status.headline,
        "alerts": [alert.message for alert in status.alerts],
        "problems": status.problems,
    }
    sign = to_text(last_sign) if last_sign and status.is_current else None
    entities = [
        OwnEntity("status", "Status", "kettle", status.verdict, about),
        OwnEntity("last_sign_of_life", "Last sign of life", "walk", sign, device_class="timestamp"),
        _open_alert(status),
        *_residents(home, status, latest_measures(connection, home, now)),
    ]
    for mode, icon in zip(MODES, ("bag-suitcase", "account-group"), strict=True):
        end = mode_ends(connection, mode, now)
        state, until = ("ON", to_text(end)) if end else ("OFF", None)
        entities.append(OwnEntity(mode, MODE_NAMES[mode], icon, state, {"until": until}, platform="switch"))
    return entities


def _open_alert(status: Status) -> OwnEntity:
    state, about = "none", {}
    for alert in gravest_first(status.alerts)[:1]:
        state = alert.message[:LONGEST_STATE]
        about = {name: getattr(alert, name) for name in ("id", "kind", "severity", "resident")}
        about |= {"raised_at": to_text(alert.raised_at), "acknowledged": alert.acknowledged_at is not None}
    return OwnEntity("alert", "Open alert", "bell", state, about)


def _residents(home: Home, status: Status, measures: list[Measure]) -> Iterator[OwnEntity]:
    believed = {row.resident: row for row in status.residents if status.is_current and row.activity}
    taken = {(measure.resident, measure.name): measure for measure in measures}
    for key, slug in slugs(home.residents).items():
        name, row = home.resident_name(key), believed.get(key)
        about: dict[str, Any] = {"since": row.since and to_text(row.since), "room": row.room} if row else {}
        yield OwnEntity(f"{slug}_activity", f"{name} activity", "account", row.activity if row else None, about)
        yield OwnEntity(f"{slug}_room", f"{name} room", "door", row.room if row else None)
        yield from _night(taken, key, f"{slug}_", f"{name} ")
    together = set(home.residents) - set(SensorRoles(home).measured_apart("wake_time"))  # with no bed sensor each
    if not home.residents or (together and len(home.residents) > 1):
        yield from _night(taken, None, "", "Household ")


def _night(taken: dict[Any, Measure], resident: str | None, prefix: str, whose: str) -> Iterator[OwnEntity]:
    for key, name, icon in (
        ("getting_up", "wake_time", "weather-sunset-up"),
        ("night_trips", "night_bathroom", "toilet"),
    ):
        measure = taken.get((resident, name))
        state = format_value(measure.name, measure.value) if measure and measure.value is not None else None
        about = {"day": measure.day.isoformat()} if measure else {}
        yield OwnEntity(prefix + key, whose + key.replace("_", " "), icon, state, about)
