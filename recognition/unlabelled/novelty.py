"""A run of low likelihood marks an activity that the model does not know.

Surprise is counted beyond what the model itself expects, or every busy kitchen would be news; and a run must stand out
from this home's own worst runs, or every flapping sensor would be.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .noisy_or import NoisyOr
from .recollection import sustained
from .steps import Steps

RUN_TICKS = 20
MOST_NATS = 4  # of one tick, so that one odd minute makes no run
FIRST_WORST_RUN, LEAST_WORST_RUN = 0.7, 0.3  # nats a tick
STANDS_OUT = 2
MEMORY_REVIEWS = 10


class Novelty:
    def __init__(self) -> None:
        self._worst_run = FIRST_WORST_RUN  # of a usual half day

    def ticks(self, surprise: NDArray[np.float64]) -> NDArray[np.bool_]:
        return sustained(surprise, RUN_TICKS, STANDS_OUT * self._worst_run)

    def learn(self, surprise: NDArray[np.float64]) -> None:
        if surprise.any():
            worst = np.convolve(surprise, np.ones(RUN_TICKS)).max() / RUN_TICKS
            self._worst_run += (max(float(worst), LEAST_WORST_RUN) - self._worst_run) / MEMORY_REVIEWS


def surprise(emissions: NoisyOr, steps: Steps, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(ticks,), in nats, from the beliefs (steps, residents, situations)."""
    chance = emissions.expected(beliefs).astype(np.float32)
    excess = np.vecdot(chance * steps.cues.asked - steps.cues.yes, np.log(chance)) / steps.lengths
    return excess.clip(0, MOST_NATS).repeat(steps.lengths)
