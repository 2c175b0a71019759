"""Shows the results in Home Assistant: an entity for the home's status, and one for each resident's activity."""

from __future__ import annotations

from typing import Any

from ..adapters.home_assistant.client import HomeAssistant
from ..adapters.home_assistant.survey import slugs
from ..home.config import Home
from ..store.database import Store
from ..store.moments import to_text
from ..store.status import Status, read_status

States = dict[str, tuple[str, dict[str, Any]]]


class Publisher:
    """Such entities vanish when Home Assistant restarts, so all are posted each time. A repeat adds no history."""

    def __init__(self, store: Store, home: Home, home_assistant: HomeAssistant) -> None:
        self._store, self._home_assistant = store, home_assistant
        prefix = f"sensor.{home_assistant.settings.entity_prefix}"
        self._status = f"{prefix}_status"
        self._activities = {key: f"{prefix}_{slug}_activity" for key, slug in slugs(home.residents).items()}
        self._names = {self._status: "Kettleon status"}
        self._names |= {entity: f"{home.resident_name(key)} activity" for key, entity in self._activities.items()}

    def publish(self, now: float) -> None:
        self._home_assistant.set_states(self._states(now))

    def withdraw(self, successor: Publisher | None = None) -> None:
        """Entities that nobody will go on posting must not go on saying that all is well."""
        same_place = successor and successor._home_assistant.settings.url == self._home_assistant.settings.url
        kept = successor._names if successor and same_place else ()
        names = {entity: name for entity, name in self._names.items() if entity not in kept}
        if names:
            self._home_assistant.set_states({e: ("unavailable", {"friendly_name": name}) for e, name in names.items()})

    def _states(self, now: float) -> States:
        with self._store.reading() as connection:
            status = read_status(connection, now)
        about = {
            "friendly_name": self._names[self._status],
            "icon": "mdi:kettle",
            "summary": status.headline,
            "alerts": [alert.message for alert in status.alerts],
            "problems": status.problems,
        }
        return {self._status: (status.verdict, about), **self._residents(status)}

    def _residents(self, status: Status) -> States:
        states: States = {}
        for resident in status.residents:
            entity = self._activities.get(resident.resident)
            if entity is None:  # just added to the config, and the successor's to post
                continue
            about: dict[str, Any] = {"friendly_name": self._names[entity], "icon": "mdi:account"}
            known = status.is_current and resident.activity
            if known:
                about |= {"since": to_text(resident.since), "room": resident.room}
            states[entity] = (known or "unknown", about)
        return states
