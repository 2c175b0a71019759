"""What Home Assistant last said of each sensor's device: a thermometer's unit, and whether the battery is low."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import Boolean, Column, Connection, ForeignKey, Integer, Table, Text, select
from sqlalchemy.dialects.sqlite import insert

from ..home.temperature import Unit
from .database import metadata
from .sensors import sensor_ids, sensor_rows

device_rows = Table(
    "device_rows",
    metadata,
    Column("sensor", Integer, ForeignKey(sensor_rows.c.id), primary_key=True),
    Column("unit", Text),
    Column("battery_low", Boolean),
)


def save_units(connection: Connection, units: Mapping[str, Unit]) -> None:
    for number, unit in zip(sensor_ids(connection, units), units.values(), strict=True):
        _save(connection, number, unit=unit)


def read_units(connection: Connection) -> dict[str, Unit]:
    query = select(sensor_rows.c.key, device_rows.c.unit).join(device_rows).where(device_rows.c.unit.is_not(None))
    return {row.key: row.unit for row in connection.execute(query)}


def note_battery(connection: Connection, key: str, low: bool) -> bool:
    """Returns whether that is a change."""
    (number,) = sensor_ids(connection, [key])
    was_low = bool(connection.scalar(select(device_rows.c.battery_low).where(device_rows.c.sensor == number)))
    if low != was_low:
        _save(connection, number, battery_low=low)
    return low != was_low


def _save(connection: Connection, number: int, **values: object) -> None:
    statement = insert(device_rows).values(sensor=number, **values)
    connection.execute(statement.on_conflict_do_update([device_rows.c.sensor], set_=values))
