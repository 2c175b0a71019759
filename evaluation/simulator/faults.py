"""What one sensor reports, sound or faulty."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.beliefs import NOBODY
from ...home.clock import HOUR
from ...home.config import Sensor
from .scenario import Fault, Scenario
from .stimuli import stimuli, switches

_USUAL_RATES = {"flapping": 1800, "ghosts": 5, "lost": 0.2}
_GHOST_SECONDS = 10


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
