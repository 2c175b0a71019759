"""What a Home Assistant has: its entities with their areas, and its ways to reach people."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from . import check_in, queries
from .states import COMMANDED_DOMAINS

if TYPE_CHECKING:
    from .client import Connection, Message

_NOBODY_IN_PARTICULAR = ("notify", "persistent_notification")
_UNNAMED = ("", "Home", "Zuhause", "Thuis", "Maison", "Casa", "Hem", "Hjem", "Koti", "Dom", "Domov")


class Entity(NamedTuple):
    id: str
    name: str
    area: str | None
    device_class: str | None
    unit: str | None
    device: str | None
    state: str | None = None


class Survey(NamedTuple):
    time_zone: str
    entities: list[Entity]
    notify_services: list[str]
    notify_entities: dict[str, queries.Notifier]
    is_admin: bool
    for_check_ins: dict[str, str]  # the names of the speakers and lights that could play one, by entity id
    home_name: str | None  # None while it has the name that every home starts with

    @property
    def notify_targets(self) -> dict[str, str]:
        """Words for each notify service and entity that reaches a person, by its channel."""
        services = (name for name in self.notify_services if name not in _NOBODY_IN_PARTICULAR)
        targets = {f"notify.{name}": name.removeprefix("mobile_app_").replace("_", " ") for name in services}
        for entity, about in sorted(self.notify_entities.items()):
            targets.setdefault(entity, f"{about.name}: plain text, with no buttons or alarm")
        return targets

    @property
    def speakers(self) -> dict[str, str]:
        return {key: name for key, name in self.for_check_ins.items() if key not in self.lights}

    @property
    def lights(self) -> dict[str, str]:
        return {key: name for key, name in self.for_check_ins.items() if key.startswith("light.")}


def survey(connection: Connection) -> Survey:
    about = connection.command("get_config")
    services, notifiers = queries.notify_services(connection), queries.notify_entities(connection)
    is_admin = queries.is_admin(connection)  # or else no switch or lock can be known to be worked by hand
    return Survey(
        about["time_zone"],
        [entity for entity in list_entities(connection) if is_admin or not entity.id.startswith(COMMANDED_DOMAINS)],
        services,
        notifiers,
        is_admin,
        check_in.candidates(connection),
        name if (name := about.get("location_name")) not in _UNNAMED else None,
    )


def list_entities(connection: Connection) -> list[Entity]:
    """Without groups, and without those that are about a device itself."""
    areas = {area["area_id"]: area["name"] for area in connection.command("config/area_registry/list")}
    devices = {device["id"]: device for device in connection.command("config/device_registry/list")}
    entries = {entry["entity_id"]: entry for entry in connection.command("config/entity_registry/list")}
    entities = []
    for state in connection.command("get_states"):
        name, about, entry = state["entity_id"], state["attributes"], entries.get(state["entity_id"], {})
        if not entry.get("entity_category") and entry.get("platform") != "mobile_app" and "entity_id" not in about:
            area = areas.get(_area_of(entry, devices))
            details = (about.get("device_class"), about.get("unit_of_measurement"))  # the registry has neither
            called = str(about.get("friendly_name", name))
            entities.append(Entity(name, called, area, *details, entry.get("device_id"), state["state"]))
    return sorted(entities)


def _area_of(entry: Message, devices: dict[str, Message]) -> str | None:
    """An entity inherits its device's area, and a device its parent's."""
    device = devices.get(entry.get("device_id", ""), {})
    parent = devices.get(device.get("parent_device_id", ""), {})
    return entry.get("area_id") or device.get("area_id") or parent.get("area_id")


def slugs(names: Iterable[str]) -> dict[str, str]:
    """A distinct word for each name, fit for an entity id or a config's key."""
    found: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        slug = "_".join(re.findall(r"[a-z0-9]+", plain))[:64].rstrip("_") or f"n{number}"
        while slug in found.values():
            slug += f"_{number}"
        found[name] = slug
    return found
