"""A stretch of the recent past, as the label-free model sees it with hindsight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...home.frame import Edges


@dataclass(frozen=True)
class Recollection:
    """Row `i` is what held at the instant `start + i * TICK`. The other fields are those of a `Hindsight`."""

    categories: NDArray[np.float64]  # (ticks, residents, CATEGORIES): probabilities
    rooms: NDArray[np.intp]  # (ticks, residents): position in `Home.rooms`, or -1 when out or unsure
    together: NDArray[np.bool_]  # (ticks, residents): sharing an activity with another resident
    edges: Edges
    causes: NDArray[np.intp]
    visitors: Sequence[tuple[float, float]] = ()
    novel: Sequence[tuple[float, float]] = ()
