"""Notices a resident none of whose own things has been used for so long that a night must have passed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, TICK
from .activity_states import StateSpace
from .channels import Cues

MISSED_AFTER_TICKS = 18 * HOUR // TICK


class RollCall:
    def __init__(self, space: StateSpace) -> None:
        owns = [
            [c.owner == resident and not c.tells_absence for resident in space.home.residents] for c in space.channels
        ]
        self._owns = np.array(owns, np.float32).reshape(len(space.channels), space.shape[0])
        self._unused_for = np.zeros(space.shape[0], np.intp)

    def missed(self, cues: Cues) -> NDArray[np.bool_]:
        """(ticks, residents), for the next frame."""
        ticks = np.arange(1, len(cues.yes) + 1)[:, None]
        last_used = np.maximum.accumulate(np.where(cues.active @ self._owns > 0, ticks, -self._unused_for))
        unused_for = ticks - last_used
        self._unused_for = unused_for[-1]
        return (unused_for > MISSED_AFTER_TICKS) & self._owns.any(axis=0)
