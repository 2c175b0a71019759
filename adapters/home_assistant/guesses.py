"""Which of Home Assistant's entities tell of people or hazards, and what each is, by device class and name."""

from __future__ import annotations

import re
from typing import Any

from ...home.config import COOKERS, ObjectKind, Sensor
from ...home.temperature import BY_SYMBOL
from ..name_words import alarm_named, names_background, object_named, words_of
from .survey import Entity

_SAT_ON = ("bed", "sofa", "chair", "dining_chair", "desk")
_WATTS_IN_USE: dict[ObjectKind | None, float] = {**dict.fromkeys(COOKERS, 100), "tv": 30}  # above standby
_WATTS = {"W": 1, "kW": 1000}
_IN_USE = (*COOKERS, "tv", "tap", "shower", "toilet")
_ALARM_CLASSES = {"smoke": "smoke", "carbon_monoxide": "co", "gas": "gas", "moisture": "leak"}
_MEANT_TO_BE_WET = re.compile(r"_(rain|raining|soil|plant|irrigation)_")
_NOT_THE_AIR = re.compile(
    r"_(device|internal|cpu|chip|water|flow|radiator|valve|floor|target|setpoint|dew|feels|battery|aquarium|tank)_"
)
_OPENED = ("exit", "fridge", "cupboard", "wardrobe", "pillbox")
_WINDOW = re.compile(r"(_window|fenster|raam|_fenetre|_ventana|_finestra|_janela|fonster|_vindue?|_okno)_")
_SWITCH = re.compile(r"(_switch|_dimmer|_rocker|schalter|taster|schakelaar|_interrupt(eu|o)r|_interruttore)_")
_WALL_SWITCH = re.compile(r"_((wall|light)_?switch|(wand|licht)(schalter|schakelaar)|interrupt(eu|o)r|interruttore)_")
_LAMP = re.compile(r"_(lights?|lamp|lampe|licht|lumiere|luz|luce)_")
_PRESSED = {"kind": "item", "reports": "pulse"}  # many go off by themselves, so only going on counts


def guess_sensor(entity: Entity) -> Sensor | None:
    """Without its room or its owner. None for what tells nothing of people or hazards."""
    words = words_of(f"{entity.id.partition('.')[2]} {entity.name}")
    thing = object_named(words)
    if entity.id.startswith("person."):
        return Sensor(kind="presence")
    details = _hazard(entity, thing, words) or _details(entity, thing, words)
    return Sensor(**details) if details else None


def may_run_on_a_timer(entity: Entity) -> bool:
    """A bulb or a plug often has a schedule in its own hub, and a bulb comes on after a power cut."""
    return entity.id.startswith(("light.", "switch.")) and not _WALL_SWITCH.search(
        words_of(f"{entity.id} {entity.name}")
    )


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
        case "binary_sensor", "door" | "opening" | "garage_door" if thing == "exit" or not _WINDOW.search(words):
            return {"kind": "door", "object": thing}
        case "binary_sensor", "window" if thing in _OPENED:  # one contact is sold for both, as either
            return {"kind": "door", "object": thing}
        case "lock", _ if thing in (None, *_OPENED) and "_child_" not in words:
            return {"kind": "door", "object": thing, "reports": "pulse"}  # many lock themselves, so unlocking counts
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
        case "event", "button" | None if _SWITCH.search(words):
            return _PRESSED
        case "switch", "switch" | None if _WALL_SWITCH.search(words) or _LAMP.search(words):
            return _PRESSED
        case "light", _:
            return _PRESSED
    return None
