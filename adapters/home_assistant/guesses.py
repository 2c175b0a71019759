"""Which of Home Assistant's entities tell of people or hazards, and what each is, by device class, name and area."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...home.config import COOKERS, ObjectKind, Room, Sensor
from ...home.temperature import BY_SYMBOL
from ..name_words import alarm_named, names_background, object_named, room_named, words_of
from .survey import Entity, slugs

_OUTDOORS = re.compile(
    r"_(garden|yard|backyard|patio|terrace|balcony|drive|driveway|outdoors?|outside|porch|street|shed|gate|doorbell|car)_"
)
_SAT_ON = ("bed", "sofa", "chair", "dining_chair", "desk")
_WATTS_IN_USE: dict[ObjectKind | None, float] = {**dict.fromkeys(COOKERS, 100), "tv": 30}  # above standby
_WATTS = {"W": 1, "kW": 1000}
_IN_USE = (*COOKERS, "tv", "tap", "shower", "toilet")
_ALARM_CLASSES = {"smoke": "smoke", "carbon_monoxide": "co", "gas": "gas", "moisture": "leak"}
_MEANT_TO_BE_WET = re.compile(r"_(rain|raining|soil|plant|irrigation)_")
_NOT_THE_AIR = re.compile(
    r"_(device|internal|cpu|chip|water|flow|radiator|valve|floor|target|setpoint|dew|feels|battery|aquarium|tank)_"
)


@dataclass
class Guesses:
    rooms: dict[str, Room] = field(default_factory=dict)
    sensors: dict[str, Sensor] = field(default_factory=dict)
    doubtful: dict[str, Sensor] = field(default_factory=dict)  # they may be outdoors, and would hide a still home
    names: dict[str, str] = field(default_factory=dict)  # of the entities, in Home Assistant


def guess(entities: Sequence[Entity]) -> Guesses:
    guesses, keys = Guesses(), slugs(sorted({entity.area for entity in entities if entity.area}))
    thermometers: dict[str, tuple[Room, str, dict[str, Any]]] = {}  # the first in each room
    for entity in entities:
        words = words_of(f"{entity.id.partition('.')[2]} {entity.name}")
        thing = object_named(words)
        if not (details := _hazard(entity, thing, words) or _details(entity, thing, words)):
            continue
        guesses.names[entity.id] = entity.name
        if details["kind"] == "vacuum":  # its area is only where it docks
            guesses.sensors[entity.id] = Sensor(**details)
            continue
        outdoors = details.get("object") != "exit" and _OUTDOORS.search(words + words_of(entity.area or ""))
        named = room_named(words_of(entity.area)) if entity.area else room_named(words, details.get("object"))
        room, kind_of_room = named or (None, Room())
        if details["kind"] == "temperature":
            if room and not outdoors:
                thermometers.setdefault(keys[entity.area] if entity.area else room, (kind_of_room, entity.id, details))
            continue
        if details["kind"] == "alarm":  # a fire in the shed is a fire
            outdoors = outdoors and details["object"] == "leak"
        if outdoors or (details["kind"] == "motion" and not entity.area and not room):
            guesses.doubtful[entity.id] = Sensor(**details)
            continue
        key = keys[entity.area] if entity.area else room
        if key:
            guesses.rooms.setdefault(key, kind_of_room)
        guesses.sensors[entity.id] = Sensor(room=key, **details)
    # A hall or a bathroom is often cooler than where people stay, so one of those is taken only for want of better.
    lived_in = [key for key, (room, _, _) in thermometers.items() if room.kind in ("living", "bedroom")]
    for key in lived_in or [key for key, (room, _, _) in thermometers.items() if room.kind != "other"][:1]:
        room, entity_id, details = thermometers[key]
        guesses.rooms.setdefault(key, room)
        guesses.sensors[entity_id] = Sensor(room=key, **details)
    return guesses


def guess_sensor(entity: Entity) -> Sensor | None:
    """Without its room or its owner. None for what tells nothing of people or hazards."""
    words = words_of(f"{entity.id.partition('.')[2]} {entity.name}")
    thing = object_named(words)
    if entity.id.startswith("person."):
        return Sensor(kind="presence")
    details = _hazard(entity, thing, words) or _details(entity, thing, words)
    return Sensor(**details) if details else None


def _hazard(entity: Entity, thing: ObjectKind | None, words: str) -> dict[str, Any] | None:
    """Home Assistant has no class for a call for help or a fall, so those come from the name."""
    named = None if names_background(words) else alarm_named(words)
    match entity.id.partition(".")[0], entity.device_class:
        case "binary_sensor", "moisture" if thing == "bed" or _MEANT_TO_BE_WET.search(words):
            return None
        case "binary_sensor", str(device_class) if device_class in _ALARM_CLASSES:
            return {"kind": "alarm", "object": _ALARM_CLASSES[device_class]}
        case "binary_sensor", "safety" | "problem" | "occupancy" | None if named in ("sos", "fall"):
            return {"kind": "alarm", "object": named}
        case "event", "button" | None if named:
            return {"kind": "alarm", "object": named, "reports": "pulse"}
        case "sensor", "temperature" if entity.unit in BY_SYMBOL and not thing and not _NOT_THE_AIR.search(words):
            return {"kind": "temperature", "unit": BY_SYMBOL[entity.unit]}
    return None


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
