"""What each of a home's sensors can tell of people, as masks for the pipeline's arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.config import Home
from ..home.frame import Frame
from ..home.roles import Role, SensorRoles, role_of, tells_of_people

_OUT_OF_A_PETS_WAY = ("tap", "toilet", "shower")

Mask = NDArray[np.bool_]


class Roles:
    """Masks over `Home.sensors`, each of shape (sensors,), and what follows from them."""

    def __init__(self, home: Home) -> None:
        sensors, keys = list(home.sensors.values()), SensorRoles(home)

        def among(some: set[str]) -> Mask:
            return np.array([key in some for key in home.sensors], bool)

        def playing(role: Role) -> Mask:
            return np.array([role_of(sensor) is role for sensor in sensors], bool)

        self.exits, self.tags, self.motion = playing(Role.EXIT), playing(Role.TAG), playing(Role.MOTION)
        self.beds, self.seats, self.doors = playing(Role.BED), playing(Role.SEAT), playing(Role.DOOR)
        self.hazards = playing(Role.ALARM) | playing(Role.THERMOMETER)
        self.vacuums = playing(Role.VACUUM)
        self.mats = self.beds | self.seats
        self.telling = np.array([tells_of_people(sensor) for sensor in sensors], bool)
        self.activity, self.pillboxes = among(keys.activity), among(keys.pillboxes)
        # Those of `activity` that are indoors, by the part of the home that they speak of.
        self.bathroom, self.kitchen, self.bedroom = among(keys.bathroom), among(keys.kitchen), among(keys.bedroom)
        self.hall, self.living = among(keys.hall), among(keys.living)
        self.stateful = np.array([sensor.reports == "state" for sensor in sensors], bool)
        self.rooms = np.array([sensor.room or "" for sensor in sensors], str)
        self.same_room = self.rooms[:, None] == self.rooms  # (sensors, sensors)
        self.room_kinds = np.array([home.room_kind(sensor) for sensor in sensors], str)
        sensed = self.rooms[~self.hazards]
        self.bathrooms = [key for key, room in home.rooms.items() if room.kind == "bathroom" and key in sensed]
        self.objects = np.array([sensor.object or "" for sensor in sensors], str)
        kinds = np.array([sensor.kind for sensor in sensors], str)
        self.appliances = kinds == "appliance"
        # (sensors, sensors): for an outer door, the sensors that would see someone walk up to it
        self.watching = self.same_room & np.outer(self.exits, self.motion & self.stateful)

        plumbing = np.isin(self.objects, _OUT_OF_A_PETS_WAY)
        self.released_by_hand = np.isin(kinds, ("door", "pressure", "item"))  # the others go off by themselves
        self.worked_by_hand = self.released_by_hand | plumbing
        beyond_a_pet = self.telling & (~self.motion | plumbing)
        # Motion may be the pet's, so it is set aside wherever anything else indoors can speak for the people.
        self.wary_of_pets = bool(home.pets and (beyond_a_pet & ~self.exits & ~self.beds).any())
        self.human = beyond_a_pet if self.wary_of_pets else self.telling
        self.tripped_by_pets = self.motion & (self.objects == "") & bool(home.pets)

        self.sure_of_doors = bool(self.stateful[self.exits].all())  # a pulse sensor misses some openings
        self.set_household(home)

    def set_household(self, home: Home) -> None:
        """What depends on who lives here. It changes while one of them is away."""
        sensors = list(home.sensors.values())
        theirs = np.array([home.is_of_household(sensor) for sensor in sensors], bool)
        self.owned = {
            resident: np.array([key in own for key in home.sensors], bool)
            for resident, own in SensorRoles(home).owned.items()
        }
        self.residents = tuple(home.residents)
        self.sole_resident = self.residents[0] if len(self.residents) == 1 else None  # who needs no recognising
        self.people = max(len(home.residents), 1)
        self.beds_in_use = self.beds & theirs
        self.all_have_beds = bool(self.beds_in_use.sum() >= self.people)
        tagged = {sensor.owner for sensor, is_tag in zip(sensors, self.tags & theirs, strict=True) if is_tag}
        self.all_tagged = bool(tagged) and (self.lives_alone or tagged >= set(home.residents))

    @property
    def lives_alone(self) -> bool:
        return self.people == 1

    def stirring(self, frame: Frame) -> Mask:
        """(edges,): someone, or a pet, must have done something to cause it."""
        edges = frame.edges
        return believed(frame) & self.telling[edges.sensor] & (edges.on | self.released_by_hand[edges.sensor])


def believed(frame: Frame) -> Mask:
    """(edges,): its sensor is not doubted. An event from within a gap is still evidence."""
    cell = frame.edge_ticks, frame.edges.sensor
    return frame.trusted[cell] | ~frame.available[cell]


def any_of(table: Mask, sensors: Mask) -> Mask:
    """(ticks,): the table, which is (ticks, sensors), holds for one of these sensors."""
    return np.logical_or.reduce(table.T.compress(sensors, 0))


def all_of(table: Mask, sensors: Mask) -> Mask:
    """(ticks,): it holds for each of them, and there is at least one."""
    return np.logical_and.reduce(table.T.compress(sensors, 0), initial=np.count_nonzero(sensors) > 0)


def held(frame: Frame, sensors: Mask) -> Mask:
    """(ticks,): one of these sensors is on, and believed."""
    return any_of(frame.level & frame.trusted, sensors)
