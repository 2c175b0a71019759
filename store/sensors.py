"""Every sensor that the config names or that has ever reported: its faults, its profile, and which entity it is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import Boolean, Column, Connection, Float, ForeignKey, Integer, Table, Text, select

from ..home.alerts import Doubt, FaultChange, SensorProfile
from ..home.config import Home
from .database import clustered, metadata
from .moments import Moment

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
    # Its SensorProfile; NULL until the pipeline has one.
    Column("edges_only", Boolean),
    Column("inverted", Boolean),
    Column("strays_an_hour", Float),
    Column("scheduled_minutes", Integer),
    Column("twin_of", Text),
)
fault_rows = clustered(
    "fault_rows",
    ("sensor", "time"),
    Column("sensor", Text),
    Column("time", Moment),
    Column("fault", Text),
    Column("since", Moment, nullable=False),
)

entity_rows = Table(
    "entity_rows",
    metadata,
    Column("sensor", Integer, ForeignKey(sensor_rows.c.id), primary_key=True),
    Column("registry_id", Text, nullable=False),
    Column("entity", Text, nullable=False),  # as it was last called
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


def save_profiles(connection: Connection, profiles: Mapping[str, SensorProfile]) -> None:
    """Writes only what has changed, since this is asked every minute."""
    unknown = (None,) * len(SensorProfile._fields)
    for key, *stored in connection.execute(select(*sensor_rows.c["key", *SensorProfile._fields])).all():
        if (profile := profiles.get(key, unknown)) != tuple(stored):
            values = dict(zip(SensorProfile._fields, profile, strict=True))
            connection.execute(sensor_rows.update().where(sensor_rows.c.key == key), values)


def replace_faults(connection: Connection, after: float, changes: Sequence[FaultChange]) -> None:
    each_sensor = fault_rows.c.sensor.in_(select(sensor_rows.c.key))  # lets SQLite search by key, not scan
    connection.execute(fault_rows.delete().where(each_sensor, fault_rows.c.time > after))
    if changes:
        connection.execute(fault_rows.insert().prefix_with("OR REPLACE"), [change._asdict() for change in changes])


def find_entities(connection: Connection, sensors: Collection[str], registry: Mapping[str, str]) -> dict[str, str]:
    """Each sensor's present entity id, given the registry id of every entity.

    An entity that bears the sensor's name comes first, since that is how people replace a broken device.
    """
    named = {sensor.lower() for sensor in sensors}
    moved_to = {number: entity for entity, number in registry.items() if entity not in named}
    query = select(sensor_rows.c.key, entity_rows.c.registry_id).join(entity_rows).order_by(entity_rows.c.sensor)
    known = {key.lower(): number for key, number in connection.execute(query)}
    return {
        sensor: name if name in registry else moved_to.pop(known.get(name, ""), name)
        for sensor in sensors
        for name in [sensor.lower()]
    }


def remember_entities(connection: Connection, entities: Mapping[str, str], registry: Mapping[str, str]) -> None:
    rows = [
        {"sensor": number, "registry_id": registry[entity], "entity": entity}
        for number, entity in zip(sensor_ids(connection, entities), entities.values(), strict=True)
        if entity in registry
    ]
    if rows:
        connection.execute(entity_rows.insert().prefix_with("OR REPLACE"), rows)


def adopt_new_names(connection: Connection, sensors: Collection[str]) -> None:
    """When the config has caught up with a rename, the sensor's history moves to its new name."""
    named = {sensor.lower() for sensor in sensors}
    unseen = named - {key.lower() for key in sensor_keys(connection).values()}
    query = select(sensor_rows.c.id, sensor_rows.c.key, entity_rows.c.entity).join(entity_rows)
    for number, key, entity in connection.execute(query).all():
        if entity in unseen and key.lower() not in named:
            unseen.remove(entity)
            connection.execute(sensor_rows.update().where(sensor_rows.c.id == number).values(key=entity))
            connection.execute(fault_rows.update().where(fault_rows.c.sensor == key).values(sensor=entity))
