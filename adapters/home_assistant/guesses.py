"""Which of Home Assistant's entities tell of people, and what each one is, by its device class, name and area."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...home.config import ObjectKind, Room, Sensor
from ..name_words import object_named, room_named, words_of
from .survey import Entity, slugs

_OUTDOORS = re.compile(
    r"_(garden|yard|backyard|patio|terrace|balcony|drive|driveway|outdoors?|outside|porch|street|shed|gate|doorbell|car)_"
)
_SAT_ON = ("bed", "sofa", "chair", "dining_chair", "desk")
_WATTS_IN_USE: dict[ObjectKind | None, float] = {"stove": 100, "tv": 30}  # above standby
_WATTS = {"W": 1, "kW": 1000}
_IN_USE = ("stove", "tv", "tap", "shower", "toilet")


@dataclass
class Guesses:
    rooms: dict[str, Room] = field(default_factory=dict)
    sensors: dict[str, Sensor] = field(default_factory=dict)
    doubtful: dict[str, Sensor] = field(default_factory=dict)  # they may be outdoors, and would hide a still home
    names: dict[str, str] = field(default_factory=dict)  # of the entities, in Home Assistant


def guess(entities: Sequence[Entity]) -> Guesses:
    guesses, keys = Guesses(), slugs(sorted({entity.area for entity in entities if entity.area}))
    for entity in entities:
        words = words_of(f"{entity.id.partition('.')[2]} {entity.name}")
        thing = object_named(words)
        if not (details := _details(entity, thing, words)):
            continue
        guesses.names[entity.id] = entity.name
        if details["kind"] == "vacuum":  # its area is only where it docks
            guesses.sensors[entity.id] = Sensor(**details)
            continue
        outdoors = details.get("object") != "exit" and _OUTDOORS.search(words + words_of(entity.area or ""))
        named = room_named(words_of(entity.area)) if entity.area else room_named(words, details.get("object"))
        room, kind_of_room = named or (None, Room())
        if outdoors or (details["kind"] == "motion" and not entity.area and not room):
            guesses.doubtful[entity.id] = Sensor(**details)
            continue
        key = keys[entity.area] if entity.area else room
        if key:
            guesses.rooms.setdefault(key, kind_of_room)
        guesses.sensors[entity.id] = Sensor(room=key, **details)
    return guesses


def _details(entity: Entity, thing: ObjectKind | None, words: str) -> dict[str, Any] | None:
    """Home Assistant has no class for a bed or an item, so those come from the name."""
    is_mat = thing in _SAT_ON and "_motion_" not in words
    match entity.id.partition(".")[0], entity.device_class:
        case "binary_sensor", "occupancy" | "presence" | None if is_mat:
            return {"kind": "pressure", "object": thing}
        case "binary_sensor", "door" | "opening" | "window" if is_mat and thing != "desk":
            return {"kind": "pressure", "object": thing, "inverted": True}  # a mat on a door contact shuts when pressed
        case "binary_sensor", "motion" | "occupancy" | "presence":
            return {"kind": "motion"}
        case "binary_sensor", "door" | "opening" | "garage_door" if "_window_" not in words:
            return {"kind": "door", "object": thing}
        case "binary_sensor", "vibration" | "moving" if thing:
            return {"kind": "item", "object": thing}
        case "binary_sensor", "running" | "power" | None if thing in _IN_USE:
            return {"kind": "appliance", "object": thing}
        case "sensor", "power" if thing in _WATTS_IN_USE and entity.unit in _WATTS:
            return {"kind": "appliance", "object": thing, "threshold": _WATTS_IN_USE[thing] / _WATTS[entity.unit]}
        case "media_player", "tv":
            return {"kind": "appliance", "object": "tv"}
        case "vacuum", _:
            return {"kind": "vacuum"}
        case "event", "motion":
            return {"kind": "motion", "reports": "pulse"}
        case "event", "button" if thing == "pillbox":
            return {"kind": "item", "object": thing, "reports": "pulse"}
    return None
