"""What a sensor is for, as the config describes it. Nothing else reads a sensor's kind and object to tell."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto

from .alerts import HAZARD_KINDS, MeasureName
from .config import COOKERS, Home, Sensor
from .measures import MEASURES


class Role(Enum):
    EXIT = auto()  # an outer door, whether it is a contact, a doormat or a beam that watches it
    TAG = auto()  # a phone or a tag, which may lie anywhere
    MOTION = auto()
    BED = auto()  # a mat that stays on while someone lies on it
    SEAT = auto()  # any other such mat
    DOOR = auto()  # of a room
    MOTOR = auto()  # a fridge's plug, which switches whoever is at home
    VACUUM = auto()  # a robot's own entity, which is on while it moves and sets off motion sensors
    ALARM = auto()  # a pendant, or a fall, smoke, CO, gas or leak sensor
    THERMOMETER = auto()
    THING = auto()  # anything else, which someone must be there to use


def role_of(sensor: Sensor) -> Role:
    match sensor.kind, sensor.object, sensor.reports:
        case "presence", _, _:
            return Role.TAG
        case "vacuum", _, _:
            return Role.VACUUM
        case "alarm", _, _:
            return Role.ALARM
        case "temperature", _, _:
            return Role.THERMOMETER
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


def tells_of_people(sensor: Sensor) -> bool:
    return role_of(sensor) not in (Role.TAG, Role.MOTOR, Role.VACUUM, Role.ALARM, Role.THERMOMETER)


def senses_hazards(sensor: Sensor) -> bool:
    return sensor.kind in HAZARD_KINDS


def alarms(home: Home) -> list[str]:
    return [key for key, sensor in home.sensors.items() if role_of(sensor) is Role.ALARM]


def thermometers(home: Home) -> list[str]:
    return [key for key, sensor in home.sensors.items() if role_of(sensor) is Role.THERMOMETER]


class SensorRoles:
    """Which of a home's sensors speak of what, as sets of keys. `sensors/roles.py` has them as masks."""

    def __init__(self, home: Home) -> None:
        def where(test: Callable[[Sensor], bool]) -> set[str]:
            return {key for key, sensor in home.sensors.items() if test(sensor)}

        def playing(role: Role) -> set[str]:
            return where(lambda sensor: role_of(sensor) is role)

        def within(kind: str, *objects: str) -> set[str]:
            return where(lambda sensor: home.room_kind(sensor) == kind or sensor.object in objects)

        self.tags, self.exits, self.beds = playing(Role.TAG), playing(Role.EXIT), playing(Role.BED)
        self.pillboxes = where(lambda sensor: sensor.object == "pillbox")
        self.activity = where(tells_of_people) - self.beds  # they go on when someone is up and about
        indoors = self.activity - self.exits
        self.bathroom = indoors & within("bathroom", "toilet", "shower")
        self.kitchen = indoors & within("kitchen", "fridge", *COOKERS)
        self.bedroom = (indoors & within("bedroom", "bed")) - self.bathroom
        self.hall = indoors & within("hall")
        self.living = indoors - self.bathroom - self.kitchen - self.bedroom - self.hall
        self._alone = alone = len(home.residents) == 1
        self.owned = {key: where(lambda sensor, key=key: alone or home.owner(sensor) == key) for key in home.residents}

    def behind(self, measure: MeasureName, resident: str | None) -> set[str]:
        """The sensors that one resident's measure, or the household's, rests on."""
        own = self.owned.get(resident or "", set())
        match measure:
            case "day_bathroom" | "bathroom_stay":
                return self.bathroom
            case "kitchen_use" | "meals":
                return self.kitchen
            case "movement" | "routine" | "day_rest":
                return self.activity
            case "time_out":
                return (self._alone and self.exits) or self.tags & own or self.exits
            case "medication_time":
                return self.pillboxes & own if resident else self.pillboxes.difference(*self.owned.values())
        sleeping = self.beds & own or (set() if self._alone else self.bedroom & own)
        if measure == "night_bathroom":
            return sleeping | self.bathroom
        return sleeping or (self.beds if self.beds and not self.measured_apart(measure) else self.activity)

    def measured_apart(self, measure: MeasureName) -> list[str]:
        """Those with a bed sensor or a pillbox of their own. The household's figure is what is left without them."""
        sensors = self.beds if MEASURES[measure].nightly else self.pillboxes if measure == "medication_time" else set()
        return [resident for resident, own in self.owned.items() if own & sensors]
