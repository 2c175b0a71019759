"""What the English words in a sensor's name say of its room, its object and its kind."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeVar
from unicodedata import combining, normalize

from ..home.config import COOKERS, ObjectKind, Room, RoomKind, SensorKind

Meaning = TypeVar("Meaning")

_ROOMS: dict[RoomKind, str] = {
    "bathroom": "bathroom bath wc ensuite restroom washroom cloakroom",
    "bedroom": "bedroom",
    "kitchen": "kitchen",
    "living": "living livingroom lounge dining diningroom",
    "office": "office study work",
    "hall": "hall hallway entry entryway entrance corridor landing stairs porch",
    "other": "laundry garage utility basement",
}
_KIND_OF_ROOM: dict[str, RoomKind] = {word: kind for kind, words in _ROOMS.items() for word in words.split()}
_SAME_ROOM = {"bath": "bathroom", "hallway": "hall", "lounge": "living", "livingroom": "living"}
_USUAL_ROOMS: dict[ObjectKind | None, RoomKind] = {
    "bed": "bedroom", "fridge": "kitchen", "dining_chair": "kitchen", "toilet": "bathroom",
    "shower": "bathroom", "sofa": "living", "tv": "living", "exit": "hall", **dict.fromkeys(COOKERS, "kitchen"),
}  # fmt: skip
# In these tables the first match counts, so the more telling words come first.
_OBJECTS: dict[ObjectKind, str] = {
    "dining_chair": "dining_chair dining_table",
    "exit": """front_door back_door main_door outside_door outer_door exit main_entryway main_entrance front_entrance
        patio_door garden_door haustur haustuer wohnungstur eingangstur terrassentur voordeur achterdeur porte_d_entree
        porte_entree puerta_principal puerta_de_entrada porta_d_ingresso porta_ingresso porta_principal ytterdorr
        hoveddor ytterdor ulko_ovi drzwi_wejsciowe""",
    "fridge": "fridge refrigerator freezer kuhlschrank koelkast frigo refrigerateur nevera frigorifico frigorifero",
    "microwave": "microwave mikrowelle magnetron micro_ondes microondas microonde",
    "kettle": "kettle wasserkocher waterkoker bouilloire hervidor bollitore chaleira vattenkokare czajnik",
    "oven": "oven backofen horno forno",
    "hob": "hob cooktop burner kochfeld kookplaat plaque_de_cuisson vitroceramica piano_cottura",
    "stove": "stove cooker herd fornuis cuisiniere",
    "tap": "tap sink faucet basin",
    "toilet": "toilet",
    "shower": "shower bathtub",
    "pillbox": "pillbox pill pills medicine medication medikamente medicijnen pilulier pastillero",
    "wardrobe": "wardrobe closet",
    "cupboard": "cupboard cabinet pantry drawer",
    "bed": "bed bett lit cama letto seng lozko",
    "sofa": "sofa couch canape divano",
    "desk": "desk",
    "chair": "chair armchair",
    "tv": "tv television fernseher televisie televisor televisore",
}
_KINDS: dict[SensorKind, str] = {
    "presence": "person tracker",
    "motion": "motion pir area occupancy",
    "pressure": "pressure mat",
    "appliance": "plug power switch tv kettle microwave",
    "door": "door contact window cupboard cabinet drawer wardrobe",
}
_ALARMS: dict[ObjectKind, str] = {
    "fall": "fall fallen",
    "sos": "sos panic pendant emergency",
    "smoke": "smoke",
    "co": "carbon_monoxide co",
    "gas": "gas_alarm gas_detected gas_detector gas_leak",
    "leak": "leak flood",
}
_BACKGROUND = "temperature temp humidity battery illuminance lux light lamp signal rssi linkquality voltage energy"
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PLAIN_LETTERS = str.maketrans({"ß": "ss", "æ": "ae", "ø": "o", "ł": "l", "œ": "oe"})  # these have no accent to drop


def words_of(name: str) -> str:
    """KitchenAStove as _kitchen_a_stove_, the form that the other functions take."""
    letters = "".join(each for each in normalize("NFKD", name) if not combining(each))
    apart = _WORD_BREAK.sub(" ", letters).lower().translate(_PLAIN_LETTERS)
    return f"_{'_'.join(_WORD.findall(apart))}_"


def object_named(words: str) -> ObjectKind | None:
    return _first(_OBJECTS, words)


def alarm_named(words: str) -> ObjectKind | None:
    return _first(_ALARMS, words)


def kind_named(words: str) -> SensorKind | None:
    return _first(_KINDS, words)


def names_background(words: str) -> bool:
    """Whether it measures something other than people."""
    return bool(_first({True: _BACKGROUND}, words))


def room_named(words: str, thing: ObjectKind | None = None) -> tuple[str, Room] | None:
    """A key and a room: the first that is named, or else where `thing` usually is. BedroomB is `bedroom_b`."""
    if match := re.search(rf"_({'|'.join(_KIND_OF_ROOM)})(?:_room)?(_[a-z]|_\d)?_", words):
        key = _SAME_ROOM.get(match[1], match[1]) + (match[2] or "").replace("_a", "")
        return key, Room(kind=_KIND_OF_ROOM[match[1]])
    usual = _USUAL_ROOMS.get(thing)
    return usual and (usual, Room(kind=usual))


def _first(table: Mapping[Meaning, str], words: str) -> Meaning | None:
    return next((key for key, signs in table.items() if any(f"_{sign}_" in words for sign in signs.split())), None)
