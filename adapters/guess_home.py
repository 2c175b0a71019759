"""Describes a home from its events alone: from CASAS ids such as M012, and from names such as KitchenAStove."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..home.activities import Label
from ..home.config import COOKERS, Home, ObjectKind, Resident, Room, Sensor, SensorKind
from ..home.errors import InputError
from ..home.events import LEVEL_OF, Events, State
from ..home.limits import MAX_RESIDENTS, MAX_SENSORS
from ..home.spelling import listed
from .casas.entry import CASAS_ID
from .home_assistant.states import PULSE_DOMAINS, VACUUM_DOMAIN
from .name_words import alarm_named, kind_named, names_background, object_named, room_named, words_of

_FAMILIES: dict[str, SensorKind] = {"m": "motion", "ma": "motion", "d": "door", "i": "item", "ad": "appliance"}
_BACKGROUND_FAMILIES = ("t", "p", "l", "ll", "ls", "ba", "batp", "batv", "e", "f", "ss")
_USUAL_KINDS: dict[ObjectKind | None, SensorKind] = {
    "bed": "pressure", "sofa": "pressure", "chair": "pressure", "dining_chair": "pressure", "desk": "pressure",
    "fridge": "door", "exit": "door", "pillbox": "item", **dict.fromkeys(COOKERS, "appliance"),
}  # fmt: skip


class _Heard(NamedTuple):
    """The sorts of thing that a sensor has said."""

    name: str
    on: bool
    off: bool
    numbers: bool
    other_than_0_or_1: bool


def guess_home(events: Events, labels: Sequence[Label], rooms: Mapping[str, str] = {}) -> tuple[Home, list[str]]:
    """The home, and sentences that say what was assumed. `rooms` holds those that the log gives, by sensor."""
    found: dict[str, Room] = {}
    sensors: dict[str, Sensor] = {}
    left_out = []
    for heard in sorted(_hear(events)):
        logged_room = words_of(rooms.get(heard.name, ""))
        if not (sensor := _sensor(heard, logged_room)):
            left_out.append(heard.name)
            continue
        if sensor.kind != "vacuum" and (named := room_named(logged_room + words_of(heard.name), sensor.object)):
            key, found[key] = named
            sensor = sensor.model_copy(update={"room": key})
        sensors[heard.name] = sensor
    people = sorted({label.resident for label in labels if label.resident}, key=lambda key: (len(key), key))
    for what, count, most in (("residents", len(people), MAX_RESIDENTS), ("sensors", len(sensors), MAX_SENSORS)):
        if count > most:
            raise InputError(f"the input names {count} {what}, and the limit is {most}; choose among them in a config")
    residents = {key: Resident(name=key.capitalize()) for key in people or ["r1"]}
    home = Home(residents=residents, rooms=dict(sorted(found.items())), sensors=sensors)
    return home, _assumptions(home, bool(people), left_out)


def _hear(events: Events) -> Iterator[_Heard]:
    said = np.zeros((len(events.names), len(State)), bool)
    said[events.sensor, events.state] = True
    graded = set(np.unique(events.sensor[~np.isnan(events.reading) & (events.reading != 0) & (events.reading != 1)]))
    for number in np.flatnonzero(said.any(axis=1)):
        on, off, numbers = (
            bool(said[number, [state, LEVEL_OF[state]]].any()) for state in (State.ON, State.OFF, State.READING)
        )
        yield _Heard(events.names[number], on, off, numbers, number in graded)


def _sensor(heard: _Heard, logged_room: str) -> Sensor | None:
    """None for what says nothing of people, such as a thermometer."""
    if heard.name.startswith(VACUUM_DOMAIN):
        return Sensor(kind="vacuum")
    words, is_entity = words_of(heard.name), "." in heard.name
    family = match["family"].lower() if (match := CASAS_ID.fullmatch(heard.name)) else ""
    is_pulse = heard.name.startswith(PULSE_DOMAINS)
    zero_or_one = heard.numbers and not heard.other_than_0_or_1
    switches = heard.on or heard.off or zero_or_one
    is_other = kind_named(words) or names_background(words) or object_named(words) == "exit"
    if (alarm := alarm_named(words)) and (heard.on or heard.off) and not is_other:
        return Sensor(kind="alarm", object=alarm, reports="state" if heard.off and not is_pulse else "pulse")
    kind = _FAMILIES.get(family) or kind_named(words)
    thing = object_named(words) or object_named(logged_room)
    # In a CASAS log whatever switches is there to sense people; of Home Assistant's entities, most are not.
    likely = (kind or thing) or (switches and not is_entity)
    if family in _BACKGROUND_FAMILIES or names_background(words) or not likely:
        return None
    # CASAS names a motion sensor after what it looks at, as in BedroomABed and BedroomADoor.
    if re.search(r"room_[a-z]_door", words):
        kind = "motion"
    elif not kind and heard.name.islower():
        kind = _USUAL_KINDS.get(thing)
    return Sensor(
        kind=kind or ("motion" if switches else "appliance"),
        object=thing,
        reports="pulse" if heard.on and not (heard.off or is_entity or family in _FAMILIES) else "state",
        threshold=0.5 if zero_or_one else None,
    )


def _assumptions(home: Home, residents_named: bool, left_out: list[str]) -> list[str]:
    kinds = Counter(sensor.kind for sensor in home.sensors.values())
    roomless = [key for key, sensor in home.sensors.items() if not sensor.room and sensor.kind != "vacuum"]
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
