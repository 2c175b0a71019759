"""Where a simulated home's sensors are, in metres.

The passages run end to end along the x axis, which unfolds a house's two storeys into one. Square rooms lie in a row on
either side, and a room that opens on another lies behind it.
"""

from __future__ import annotations

from collections.abc import Iterable

from ...home.config import Sensor
from .scenario import Scenario

SIDE, PASSAGE_WIDTH = 4.0, 2.0

Box = tuple[float, float, float]  # the x of its near end, its length, and the y of its middle


def room_boxes(opens_on: dict[str, str], passages: Iterable[str]) -> dict[str, Box]:
    """`opens_on` has every room that is no passage. Those that follow one another in it share a wall."""
    boxes: dict[str, Box] = {}
    start, beside = 0.0, (SIDE + PASSAGE_WIDTH) / 2
    for passage in passages:
        rooms = [room for room, nearer in opens_on.items() if nearer == passage]
        bays = max(-(-len(rooms) // 2), min(len(rooms), 2))
        boxes[passage] = start, bays * SIDE, 0.0
        for number, room in enumerate(rooms):
            boxes[room] = start + number % bays * SIDE, SIDE, beside if number < bays else -beside
        start += bays * SIDE
    for room in opens_on.keys() - boxes.keys():
        x, length, y = boxes[opens_on[room]]
        boxes[room] = x, length, y + SIDE * (y / beside)
    return boxes


def place_along_room(scenario: Scenario, key: str) -> float:
    """From 0 to 1: the middle of what a sensor watches."""
    return scenario.chance("place", key).random()


def sees_whole_room(key: str) -> bool:
    return key.endswith("_motion")


def position_of(scenario: Scenario, key: str, sensor: Sensor, box: Box) -> tuple[float, float]:
    (start, length, y), along = box, place_along_room(scenario, key)
    if sees_whole_room(key):
        along = 0.5
    elif key == "front_door":
        along = 0
    elif sensor.kind != "motion":
        y += scenario.chance("across", key).uniform(-SIDE / 4, SIDE / 4)
    return round(start + along * length, 1), round(y, 1)
