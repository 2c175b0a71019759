"""Describes a home from its log alone: from CASAS ids such as M012, and from names such as KitchenAStove."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..home.activities import Label
from ..home.config import Home, ObjectKind, Resident, Room, RoomKind, Sensor, SensorKind
from ..home.errors import InputError
from ..home.events import Events, State
from ..home.limits import MAX_RESIDENTS, MAX_SENSORS
from ..home.spelling import listed
from .casas.entry import CASAS_ID

Kind = TypeVar("Kind", bound=str)

_FAMILIES: dict[str, SensorKind] = {"m": "motion", "ma": "motion", "d": "door", "i": "item", "ad": "appliance"}
_BACKGROUND_FAMILIES = ("t", "p", "l", "ll", "ls", "ba", "batp", "batv", "e", "f", "ss")
# In each table the first match counts, so the more telling words come first.
_BACKGROUND = "temperature temp humidity battery illuminance lux light lamp signal rssi linkquality voltage energy"
_ROOMS: dict[RoomKind, str] = {
    "bathroom": "bathroom bath wc ensuite restroom washroom",
    "bedroom": "bedroom",
    "kitchen": "kitchen",
    "living": "living livingroom lounge dining diningroom",
    "office": "office study work",
    "hall": "hall hallway entry entryway entrance corridor landing stairs porch",
    "other": "laundry garage utility basement",
}
_SAME_ROOM = {"bath": "bathroom", "hallway": "hall", "lounge": "living", "livingroom": "living"}
_OBJECTS: dict[ObjectKind, str] = {
    "dining_chair": "dining_chair dining_table",
    "exit": "front_door back_door main_door outside_door outer_door exit",
    "fridge": "fridge refrigerator freezer",
    "stove": "stove oven hob cooker burner microwave kettle",
    "tap": "tap sink faucet basin",
    "toilet": "toilet",
    "shower": "shower bathtub",
    "pillbox": "pillbox pill pills medicine medication",
    "wardrobe": "wardrobe closet",
    "cupboard": "cupboard cabinet pantry drawer",
    "bed": "bed",
    "sofa": "sofa couch",
    "desk": "desk",
    "chair": "chair armchair",
    "tv": "tv television",
}
_KINDS: dict[SensorKind, str] = {
    "presence": "person tracker",
    "motion": "motion pir area occupancy",
    "pressure": "pressure mat",
    "appliance": "plug power switch tv kettle microwave",
    "door": "door contact window cupboard cabinet drawer wardrobe",
}
_USUAL_KINDS: dict[ObjectKind | None, SensorKind] = {
    "bed": "pressure", "sofa": "pressure", "chair": "pressure", "dining_chair": "pressure", "fridge": "door",
    "pillbox": "item",
    "desk": "pressure", "stove": "appliance", "exit": "door",
}  # fmt: skip
_USUAL_ROOMS: dict[ObjectKind | None, RoomKind] = {
    "bed": "bedroom", "fridge": "kitchen", "stove": "kitchen", "toilet": "bathroom", "shower": "bathroom",
    "sofa": "living", "tv": "living", "exit": "hall",
}  # fmt: skip


def guess_home(events: Events, labels: Sequence[Label], rooms: Mapping[str, str] = {}) -> tuple[Home, list[str]]:
    """The home, and sentences that say what was assumed. `rooms` holds those that the log gives, by sensor."""
    said = np.zeros((len(events.names), len(State)), bool)
    said[events.sensor, events.state] = True
    found: dict[str, Room] = {}
    sensors: dict[str, Sensor] = {}
    left_out = []
    for name, states in sorted(zip(events.names, said.tolist(), strict=True)):
        if sensor := _sensor(name, rooms.get(name, ""), states, found):
            sensors[name] = sensor
        elif any(states):
            left_out.append(name)
    named = sorted({label.resident for label in labels if label.resident}, key=lambda key: (len(key), key))
    for what, count, most in (("residents", len(named), MAX_RESIDENTS), ("sensors", len(sensors), MAX_SENSORS)):
        if count > most:
            raise InputError(f"the input names {count} {what}, and the limit is {most}; choose among them in a config")
    residents = {key: Resident(name=key.capitalize()) for key in named or ["r1"]}
    home = Home(residents=residents, rooms=dict(sorted(found.items())), sensors=sensors)
    return home, _assumptions(home, bool(named), left_out)


def _sensor(name: str, logged_room: str, states: list[bool], rooms: dict[str, Room]) -> Sensor | None:
    """None for what says nothing of people, such as a thermometer. Adds the sensor's room to `rooms`."""
    words = _words(name)
    match = CASAS_ID.fullmatch(name)
    family = match["family"].lower() if match else ""
    says_on, says_off = (states[State.ON] or states[State.FOUND_ON]), (states[State.OFF] or states[State.FOUND_OFF])
    switches = says_on or says_off
    kind = _FAMILIES.get(family) or _first(_KINDS, words)
    thing = _first(_OBJECTS, words) or _first(_OBJECTS, _words(logged_room))
    background = family in _BACKGROUND_FAMILIES or (_first({"": _BACKGROUND}, words) is not None)
    # In a CASAS log whatever switches is there to sense people; of Home Assistant's entities, most are not.
    if background or not ((switches and "." not in name) or ((switches or states[State.READING]) and (kind or thing))):
        return None
    room = _room(_words(logged_room), thing, rooms) or _room(words, thing, rooms)
    if kind == "door" and not thing and re.search(r"room_[a-z]_door", words):
        kind = "motion"  # CASAS names a motion sensor over a doorway BedroomADoor
    if not kind and name.islower():  # CASAS names a motion sensor after what it looks at, as in BedroomABed
        kind = _USUAL_KINDS.get(thing)
    kind = kind or ("motion" if switches else "appliance")
    pulse = says_on and not says_off and "." not in name and family not in _FAMILIES
    return Sensor(kind=kind, room=room, object=thing, reports="pulse" if pulse else "state")


def _room(words: str, thing: ObjectKind | None, rooms: dict[str, Room]) -> str | None:
    """BedroomA is `bedroom` and BedroomB is `bedroom_b`."""
    for kind, signs in _ROOMS.items():
        if match := re.search(rf"_({signs.replace(' ', '|')})(?:_room)?(_[a-z]|_\d)?_", words):
            key = _SAME_ROOM.get(match[1], match[1]) + (match[2] or "").replace("_a", "")
            rooms[key] = Room(kind=kind)
            return key
    if words.strip("_") and (usual := _USUAL_ROOMS.get(thing)):
        rooms[usual] = Room(kind=usual)
        return usual
    return None


def _words(name: str) -> str:
    """KitchenAStove as _kitchen_a_stove_."""
    return f"_{'_'.join(re.findall(r'[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+', name)).lower()}_"


def _first(table: Mapping[Kind, str], words: str) -> Kind | None:
    return next((kind for kind, signs in table.items() if any(f"_{sign}_" in words for sign in signs.split())), None)


def _assumptions(home: Home, residents_named: bool, left_out: list[str]) -> list[str]:
    kinds = Counter(sensor.kind for sensor in home.sensors.values())
    roomless = [key for key, sensor in home.sensors.items() if not sensor.room]
    pulses = [key for key, sensor in home.sensors.items() if sensor.reports == "pulse"]
    sentences = [
        f"Residents, from the labels: {listed(home.residents)}." if residents_named else "One resident, r1.",
        kinds and f"Sensors, from their names: {listed(f'{count} {kind}' for kind, count in kinds.most_common())}.",
        home.rooms and f"Rooms, from the names: {listed(home.rooms)}.",
        roomless and f"No room is known for {listed(roomless)}; a config that gives rooms tells far more.",
        pulses and f"Pulses, as they never say OFF: {listed(pulses)}.",
        left_out and f"Stored, but not taken for signs of people: {listed(left_out)}.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]
