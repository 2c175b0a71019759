"""Shows the results in Home Assistant: an entity for the home's status, and one for each resident's activity."""

from __future__ import annotations

from typing import Any

from ..adapters.home_assistant.client import HomeAssistant
from ..adapters.home_assistant.slugs import slugs
from ..home.config import Home
from ..store.database import Store
from ..store.moments import to_text
from ..store.status import Status, read_status

States = dict[str, tuple[str, dict[str, Any]]]


class Publisher:
    """Such entities vanish when Home Assistant restarts, so all are posted each time. A repeat adds no history."""

    def __init__(self, store: Store, home: Home, home_assistant: HomeAssistant) -> None:
        self._store, self._home_assistant = store, home_assistant
        self._prefix = f"sensor.{home_assistant.settings.entity_prefix}"
        self._slugs = slugs(home.residents)

    def publish(self, now: float) -> None:
        self._home_assistant.set_states(self._states(now))

    def withdraw(self, now: float) -> None:
        """A stopped service must not go on saying that all is well."""
        names = {entity: {"friendly_name": about["friendly_name"]} for entity, (_, about) in self._states(now).items()}
        self._home_assistant.set_states({entity: ("unavailable", name) for entity, name in names.items()})

    def _states(self, now: float) -> States:
        with self._store.reading() as connection:
            status = read_status(connection, now)
        about = {
            "friendly_name": "Kettleon status",
            "icon": "mdi:kettle",
            "summary": status.headline,
            "alerts": [alert.message for alert in status.alerts],
            "problems": status.problems,
        }
        return {f"{self._prefix}_status": (status.verdict, about), **self._residents(status)}

    def _residents(self, status: Status) -> States:
        states: States = {}
        for resident in status.residents:
            about: dict[str, Any] = {"friendly_name": f"{resident.name} activity", "icon": "mdi:account"}
            known = status.is_current and resident.activity
            if known:
                about |= {"since": to_text(resident.since), "room": resident.room}
            states[f"{self._prefix}_{self._slugs[resident.resident]}_activity"] = (known or "unknown", about)
        return states
