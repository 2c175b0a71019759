"""What Home Assistant knows of the sensors besides their states: a thermometer's unit, and a device's battery."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from ...adapters.home_assistant.batteries import find_batteries, is_low
from ...adapters.home_assistant.client import Message
from ...home.alerts import Alert, Resolution, passed_on_topic
from ...home.config import Home
from ...home.phrases import the_sensor
from ...home.roles import Role, role_of, thermometers
from ...home.temperature import BY_SYMBOL, Unit
from ...store.alerts import raise_alert, resolve_alert
from ...store.devices import note_battery, save_units


class Devices:
    """For one connection. `sensors` gives the config's key for each watched entity id."""

    def __init__(
        self, home: Home, sensors: Mapping[str, str], entries: Sequence[Message], states: Sequence[Message]
    ) -> None:
        self._home = home
        self._thermometers = {entity: key for entity, key in sensors.items() if key in thermometers(home)}
        uncharged = {
            entity: key
            for entity, key in sensors.items()
            if role_of(home.sensors[key]) is not Role.VACUUM and not entity.startswith("device_tracker.")
        }
        self._batteries = find_batteries(entries, states, uncharged)
        self._low: dict[str, bool | None] = {entity: None for own in self._batteries.values() for entity in own}
        self._units: dict[str, Unit] = {}
        self.has_news = False
        for state in states:
            self.hear(state)

    def follows(self, entity: str) -> bool:
        return entity in self._low

    def hear(self, state: Message) -> None:
        entity, unit = state["entity_id"], BY_SYMBOL.get(str(state["attributes"].get("unit_of_measurement")))
        if (key := self._thermometers.get(entity)) and unit and self._units.get(key) != unit:
            self._units[key], self.has_news = unit, True
        if entity in self._low and (low := is_low(entity, state["state"])) not in (None, self._low[entity]):
            self._low[entity], self.has_news = low, True

    def store(self, connection: Connection, now: float) -> None:
        if not self.has_news:
            return
        save_units(connection, self._units)
        for key, entities in self._batteries.items():
            if known := [self._low[entity] for entity in entities if self._low[entity] is not None]:
                self._tell(connection, key, any(known), now)
        self.has_news = False

    def _tell(self, connection: Connection, key: str, low: bool, now: float) -> None:
        """One notice for each battery, even if a caregiver closes it before it is changed."""
        topic, name = passed_on_topic("battery", key), the_sensor(self._home, key)
        if not note_battery(connection, key, low):
            return
        if low:
            message = f"The battery of {name} is low. Change it before the sensor stops."
            raise_alert(connection, Alert(now, topic, "sensor_fault", "notice", message), deliver=True)
        else:
            resolve_alert(connection, Resolution(now, topic, f"The battery of {name} is good again."))
