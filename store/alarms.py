"""What alarm sensors have said, and the alerts that were passed on from outside the pipeline."""

from __future__ import annotations

from sqlalchemy import Connection, func, or_, select

from ..home.alerts import SOURCES
from ..home.config import Home
from ..home.events import Event, State
from ..home.limits import LATEST
from ..home.messages import StoredAlert
from .alerts import alert_rows
from .events import event_rows
from .outbox import read_alert, recent_alerts
from .sensors import sensor_ids, sensor_rows


def read_words(connection: Connection, home: Home, key: str, start: float, end: float) -> list[Event]:
    """One sensor's events from `start` to just before `end`, without `unavailable`."""
    rows = event_rows.c
    query = select(rows.time, rows.state, rows.reading).where(
        rows.sensor.in_(sensor_ids(connection, (key, *home.sensors[key].formerly))),
        rows.time >= start,
        rows.time < end,
        rows.state != State.UNAVAILABLE.value,
    )
    found = connection.execute(query.order_by(rows.time, rows.turn))
    return [Event(time, key, State(state), reading) for time, state, reading in found]


def note_heard(connection: Connection, word: Event) -> None:
    """An alarm may never go off, so saying that it is off is its sign of working."""
    rows = sensor_rows.c
    is_newer = or_(rows.last_seen.is_(None), rows.last_seen < word.time)
    connection.execute(sensor_rows.update().where(rows.key == word.sensor, is_newer).values(last_seen=word.time))


def last_alarm(connection: Connection, home: Home, key: str, until: float) -> StoredAlert | None:
    """The sensor's latest alert for something that happened by then."""
    rows = alert_rows.c
    own = func.json_extract(rows.evidence, "$[0]").in_((key, *home.sensors[key].formerly))
    query = select(rows.id).where(rows.kind == "alarm", own, rows.since <= until)
    number = connection.scalar(query.order_by(rows.since.desc(), rows.id.desc()).limit(1))
    return None if number is None else read_alert(connection, number)


def open_passed_on(connection: Connection) -> list[StoredAlert]:
    return [stored for stored in recent_alerts(connection, LATEST) if stored.alert.topic.partition(":")[0] in SOURCES]


def deliver_alert(connection: Connection, number: int) -> None:
    connection.execute(alert_rows.update().where(alert_rows.c.id == number).values(deliver=True))
