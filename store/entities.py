"""Which of Home Assistant's entities each sensor is, by the id that outlasts a rename."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from sqlalchemy import Column, Connection, ForeignKey, Integer, Table, Text, select

from .sensors import fault_rows, sensor_ids, sensor_keys, sensor_rows
from .tables import metadata

entity_rows = Table(
    "entity_rows",
    metadata,
    Column("sensor", Integer, ForeignKey(sensor_rows.c.id), primary_key=True),
    Column("registry_id", Text, nullable=False),
    Column("entity", Text, nullable=False),  # as it was last called
)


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
