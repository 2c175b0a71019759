"""A stretch of the recent past, as the label-free model sees it with hindsight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.frame import Edges


@dataclass(frozen=True)
class Recollection:
    """Row `i` is what held at the instant `start + i * TICK`. The other fields are those of a `Hindsight`."""

    categories: NDArray[np.float64]  # (ticks, residents, CATEGORIES): probabilities
    rooms: NDArray[np.intp]  # (ticks, residents): position in `Home.rooms`, or -1 when out or unsure
    together: NDArray[np.bool_]  # (ticks, residents): sharing an activity with another resident
    edges: Edges
    causes: NDArray[np.intp]
    shares: NDArray[np.float64]  # (edges, residents): the chance that each caused each
    signs: NDArray[np.float64]  # (residents, CATEGORIES, sensors): how strongly each one's use speaks for each
    visitors: Sequence[tuple[float, float]] = ()
    novel: Sequence[tuple[float, float]] = ()


def sustained(values: NDArray, ticks: int, mean: float) -> NDArray[np.bool_]:
    """The ticks in any window of `ticks` whose values exceed `mean` on average, without the lower ones at the ends."""
    window = np.ones(ticks)
    inside = np.convolve(np.convolve(values, window) > mean * ticks, window, "valid") > 0
    high_nearby = np.convolve(inside & (values > mean), window) > 0
    return inside & high_nearby[: len(values)] & high_nearby[ticks - 1 :]


def stretches(start: int, flags: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """The runs of flagged ticks, as times."""
    bounds = (start + TICK * np.flatnonzero(np.diff(flags, prepend=False, append=False))).tolist()
    return list(zip(bounds[::2], bounds[1::2], strict=True))
