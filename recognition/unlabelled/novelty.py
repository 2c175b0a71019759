"""A run of low likelihood marks an activity that the model does not know (as in Korel and Koo 2010)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .noisy_or import NoisyOr
from .recollection import sustained
from .steps import Steps

RUN_TICKS = 20
SURPRISING_NATS = 1.25  # a tick, over a whole run
NATS_OF_ONE_TICK = (0, 3)  # so that one odd minute makes no run


def novel_ticks(emissions: NoisyOr, steps: Steps, beliefs: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(ticks,). Surprise is counted beyond what the model itself expects, or every busy kitchen would be news."""
    chance = emissions.expected(beliefs).astype(np.float32)
    excess = np.vecdot(chance * steps.cues.asked - steps.cues.yes, np.log(chance)) / steps.lengths
    return sustained(excess.clip(*NATS_OF_ONE_TICK).repeat(steps.lengths), RUN_TICKS, SURPRISING_NATS)
