"""What a sensor is for, as the config describes it. Nothing else reads a sensor's kind and object to tell."""

from __future__ import annotations

from enum import Enum, auto

from .config import Sensor


class Role(Enum):
    EXIT = auto()  # an outer door, whether it is a contact, a doormat or a beam that watches it
    TAG = auto()  # a phone or a tag, which may lie anywhere
    MOTION = auto()
    BED = auto()  # a mat that stays on while someone lies on it
    SEAT = auto()  # any other such mat
    DOOR = auto()  # of a room
    MOTOR = auto()  # a fridge's plug, which switches whoever is at home
    THING = auto()  # anything else, which someone must be there to use


def role_of(sensor: Sensor) -> Role:
    match sensor.kind, sensor.object, sensor.reports:
        case "presence", _, _:
            return Role.TAG
        case _, "exit", _:
            return Role.EXIT
        case "motion", _, _:
            return Role.MOTION
        case "pressure", thing, "state":
            return Role.BED if thing == "bed" else Role.SEAT
        case "door", None, _:
            return Role.DOOR
        case "appliance", "fridge", _:
            return Role.MOTOR
        case _:
            return Role.THING
