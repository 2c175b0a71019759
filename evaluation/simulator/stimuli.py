"""A stimulus is a stretch of time for which something would hold a sensor on.

Stimuli that overlap merge, so two people in a room give one ON and one OFF, and a motion sensor stays on while movement
goes on.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

STIMULUS = np.dtype([("start", "f8"), ("end", "f8"), ("sensor", "i2"), ("cause", "i1")])
_SHORTEST = 0.2


def stimuli(start: NDArray, end: NDArray, sensor: NDArray | int, cause: NDArray | int) -> NDArray:
    made = np.empty(len(start), STIMULUS)
    made["start"], made["end"], made["sensor"], made["cause"] = start, np.maximum(end, start + _SHORTEST), sensor, cause
    return made


def switches(of_one_sensor: NDArray) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """The times at which a sensor goes on, off, on and so forth, and the cause of each."""
    ordered = of_one_sensor[np.argsort(of_one_sensor["start"], kind="stable")]
    held_until = np.maximum.accumulate(ordered["end"])
    holder = np.maximum.accumulate(np.where(ordered["end"] == held_until, np.arange(len(ordered)), 0))
    first = np.flatnonzero(ordered["start"] > np.append(-np.inf, held_until[:-1]) + _SHORTEST)
    last = np.append(first[1:], len(ordered))[: len(first)] - 1
    time = np.column_stack([ordered["start"][first], held_until[last]])
    return time.ravel(), np.column_stack([ordered["cause"][first], ordered["cause"][holder[last]]]).ravel()


def merged(of_one_sensor: NDArray) -> NDArray:
    time, cause = switches(of_one_sensor)
    return stimuli(time[::2], time[1::2], 0, cause[::2])


def without(of_one_sensor: NDArray, breaks: NDArray) -> NDArray:
    """What is left of the stimuli outside those of `breaks`."""
    (held, cause), (broken, _) = switches(of_one_sensor), switches(breaks)
    edges = np.union1d(held, broken)
    within = np.searchsorted(held, edges[:-1], "right")
    kept = (within % 2 == 1) & (np.searchsorted(broken, edges[:-1], "right") % 2 == 0)
    return stimuli(edges[:-1][kept], edges[1:][kept], 0, cause[within[kept] - 1])
