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
    visitors: Sequence[tuple[float, float]] = ()
    novel: Sequence[tuple[float, float]] = ()


def sustained(flags: NDArray[np.bool_], ticks: int, share: float) -> NDArray[np.bool_]:
    """The ticks that lie in some window of `ticks` in which more than `share` are flagged, without idle ends."""
    window = np.ones(ticks)
    dense = np.convolve(np.convolve(flags, window) > share * ticks, window, "valid") > 0
    counted = flags & dense
    return dense & (np.convolve(counted, window)[: len(flags)] > 0) & (np.convolve(counted, window)[ticks - 1 :] > 0)


def stretches(start: int, flags: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """The runs of flagged ticks, as times."""
    bounds = (start + TICK * np.flatnonzero(np.diff(flags, prepend=False, append=False))).tolist()
    return list(zip(bounds[::2], bounds[1::2], strict=True))
