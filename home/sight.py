"""Whether enough sensors are within reach to see the home."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .config import Sensor
from .roles import tells_of_people

UNSEEN_SHARE = 2 / 3  # with this share of its sensors unavailable, a home's silence means nothing


def telling(sensors: Iterable[Sensor]) -> NDArray[np.bool_]:
    """Which sensors tell of people."""
    return np.array([tells_of_people(sensor) for sensor in sensors], bool)


def is_unseen(available: NDArray[np.bool_], tells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`available` is (..., sensors), and `tells` is the result of `telling`."""
    return (~available[..., tells]).sum(axis=-1) >= UNSEEN_SHARE * tells.sum()
