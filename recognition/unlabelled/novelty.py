"""A run of low likelihood marks an activity that the model does not know (as in Korel and Koo 2010)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .noisy_or import NoisyOr
from .recollection import sustained
from .steps import Steps

RUN_TICKS = 15
SURPRISING_NATS = 2.5
SURPRISING_SHARE = 0.5


def novel_ticks(emissions: NoisyOr, steps: Steps, beliefs: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(ticks,). Surprise is counted beyond what the model itself expects, or every busy kitchen would be news."""
    chance = emissions.expected(beliefs).astype(np.float32)
    excess = np.vecdot(chance * steps.cues.asked - steps.cues.yes, np.log(chance)) / steps.lengths
    return sustained((excess > SURPRISING_NATS).repeat(steps.lengths), RUN_TICKS, SURPRISING_SHARE)
