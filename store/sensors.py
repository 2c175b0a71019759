"""Every sensor that the config names or that has ever reported, and the faults seen in them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Column, Connection, Integer, Table, Text, select

from ..home.alerts import Doubt, FaultChange
from ..home.config import Home
from .moments import Moment
from .tables import clustered, metadata

sensor_rows = Table(
    "sensor_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("kind", Text),  # NULL for a sensor that the config does not name
    Column("room", Text),
    Column("object", Text),
    Column("owner", Text),
    Column("last_seen", Moment),
    Column("doubt", Text),  # as of the pipeline's clock
    Column("doubt_since", Moment),
)
fault_rows = clustered(
    "fault_rows",
    ("sensor", "time"),
    Column("sensor", Text),
    Column("time", Moment),
    Column("fault", Text),
    Column("since", Moment, nullable=False),
)


def sensor_keys(connection: Connection) -> dict[int, str]:
    return {row.id: row.key for row in connection.execute(select(*sensor_rows.c["id", "key"]))}


def sensor_ids(connection: Connection, names: Iterable[str]) -> list[int]:
    """Whatever their letter case; a new name gets a new row."""
    known = {key.casefold(): number for number, key in sensor_keys(connection).items()}
    names = list(names)
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = connection.execute(sensor_rows.insert(), {"key": name}).lastrowid
    return [known[name.casefold()] for name in names]


def describe_sensors(connection: Connection, home: Home) -> None:
    """A sensor that the config no longer names keeps its room, so that its old events still read well."""
    connection.execute(sensor_rows.update().values(kind=None))
    for key, sensor in home.sensors.items():
        spellings = (*sensor.formerly, key)
        for spelling, number in zip(spellings, sensor_ids(connection, spellings), strict=True):
            kind = sensor.kind if spelling == key else None
            details = {"kind": kind, "room": sensor.room, "object": sensor.object, "owner": home.owner(sensor)}
            connection.execute(sensor_rows.update().where(sensor_rows.c.id == number), {"key": spelling, **details})


def save_doubts(connection: Connection, doubts: Mapping[str, Doubt]) -> None:
    for key, *stored in connection.execute(select(*sensor_rows.c["key", "doubt", "doubt_since"])).all():
        fault, since = doubts.get(key, (None, None))
        if fault != stored[0] or abs((since or 0) - (stored[1] or 0)) >= 1:
            connection.execute(
                sensor_rows.update().where(sensor_rows.c.key == key).values(doubt=fault, doubt_since=since)
            )


def replace_faults(connection: Connection, after: float, changes: Sequence[FaultChange]) -> None:
    each_sensor = fault_rows.c.sensor.in_(select(sensor_rows.c.key))  # lets SQLite search by key, not scan
    connection.execute(fault_rows.delete().where(each_sensor, fault_rows.c.time > after))
    if changes:
        connection.execute(fault_rows.insert().prefix_with("OR REPLACE"), [change._asdict() for change in changes])
