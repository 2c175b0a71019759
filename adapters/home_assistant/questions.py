"""What only the family can say of a home, with the likely answers. `init` and the guided set-up ask the same.

Each works on a config as plain data. `among` limits it to the sensors and rooms that are new.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple

from .duplicates import find_duplicates
from .offers import PERSONAL, Offer, add_entry, add_offers, free_key, names_in, section_of
from .survey import Entity

_SHARED = ("room", "object")  # by the readings of one thing


class Belonging(NamedTuple):
    section: str  # `rooms` or `sensors`
    key: str
    name: str
    owner: str | None  # as the config has it, which at first is the guess


def add_residents(config: MutableMapping[str, Any], names: Iterable[str]) -> None:
    """Those whom it does not have yet, under that name or key."""
    for name in names:
        known = names_in(config, "residents")
        if name.casefold() not in {each.casefold() for each in (*known, *known.values())}:
            add_entry(config, "residents", free_key(name, list(known)), {"name": name})


def add_caregivers(config: MutableMapping[str, Any], channels: Sequence[str]) -> None:
    """One for each notify service or entity that nobody has yet, after those who are there."""
    notify = config.get("notify") or {}
    used = {channel for each in section_of(notify, "caregivers").values() for channel in each.get("channels") or ()}
    for channel in (channel for channel in dict.fromkeys(channels) if channel not in used):
        name = channel.removeprefix("notify.")
        short = name.removeprefix("mobile_app_")
        # A phone has both a service and an entity, and neither may take the other's place.
        key = free_key(name if f"notify.{short}" in channels else short, list(section_of(notify, "caregivers")))
        add_entry(notify, "caregivers", key, {"channels": [channel]})
        config["notify"] = notify


def possible_exits(config: Mapping[str, Any], among: Collection[str] | None = None) -> dict[str, bool]:
    """The doors that may lead outside, and whether each is now taken to."""
    return {
        key: entry.get("object") == "exit"
        for key, entry in section_of(config, "sensors").items()
        if entry.get("kind") == "door" and entry.get("object") in (None, "exit") and (among is None or key in among)
    }


def set_exits(config: MutableMapping[str, Any], exits: Collection[str], among: Collection[str] | None = None) -> None:
    for key in {*possible_exits(config, among), *exits}:
        _set(config["sensors"][key], "object", "exit" if key in exits else None)


def belongings(config: Mapping[str, Any], among: Collection[str] | None = None) -> list[Belonging]:
    """Whose these are helps to tell residents apart. A thing in someone's own room is theirs unless it is said."""
    if len(section_of(config, "residents")) < 2:
        return []
    rooms, sensors = section_of(config, "rooms"), section_of(config, "sensors")
    bedrooms = [key for key, room in rooms.items() if room.get("kind") == "bedroom"]
    separate = bedrooms if len(bedrooms) > 1 else []
    things = [("rooms", key) for key, room in rooms.items() if room.get("owner") or key in separate]
    things += [("sensors", key) for key, sensor in sensors.items() if sensor.get("object") in PERSONAL]
    names = {section: names_in(config, section) for section in ("rooms", "sensors")}
    return [
        Belonging(section, key, names[section][key], config[section][key].get("owner"))
        for section, key in things
        if among is None or key in among
    ]


def set_owner(config: MutableMapping[str, Any], section: str, key: str, owner: str | None) -> None:
    _set(config[section][key], "owner", owner)


def settle_duplicates(
    config: MutableMapping[str, Any], offers: Sequence[Offer], entities: Sequence[Entity]
) -> dict[str, str]:
    """Call it last: whether a double bed is one sensor or two depends on who sleeps in it.

    Only the sensors among `offers` are touched. Gives each one that is left out, with the one that stands for it.
    """
    entries = section_of(config, "sensors")
    taken = {offer.entity: offer.changed(**entries[offer.entity]) for offer in offers if offer.entity in entries}
    spare = {
        offer.entity: offer.changed(**{field: getattr(taken[offer.same_as].sensor, field) for field in _SHARED})
        for offer in offers
        if offer.same_as in taken and offer.entity not in taken
    }
    same = find_duplicates({key: offer.sensor for key, offer in (taken | spare).items()}, entities)
    for key in taken.keys() & same.keys():
        if (kept := same[key]) in spare:
            del config["sensors"][key]
            add_offers(config, [spare[kept].changed(owner=taken[key].sensor.owner)])
    now = section_of(config, "sensors")
    left_out = {offer.entity: offer.same_as for offer in offers if offer.same_as} | same
    return {key: kept for key, kept in left_out.items() if key not in now}


def _set(entry: MutableMapping[str, Any], field: str, value: str | None) -> None:
    if value:
        entry[field] = value
    else:
        entry.pop(field, None)
