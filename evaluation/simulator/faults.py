"""From what sets a sensor off to what it says, sound or faulty."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.beliefs import NOBODY
from ...home.clock import HOUR, MINUTE
from ...home.config import Sensor
from .scenario import Fault, Scenario
from .stimuli import merged, stimuli, switches, without

_USUAL_RATES = {
    "flapping": 1800, "ghosts": 5, "periodic": 1, "bursts": 0.1, "radar": 6, "pulsing": 6, "cycling": 40,
    "dropouts": 0.3, "lost": 0.2, "sticky": 0.05,
}  # fmt: skip
# The kinds of sensor, or the objects, that a fault strikes if it names none. Any other fault strikes all.
_PRONE = {
    **dict.fromkeys(("ghosts", "periodic", "bursts", "radar"), ("motion",)),
    "sticky": ("pressure", "toilet", "shower"),
    "pulsing": ("pressure",),
    "cycling": ("stove",),
    "dropouts": ("presence",),
}
_GHOST_SECONDS = 10
_WARMING_UP = 4 * MINUTE  # before a thermostat first cuts out


class Reports(NamedTuple):
    time: NDArray[np.float64]
    on: NDArray[np.bool_]
    cause: NDArray[np.int8]


def faults_of(key: str, sensor: Sensor, scenario: Scenario) -> list[Fault]:
    def strikes(fault: Fault) -> bool:
        if fault.sensor is not None:
            return key in fault.sensors
        return fault.kind not in _PRONE or not {sensor.kind, sensor.object}.isdisjoint(_PRONE[fault.kind])

    return list(filter(strikes, scenario.faults))


def window(fault: Fault, scenario: Scenario) -> tuple[float, float]:
    first, last = (scenario.time(min(day, scenario.days)) for day in (fault.day, fault.day + fault.days))
    return first, last


def rate_of(fault: Fault) -> float:
    return _USUAL_RATES[fault.kind] if fault.rate is None else fault.rate


def reports(key: str, sensor: Sensor, felt: NDArray, scenario: Scenario) -> Reports:
    faults = [(fault, *window(fault, scenario)) for fault in faults_of(key, sensor, scenario)]
    chance = scenario.generator("faults", key)
    for fault, start, end in faults:
        felt = _distorted(felt, fault, start, end, chance)
    time, cause = switches(felt)
    for fault, start, end in faults:
        if fault.kind == "inverted":  # one switch more turns all that follow the other way round
            at = np.searchsorted(time, [start, end])
            time, cause = np.insert(time, at, [start, end]), np.insert(cause, at, NOBODY)
        elif fault.kind == "frozen":  # as it thaws it tells its level, if that has changed
            first, last = np.searchsorted(time, [start, end])
            changed = (last - first) % 2
            time = np.concatenate([time[:first], np.full(changed, end), time[last:]])
            cause = np.concatenate([cause[:first], np.full(changed, NOBODY, np.int8), cause[last:]])
    on = np.arange(len(time)) % 2 == 0
    sent = (time < scenario.time(scenario.days)) & (on | (sensor.reports != "pulse"))
    for fault, start, end in faults:
        if fault.kind == "lost":
            sent &= (time < start) | (time >= end) | (chance.random(len(time)) >= rate_of(fault))
    return Reports(time[sent], on[sent], cause[sent])


def echoed(original: Reports, chance: np.random.Generator) -> Reports:
    """One device that is reported twice, by two integrations: the same words, faults and all, a moment later."""
    time = np.maximum.accumulate(original.time + chance.uniform(0.02, 0.2, len(original.time)))
    return original._replace(time=time)


def _distorted(felt: NDArray, fault: Fault, start: float, end: float, chance: np.random.Generator) -> NDArray:
    def at_random() -> NDArray[np.float64]:
        return chance.uniform(start, end, chance.poisson((end - start) / HOUR * rate_of(fault)))

    def lasting(on: NDArray, seconds: float, spread: float) -> NDArray:
        return stimuli(on, np.minimum(on + seconds * chance.lognormal(0, spread, len(on)), end), 0, NOBODY)

    if fault.kind in ("dead", "flapping"):
        felt = felt[(felt["start"] < start) | (felt["start"] >= end)]
        felt["end"][(felt["start"] < start) & (felt["end"] > start)] = start
    match fault.kind:
        case "stuck":
            added = stimuli(np.array([start]), np.array([end]), 0, NOBODY)
        case "flapping":
            period = HOUR / rate_of(fault)
            on = np.arange(start, end, period)
            on += chance.uniform(0, period / 5, len(on))
            added = stimuli(on, on + period / 2, 0, NOBODY)
        case "ghosts":
            added = _ghosts(at_random())
        case "periodic":  # its own radio sets it off as it checks in, by a timer that wanders
            period = HOUR / rate_of(fault)
            on = np.arange(start + chance.uniform(0, period), end, period)
            added = _ghosts(on + chance.normal(0, period / 2000, len(on)).cumsum())
        case "bursts":  # sun on a curtain, or warm air from a radiator
            bursts = [first + chance.exponential(MINUTE, chance.integers(3, 16)).cumsum() for first in at_random()]
            added = _ghosts(np.concatenate([[], *bursts]))
        case "sticky":  # foam that does not spring back, a float that catches
            released = merged(felt)["end"]
            released = released[(released >= start) & (released < end)]
            added = lasting(released[chance.random(len(released)) < rate_of(fault)], 4 * HOUR, 0.7)
        case "dropouts":  # a phone that sleeps leaves the Wi-Fi
            return without(felt, lasting(at_random(), 40 * MINUTE, 1))
        case "pulsing" | "cycling":
            return _broken_up(felt, fault, start, end, chance)
        case _:
            return felt
    return np.concatenate([felt, added])


def _ghosts(on: NDArray[np.float64]) -> NDArray:
    return stimuli(on, on + _GHOST_SECONDS, 0, NOBODY)


def _broken_up(felt: NDArray, fault: Fault, start: float, end: float, chance: np.random.Generator) -> NDArray:
    """Each use as many short ones: a mat feels only changes of load, and a thermostat cuts in and out."""
    span = stimuli(np.array([start]), np.array([end]), 0, NOBODY)
    outside, period = without(felt, span), HOUR / rate_of(fault)
    parts = [outside]
    for first, last, _, cause in without(felt, outside).tolist():
        if fault.kind == "pulsing":
            on = np.append([first, last], chance.uniform(first, last, chance.poisson((last - first) / period)))
            parts.append(stimuli(on, on + 8 * chance.lognormal(0, 0.6, len(on)), 0, cause))
        else:
            on = first + _WARMING_UP + (period * chance.lognormal(0, 0.15, int((last - first) / period))).cumsum()
            on = on[on < last]
            parts.append(stimuli(np.array([first]), np.array([min(first + _WARMING_UP, last)]), 0, cause))
            parts.append(stimuli(on, np.minimum(on + period / 3, last), 0, NOBODY))
    return np.concatenate(parts)
