"""Shows the results in Home Assistant through its REST API, which takes sensors alone, and needs no broker."""

from __future__ import annotations

from typing import Any

from ..adapters.home_assistant.client import HomeAssistant
from ..adapters.home_assistant.discovery import OwnEntity
from ..home.config import Home
from ..store.database import Store
from ..store.status import read_status
from .entities import read_entities


class Publisher:
    """Such entities vanish when Home Assistant restarts, so all are posted each time. A repeat adds no history."""

    def __init__(self, store: Store, home: Home, home_assistant: HomeAssistant) -> None:
        self._store, self._home, self._home_assistant = store, home, home_assistant
        self._names: dict[str, str] = {}  # of those that have been posted

    def publish(self, now: float, last_sign: float | None) -> None:
        states = self._states(now, last_sign)
        self._names = {entity: attributes["friendly_name"] for entity, (_, attributes) in states.items()}
        self._home_assistant.set_states(states)

    def withdraw(self, now: float, successor: Publisher | None = None) -> None:
        """Entities that nobody will go on posting must not go on saying that all is well."""
        if successor and successor._home_assistant.settings.url == self._home_assistant.settings.url:
            kept = successor._states(now, None)
            successor._names = {entity: name for entity, name in self._names.items() if entity in kept}
            self._names = {entity: name for entity, name in self._names.items() if entity not in kept}
        if names := self._names:
            self._home_assistant.set_states({e: ("unavailable", {"friendly_name": name}) for e, name in names.items()})

    def _states(self, now: float, last_sign: float | None) -> dict[str, tuple[str, dict[str, Any]]]:
        with self._store.reading() as connection:
            entities = read_entities(connection, self._home, read_status(connection, now), last_sign, now)
        prefix = f"sensor.{self._home_assistant.settings.entity_prefix}"
        sensors = (entity for entity in entities if entity.platform == "sensor")
        return {f"{prefix}_{sensor.key}": (sensor.state or "unknown", _attributes(sensor)) for sensor in sensors}


def _attributes(entity: OwnEntity) -> dict[str, Any]:
    name = "Kettleon status" if entity.key == "status" else entity.name  # here no device lends it a name
    kind = {"device_class": entity.device_class} if entity.device_class else {}
    return {"friendly_name": name, "icon": f"mdi:{entity.icon}", **kind, **entity.attributes}
