"""A run of low likelihood marks an activity that the model does not know (as in Korel and Koo 2010)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .channels import Cues
from .noisy_or import NoisyOr
from .recollection import sustained

RUN_TICKS = 15
SURPRISING_NATS = 2.5
SURPRISING_SHARE = 0.5


def novel_ticks(emissions: NoisyOr, cues: Cues, beliefs: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(ticks,). Surprise is counted beyond what the model itself expects, or every busy kitchen would be news."""
    busy = cues.yes.any(axis=1)
    chance = emissions.expected(beliefs[busy])
    excess = np.zeros(len(busy))
    excess[busy] = ((chance * cues.asked[busy] - cues.yes[busy]) * np.log(chance)).sum(axis=1)
    return sustained(excess > SURPRISING_NATS, RUN_TICKS, SURPRISING_SHARE)
