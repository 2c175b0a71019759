"""Emissions: a cue says yes if any resident, or the background, sets it off (Pearl 1988).

The chances start as `expectations` gives them and follow the home by online EM (Cappé and Moulines 2009). The prior
never fades, and a chance that starts at zero stays there, so situations keep their meaning.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from .channels import Channel, Cues
from .expectations import caused, uncaused
from .situations import Situation
from .tally import Tally

PRIOR_TICKS = 100
NOISE_PRIOR_TICKS = 300
MEMORY_TICKS = 10_000
LEAST_BACKGROUND = 1e-5


class NoisyOr:
    def __init__(self, home: Home, channels: Sequence[Channel], situations: Sequence[Sequence[Situation]]) -> None:
        by_residents = [
            [[(*caused(home, resident, situation, channel), 0, 0)[:5] for channel in channels] for situation in own]
            for resident, own in zip(home.residents, situations, strict=True)
        ]
        shape = (len(situations), len(situations[0]), len(channels), 5)
        prior = np.reshape(by_residents, shape).swapaxes(2, 3).reshape(*shape[:2], -1)
        background = np.reshape([(*uncaused(home, channel), 0, 0)[:5] for channel in channels], shape[2:]).T.ravel()
        self._caused = Tally(prior, PRIOR_TICKS, MEMORY_TICKS)
        self._uncaused = Tally(background.clip(LEAST_BACKGROUND), NOISE_PRIOR_TICKS, MEMORY_TICKS)

    @property
    def caused(self) -> NDArray[np.float64]:
        """(residents, situations, cues)"""
        return self._caused.rate

    @property
    def uncaused(self) -> NDArray[np.float64]:
        """(cues,)"""
        return self._uncaused.rate

    def shares(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """(ticks, residents, cues): the chance that each resident sets off each cue, given (ticks, residents, K)."""
        return (beliefs.swapaxes(0, 1) @ self.caused).swapaxes(0, 1)

    def learn(self, cues: Cues, beliefs: NDArray[np.float64]) -> None:
        expected = np.minimum(self.shares(beliefs).sum(axis=1) + self.uncaused, 1)
        credit, by_situation = cues.yes / expected, beliefs.transpose(1, 2, 0)
        self._caused.add(self.caused * (by_situation @ credit), by_situation @ cues.asked.astype(np.float64))
        self._uncaused.add(self.uncaused * credit.sum(axis=0), cues.asked.sum(axis=0))
