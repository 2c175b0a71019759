"""Finds the entities that are further readings of one physical thing, and chooses the one that stands for it.

Taken as sensors of their own, they would bear one another out, and make one bed into four.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ...home.config import Sensor
from ..name_words import room_named, words_of
from .survey import Entity

_SIDES = ("left", "right")
# Words that say which reading of a thing an entity is. These tell even where Home Assistant knows no device;
_PARTS = {*_SIDES, "either", "both", "fast", "normal", "slow", "has", "moving", "still", "target", "presence"}
# these may as well be the names of separate things, unless they are on one device.
_READINGS = {"occupancy", "occupied", "motion", "detected", "contact", "opening", "state", "power", "running"}
_LESSER = {"both", "still", "zone", "fast", "slow"}  # they miss someone who is there, or repeat the plain reading
_PRESENCE_CLASSES = ("occupancy", "presence")


def find_duplicates(sensors: Mapping[str, Sensor], entities: Iterable[Entity] = ()) -> dict[str, str]:
    """For each sensor to leave out, the one to keep in its place. With no `entities`, it goes by the names alone."""
    known = {entity.id: entity for entity in entities}
    about = {key: known.get(key.lower(), Entity(key, key, None, None, None, None)) for key in sensors}
    radars = {entity.device for entity in about.values() if entity.device and entity.device_class in _PRESENCE_CLASSES}
    things = defaultdict(list)
    for key in sorted(sensors, key=lambda key: _rank(about[key])):
        sensor, entity = sensors[key], about[key]
        subject = _subject(entity, is_radar=sensor.kind == "motion" and entity.device in radars)
        things[entity.device, sensor.room, sensor.kind, sensor.object, subject].append(key)
    return {key: kept for keys in things.values() for key, kept in _choose(keys, sensors) if key != kept}


def _subject(entity: Entity, is_radar: bool) -> tuple[str, ...] | str | None:
    """What tells apart the things on one device, such as the doors on an alarm panel or the plugs on a strip."""
    if is_radar:  # its zones and targets have any names, and one board may also serve several rooms
        named = room_named(words_of(entity.id))
        return named[0] if named and named != room_named(words_of(entity.area or "")) else None
    ignored = _PARTS | _READINGS if entity.device else _PARTS
    return tuple(word for word in _words(entity.id) if word not in ignored)


def _rank(entity: Entity) -> tuple[bool, bool, bool, int, str]:
    """The best first. Movement is a sign of life; presence holds as well for someone who has collapsed."""
    words = _words(entity.id)
    moves = entity.device_class == "motion" or "moving" in words
    return (
        bool(_LESSER.intersection(words)),
        not entity.id.startswith("binary_sensor."),
        not moves,
        len(words),
        entity.id,
    )


def _choose(keys: list[str], sensors: Mapping[str, Sensor]) -> Iterator[tuple[str, str]]:
    """The two sides of a thing stay apart, unless they are one person's and an entity covers both."""
    side_of = {key: next((side for side in _SIDES if side in _words(key)), None) for key in keys}
    best = {side: key for key, side in reversed(side_of.items())}
    sides = [best[side] for side in _SIDES if side in best]
    whole = next((key for key in keys if not side_of[key] and "both" not in _words(key)), None)
    owners = {sensors[key].owner for key in sides}
    is_shared = len(sides) == len(_SIDES) and (None in owners or len(owners) > 1)
    for key, side in side_of.items():
        yield key, whole if whole and not is_shared else best[side] if side else (sides or keys)[0]


def _words(entity: str) -> list[str]:
    return words_of(entity.rpartition(".")[2]).strip("_").split("_")
