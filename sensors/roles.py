"""What a home's sensors can tell of people."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.config import Home
from ..home.frame import Frame
from ..home.sight import telling

_OUT_OF_A_PETS_WAY = ("tap", "toilet", "shower")

Mask = NDArray[np.bool_]


class Senses:
    """Masks over `Home.sensors`, each of shape (sensors,), and what follows from them."""

    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        kinds = np.array([sensor.kind for sensor in sensors], str)
        objects = np.array([sensor.object or "" for sensor in sensors], str)
        self.stateful = np.array([sensor.reports == "state" for sensor in sensors], bool)
        self.motion, self.tags = kinds == "motion", kinds == "presence"
        self.exits = objects == "exit"
        self.mats = (kinds == "pressure") & self.stateful
        self.beds, self.seats = self.mats & (objects == "bed"), self.mats & (objects != "bed")
        self.sure_of_doors = bool(self.stateful[self.exits].all())  # a pulse sensor misses some openings
        rooms = np.array([sensor.room or "" for sensor in sensors], str)
        # (sensors, sensors): for an outer door, the sensors that would see someone walk up to it
        self.watching = (rooms[:, None] == rooms) & np.outer(self.exits, self.motion & self.stateful & ~self.exits)
        self.telling = telling(sensors)
        by_hand = self.telling & (~self.motion | np.isin(objects, _OUT_OF_A_PETS_WAY) | self.exits)
        # Motion may be the pet's, so it is set aside wherever anything else indoors can speak for the people.
        self.wary_of_pets = bool(home.pets and (by_hand & ~self.exits & ~self.beds).any())
        self.human = by_hand if self.wary_of_pets else self.telling
        self.released_by_hand = np.isin(kinds, ("door", "pressure", "item"))  # the others go off by themselves
        self.worked_by_hand = self.released_by_hand | np.isin(objects, _OUT_OF_A_PETS_WAY)
        self.lives_alone = len(home.residents) <= 1
        self.all_have_beds = bool(self.beds.sum() >= max(len(home.residents), 1))
        tagged = {sensor.owner for sensor in sensors if sensor.kind == "presence"}
        self.all_tagged = bool(tagged) and (self.lives_alone or tagged >= set(home.residents))


def any_of(table: Mask, sensors: Mask) -> Mask:
    """(ticks,): the table, which is (ticks, sensors), holds for one of these sensors."""
    return np.logical_or.reduce(table[:, sensors], axis=1)


def held(frame: Frame, sensors: Mask) -> Mask:
    """(ticks,): one of these sensors is on, and believed."""
    return any_of(frame.level & frame.trusted, sensors)
