"""From what bodies do to what sensors say, sound or faulty.

Everything that sets a sensor off is a stimulus: a stretch of time for which it would hold that sensor on. Stimuli that
overlap merge, so two people in a room give one ON and one OFF, and a motion sensor stays on while movement goes on.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.beliefs import NOBODY
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home, Sensor
from .actor import WALKING, Stay, Use
from .floor_plan import OUTSIDE, next_to
from .scenario import Fault, Scenario

PET, VISITOR = NOBODY - 1, NOBODY - 2  # causes, beside residents' positions and NOBODY, which is noise
STIMULUS = np.dtype([("start", "f8"), ("end", "f8"), ("sensor", "i2"), ("cause", "i1")])

_HOLD_SECONDS = (8, 15, 30, 60, 90)  # how long a motion sensor stays on after the last movement; makes differ
_SEEN, _SEEN_OF_A_PET, _SEEN_THROUGH_A_DOOR = 0.9, 0.2, 0.01  # shares of movements
_ZONE_RADIUS = 0.2  # of a room's length, for each motion sensor after its first
_GHOSTS_A_DAY = 0.05  # for a sound motion sensor: sun, draughts and spiders
_SHORTEST = 0.2
_USUAL_RATES = {"flapping": 1800, "ghosts": 5, "lost": 0.2}
_GHOST_SECONDS = 10


def stimuli(start: NDArray, end: NDArray, sensor: NDArray | int, cause: int) -> NDArray:
    made = np.empty(len(start), STIMULUS)
    made["start"], made["end"], made["sensor"], made["cause"] = start, np.maximum(end, start + _SHORTEST), sensor, cause
    return made


class SimulatedSensors:
    def __init__(self, scenario: Scenario, home: Home) -> None:
        self._numbers = {key: number for number, key in enumerate(home.sensors)}
        self._rooms = {room: number for number, room in enumerate((*home.rooms, OUTSIDE))}
        motion = {key: sensor for key, sensor in home.sensors.items() if sensor.kind == "motion"}
        self._motion = np.array([self._numbers[key] for key in motion], np.intp)
        self._hold = np.array([scenario.chance("hold", key).choice(_HOLD_SECONDS) for key in motion])
        self._place = np.array([scenario.chance("place", key).random() for key in motion])
        self._radius = np.array([1 if key.endswith("_motion") else _ZONE_RADIUS for key in motion])
        self._sight = np.array(  # (rooms, motion sensors)
            [[_sight(room, sensor.room) for sensor in motion.values()] for room in self._rooms], np.float32
        )

    def of_stays(self, stays: Sequence[Stay], cause: int, chance: np.random.Generator) -> NDArray:
        """Movements come at random, each at some place along its room. Nobody walks without one."""
        start, end, rate = np.array([(stay.start, stay.end, stay.movements) for stay in stays]).reshape(-1, 3).T
        room = np.array([self._rooms[stay.room] for stay in stays], np.intp)
        stay = np.repeat(np.arange(len(stays)), chance.poisson((end - start) * rate / MINUTE) + (rate == WALKING))
        time = start[stay] + (end - start)[stay] * chance.random(len(stay))
        place = chance.random(len(stays))[stay] + chance.normal(0, 0.1, len(stay))
        sight = (self._sight * (_SEEN_OF_A_PET if cause == PET else _SEEN))[room[stay]]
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

    def of_uses(self, uses: Sequence[Use], cause: int) -> NDArray:
        sensed = [(use.start, use.end, self._numbers[use.thing]) for use in uses if use.thing in self._numbers]
        start, end, sensor = np.array(sensed).reshape(-1, 3).T
        return stimuli(start, end, sensor, cause)

    def noise(self, midnight: float, chance: np.random.Generator) -> NDArray:
        sensor = np.repeat(np.arange(len(self._motion)), chance.poisson(_GHOSTS_A_DAY, len(self._motion)))
        time = midnight + DAY * chance.random(len(sensor))
        return stimuli(time, time + self._hold[sensor], self._motion[sensor], NOBODY)


def _sight(room: str, sensor_room: str | None) -> float:
    if room == sensor_room:
        return 1
    return _SEEN_THROUGH_A_DOOR * (room != OUTSIDE and next_to(room) == sensor_room)


def switches(of_one_sensor: NDArray) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """The times at which a sensor goes on, off, on and so forth, and the cause of each."""
    ordered = of_one_sensor[np.argsort(of_one_sensor["start"], kind="stable")]
    held_until = np.maximum.accumulate(ordered["end"])
    holder = np.maximum.accumulate(np.where(ordered["end"] == held_until, np.arange(len(ordered)), 0))
    first = np.flatnonzero(ordered["start"] > np.append(-np.inf, held_until[:-1]) + _SHORTEST)
    last = np.append(first[1:], len(ordered))[: len(first)] - 1
    time = np.column_stack([ordered["start"][first], held_until[last]])
    return time.ravel(), np.column_stack([ordered["cause"][first], ordered["cause"][holder[last]]]).ravel()


def reports(
    key: str, sensor: Sensor, felt: NDArray, scenario: Scenario
) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.int8]]:
    """The time of each report, whether it says ON, and its cause."""
    faults = [fault for fault in scenario.faults if _strikes(fault, key, sensor)]
    chance = scenario.generator("faults", key)
    for fault in faults:
        felt = _distorted(felt, fault, *_window(fault, scenario), chance)
    time, cause = switches(felt)
    on = np.arange(len(time)) % 2 == 0
    sent = (time < scenario.time(scenario.days)) & (on | (sensor.reports != "pulse"))
    for fault in faults:
        if fault.kind == "lost":
            start, end = _window(fault, scenario)
            sent &= (time < start) | (time >= end) | (chance.random(len(time)) >= _rate(fault))
    return time[sent], on[sent], cause[sent]


def _strikes(fault: Fault, key: str, sensor: Sensor) -> bool:
    return fault.sensor == key or (fault.sensor is None and (fault.kind != "ghosts" or sensor.kind == "motion"))


def _window(fault: Fault, scenario: Scenario) -> tuple[float, float]:
    first, last = (scenario.time(min(day, scenario.days)) for day in (fault.day, fault.day + fault.days))
    return first, last


def _rate(fault: Fault) -> float:
    return _USUAL_RATES[fault.kind] if fault.rate is None else fault.rate


def _distorted(felt: NDArray, fault: Fault, start: float, end: float, chance: np.random.Generator) -> NDArray:
    if fault.kind in ("dead", "flapping"):
        felt = felt[(felt["start"] < start) | (felt["start"] >= end)]
        felt["end"][(felt["start"] < start) & (felt["end"] > start)] = start
    if fault.kind == "stuck":
        on, off = np.array([start]), np.array([end])
    elif fault.kind == "flapping":
        period = HOUR / _rate(fault)
        on = np.arange(start, end, period)
        on += chance.uniform(0, period / 5, len(on))
        off = on + period / 2
    elif fault.kind == "ghosts":
        on = chance.uniform(start, end, chance.poisson((end - start) / HOUR * _rate(fault)))
        off = on + _GHOST_SECONDS
    else:
        return felt
    return np.concatenate([felt, stimuli(on, off, 0, NOBODY)])
