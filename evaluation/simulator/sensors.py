"""From what bodies do to what sets sensors off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.beliefs import NOBODY
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home
from .actor import WALKING, Stay, Use
from .faults import faults_of, rate_of, window
from .floor_plan import OUTSIDE, PLANS, FloorPlan
from .positions import place_along_room, sees_whole_room
from .scenario import Scenario
from .stimuli import stimuli

PET, VISITOR, VACUUM = NOBODY - 1, NOBODY - 2, NOBODY - 3  # causes, beside residents' positions and NOBODY (noise)

_HOLD_SECONDS = (8, 15, 30, 60, 90)  # how long a motion sensor stays on after the last movement; makes differ
_SEEN, _SEEN_NEAR_THE_FLOOR, _SEEN_THROUGH_A_DOOR = 0.9, 0.2, 0.01  # shares of movements
_ZONE_RADIUS = 0.2  # of a room's length, for each motion sensor after its first
_GHOSTS_A_DAY = 0.05  # for a sound motion sensor: sun, draughts and spiders
_RADAR_SECONDS = 90  # for which it keeps hold of someone still


class SimulatedSensors:
    def __init__(self, scenario: Scenario, home: Home) -> None:
        plan = PLANS[scenario.plan]
        self._numbers = {key: number for number, key in enumerate(home.sensors)}
        self._rooms = {room: number for number, room in enumerate((*home.rooms, OUTSIDE))}
        motion = {key: sensor for key, sensor in home.sensors.items() if sensor.kind == "motion"}
        self._motion = np.array([self._numbers[key] for key in motion], np.intp)
        self._hold = np.array([scenario.chance("hold", key).choice(_HOLD_SECONDS) for key in motion])
        self._place = np.array([place_along_room(scenario, key) for key in motion])
        self._radius = np.array([1 if sees_whole_room(key) else _ZONE_RADIUS for key in motion])
        self._sight = np.array(  # (rooms, motion sensors)
            [[_sight(plan, room, sensor.room) for sensor in motion.values()] for room in self._rooms], np.float32
        )
        self._radars = [
            (self._numbers[key], sensor.room, rate_of(fault), *window(fault, scenario))
            for key, sensor in motion.items()
            for fault in faults_of(key, sensor, scenario)
            if fault.kind == "radar"
        ]

    def of_stays(self, stays: Sequence[Stay], cause: int, chance: np.random.Generator) -> NDArray:
        """Movements come at random, each at some place along its room. Nobody walks without one."""
        start, end, rate = np.array([(stay.start, stay.end, stay.movements) for stay in stays]).reshape(-1, 3).T
        room = np.array([self._rooms[stay.room] for stay in stays], np.intp)
        stay = np.repeat(np.arange(len(stays)), chance.poisson((end - start) * rate / MINUTE) + (rate == WALKING))
        time = start[stay] + (end - start)[stay] * chance.random(len(stay))
        place = chance.random(len(stays))[stay] + chance.normal(0, 0.1, len(stay))
        sight = (self._sight * (_SEEN_NEAR_THE_FLOOR if cause in (PET, VACUUM) else _SEEN))[room[stay]]
        movement, sensor = np.nonzero(chance.random(sight.shape, np.float32) < sight)
        in_zone = abs(place.clip(0, 1)[movement] - self._place[sensor]) <= self._radius[sensor]
        movement, sensor = movement[in_zone], sensor[in_zone]
        seen = time[movement] + chance.uniform(0.05, 0.6, len(movement))  # each radio takes its own time
        order = np.lexsort((seen, sensor))
        seen, sensor = seen[order], sensor[order]
        # Movements within one hold are joined at once, which halves the memory of a long simulation.
        first = np.flatnonzero((np.diff(seen, prepend=0) > self._hold[sensor]) | (np.diff(sensor, prepend=-1) != 0))
        until = np.maximum.reduceat(seen + self._hold[sensor], first)
        return stimuli(seen[first], until, self._motion[sensor[first]], cause)

    def of_breathing(self, stays: Sequence[Stay], cause: int, chance: np.random.Generator) -> Iterator[NDArray]:
        """A radar keeps finding whoever is in its room, however still, and losing them again."""
        for sensor, room, rate, first, last in self._radars:
            spells = np.array([(stay.start, stay.end) for stay in stays if stay.room == room]).reshape(-1, 2)
            start, end = spells.clip(first, last).T
            stay = np.repeat(np.arange(len(start)), chance.poisson((end - start) / HOUR * rate))
            found = chance.uniform(start[stay], end[stay])
            lost = found + _RADAR_SECONDS * chance.lognormal(0, 0.6, len(found))
            yield stimuli(found, np.minimum(lost, end[stay]), sensor, cause)

    def of_uses(self, uses: Sequence[Use], cause: int) -> NDArray:
        sensed = [(use.start, use.end, self._numbers[use.thing]) for use in uses if use.thing in self._numbers]
        start, end, sensor = np.array(sensed).reshape(-1, 3).T
        return stimuli(start, end, sensor, cause)

    def noise(self, midnight: float, chance: np.random.Generator) -> NDArray:
        sensor = np.repeat(np.arange(len(self._motion)), chance.poisson(_GHOSTS_A_DAY, len(self._motion)))
        time = midnight + DAY * chance.random(len(sensor))
        return stimuli(time, time + self._hold[sensor], self._motion[sensor], NOBODY)


def _sight(plan: FloorPlan, room: str, sensor_room: str | None) -> float:
    if room == sensor_room:
        return 1
    return _SEEN_THROUGH_A_DOOR * (room != OUTSIDE and plan.next_to(room) == sensor_room)
