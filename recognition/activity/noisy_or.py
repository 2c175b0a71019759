"""Emissions: a cue says yes if any resident, or the background, sets it off (Pearl's noisy-OR).

The chances start as `emission_priors` gives them and follow the home by online EM. They stay within reach of where they
began, and one that starts at zero stays there, so states keep their meaning. Noise is never less than the background
that has been learned of the sensors, or EM would explain frequent ghosts by keeping somebody up all night.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.adaptive_rate import AdaptiveChance
from . import priors
from .activity_states import StateSpace
from .channels import Cue, Cues
from .emission_priors import caused, uncaused
from .priors import Chances

LEAST_NOISE = 1e-5  # so that nothing is impossible
TEMPER = 0.8  # cues are not quite independent, so each counts for a little less than one
GRAIN = 256


class NoisyOr:
    def __init__(self, space: StateSpace) -> None:
        home, channels = space.home, space.channels
        prior = np.array([
            [_by_cue([caused(home, resident, state, channel) for channel in channels]) for state in own]
            for resident, own in zip(home.residents, space.states, strict=True)
        ])  # fmt: skip
        noise = _by_cue([uncaused(home, channel) for channel in channels]).clip(LEAST_NOISE)
        self._caused = AdaptiveChance(prior, priors.PRIOR_TICKS, priors.MEMORY_TICKS, priors.EMISSION_REACH)
        self._common = (prior == prior[0]).all(axis=0)  # learned once for everyone, lest chance tell them apart
        self._uncaused = AdaptiveChance(noise, priors.NOISE_PRIOR_TICKS, priors.MEMORY_TICKS, priors.NOISE_REACH)
        self._background = np.zeros_like(noise)

    @property
    def caused(self) -> NDArray[np.float64]:
        """(residents, states, cues)"""
        return self._caused.rate

    @property
    def prior(self) -> NDArray[np.floating]:
        """`caused`, before anything was learned."""
        return self._caused.prior

    @property
    def uncaused(self) -> NDArray[np.float64]:
        """(cues,)"""
        return np.maximum(self._uncaused.rate, self._background)

    def expected(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        """(ticks, cues): about the chance of a yes, given (ticks, residents, states).

        The residents' parts are added, since a doubt between two of them means that one did it, not perhaps both.
        """
        residents, states, cues = self.caused.shape
        flat = beliefs.reshape(-1, residents * states) @ self.caused.reshape(residents * states, cues)
        flat += self.uncaused
        return flat.clip(0, 1, out=flat)

    def learn(self, cues: Cues, beliefs: NDArray[np.float64]) -> None:
        credit, by_state = cues.yes / self.expected(beliefs), beliefs.transpose(1, 2, 0)
        asked = cues.asked.astype(np.float64)
        counts = self.caused * (by_state @ credit), by_state @ asked
        self._caused.add(*(np.where(self._common, count.sum(axis=0), count) for count in counts))
        self._uncaused.add(self.uncaused * credit.sum(axis=0), np.ones(len(asked)) @ asked)

    def expect(self, background: NDArray) -> None:
        """Takes the chance (channels,) that each fires with nobody there as the least of its noise."""
        self._background = _by_cue([(chance, chance) for chance in background.tolist()])


def grained(nats: NDArray) -> NDArray[np.float32]:
    """Rounds to whole 256ths. Sums of these are exact, and so come out the same however ticks are batched."""
    return (np.rint(nats * GRAIN) / GRAIN).astype(np.float32, copy=False)


def _by_cue(of_channels: list[Chances]) -> NDArray[np.float64]:
    return np.array([(*chances, 0, 0, 0)[: len(Cue)] for chances in of_channels], np.float64).T.ravel()
