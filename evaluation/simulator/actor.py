"""A body that moves through the house: a resident, a visitor, the pet or a robot. It leaves a trace for sensors."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from ...home.activities import Category
from .floor_plan import OUTSIDE, FloorPlan

# Movements a minute that are large enough for a motion sensor.
WALKING, BUSY, FIDGETING, SITTING, ASLEEP, STILL = 30.0, 3.0, 0.6, 0.12, 0.015, 0.0
_CROSSING_SECONDS = 3, 9
_DOOR_SECONDS = 4, 25


class Stay(NamedTuple):
    start: float
    end: float
    room: str
    activity: str
    movements: float  # a minute


class Use(NamedTuple):
    """A thing is opened, sat on or switched on. It may have no sensor."""

    start: float
    end: float
    thing: str


class Stop(NamedTuple):
    """A collapse."""

    start: float
    seconds: float
    room: str | None


class Actor:
    def __init__(self, plan: FloorPlan, now: float, room: str, chance: Random, opens_doors: bool = True) -> None:
        self.plan, self.now, self.room, self.chance = plan, now, room, chance
        self._shut = plan.shut if opens_doors else ()
        self.liveliness = 1.0
        self.stays: list[Stay] = []
        self.uses: list[Use] = []
        self.stops_ahead: list[Stop] = []  # earliest first
        self.stops: list[Stop] = []  # as they came about

    def about(self, usual: float, spread: float = 0.35) -> float:
        """Lengths of time are skewed: now and then something takes far longer."""
        return usual * self.chance.lognormvariate(0, spread)

    def stay(self, room: str, activity: str, seconds: float, movements: float, *holding: str) -> None:
        """Walks to `room` and spends time there, with the things in `holding` in use throughout."""
        self.walk(room, Category.OTHER if activity in (Category.AWAY, Category.SLEEPING) else activity)
        start, stop = self.now, self.stops_ahead[0] if self.stops_ahead and room != OUTSIDE else None
        stopping = stop is not None and stop.start < start + seconds
        self._pass(activity, stop.start - start if stop and stopping else seconds, movements * self.liveliness)
        self.uses += [Use(start, self.now, thing) for thing in holding if self.now > start]
        if stopping:
            self._collapse(self.stops_ahead.pop(0))

    def touch(self, thing: str, seconds: float) -> None:
        """Sets something going that ends by itself, as a cistern does."""
        self.uses.append(Use(self.now, self.now + self.about(seconds), thing))

    def walk(self, goal: str, activity: str) -> None:
        goal = self.plan.stand_ins.get(goal, goal)
        if goal == self.room:
            return
        if self.room == OUTSIDE:
            self.touch("front_door", self.chance.uniform(*_DOOR_SECONDS))
        else:
            self._pass(activity, self.chance.uniform(*_CROSSING_SECONDS) / 2, WALKING)
        self._open_door(self.room)
        for self.room in self.plan.route(self.room, goal):  # noqa: B020
            self._pass(activity, self.chance.uniform(*_CROSSING_SECONDS), WALKING)
        self._open_door(goal)
        if goal == OUTSIDE:
            self.touch("front_door", self.chance.uniform(*_DOOR_SECONDS))
        self.room = goal
        if goal != OUTSIDE:
            self._pass(activity, self.chance.uniform(*_CROSSING_SECONDS) / 2, WALKING)

    def _open_door(self, room: str) -> None:
        if room.startswith(self._shut):
            self.touch(f"{room}_door", _DOOR_SECONDS[0])

    def _pass(self, activity: str, seconds: float, movements: float) -> None:
        if seconds > 0:
            self.stays.append(Stay(self.now, self.now + seconds, self.room, activity, movements))
            self.now += seconds

    def _collapse(self, stop: Stop) -> None:
        self.walk(stop.room or self.room, Category.OTHER)
        self.stops.append(Stop(self.now, stop.seconds, self.room))
        self._pass(Category.OTHER, stop.seconds, STILL)
