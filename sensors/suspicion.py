"""What one check thinks of every sensor."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Suspicion(NamedTuple):
    """Doubt is cheap, since the sensor is only ignored until it behaves. Being sure sends someone to look at it."""

    doubted: NDArray[np.bool_]  # (ticks, sensors)
    sure: NDArray[np.bool_]  # (ticks, sensors)
    age: NDArray[np.int64]  # (ticks, sensors): ticks since the trouble would have begun
