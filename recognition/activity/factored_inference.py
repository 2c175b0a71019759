"""Approximate inference for three or more residents, at a cost in proportion to their number.

Each resident keeps a belief of their own (Boyen and Koller 1998). They meet in the places where something happened:
the likelier the others are to have been there, the less a place asks of this resident (one round of belief
propagation, as in Murphy and Weiss 2001). All that happens in one place at one time is put down to one person, or else
three sensors in a bathroom would call three people into it.

Repeated tick after tick, that rule gives a place wholly to whoever is ahead by chance, and turns the rest out of doors.
So the others explain only a part of what happened; all of it only for somebody whose own things have lain unused.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..hmm.assumed_density import FactoredChains
from ..hmm.factorial import distinct
from . import priors
from .activity_states import StateSpace
from .channels import Cue
from .history import Steps
from .noisy_or import TEMPER, NoisyOr, grained

MOST_UNCAUSED = 0.99
LEAST_FIT, CERTAIN = np.array(1e-30), np.array(1.0)  # arrays, since numpy is slow to convert a number at each step


class FactoredInference:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64], space: StateSpace) -> None:
        residents, size, cues = emissions.caused.shape
        others = 1 - np.eye(residents)
        self._shape, self._others_twice = (residents, size), np.tile(others, 2)
        self._at_home, self._ones = space.at_home[:, :, 0], np.ones(size)
        caused, uncaused = emissions.caused.reshape(residents * size, cues).T, emissions.uncaused[:, None]
        self._silent = grained(TEMPER * np.log1p(-caused))
        self._alone = grained(TEMPER * np.log(np.hstack([1 - (1 - caused) * (1 - uncaused), uncaused])))
        self._places = np.tile(space.place_of, len(Cue)) == np.unique(space.place_of)[:, None]
        self._own_terms = np.einsum("rrss->rs", coupling)
        self._pair_terms = (coupling * others[:, :, None, None]).swapaxes(1, 2).reshape(residents * size, -1)

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        return beliefs

    def filter(
        self, state: NDArray[np.float64], ticks: Steps, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """As for `ExactInference`."""
        beliefs = self._trellis(ticks, None).forward(state)
        return beliefs[-1].copy(), beliefs

    def smooth(
        self, first: NDArray[np.float64], steps: Steps, hints: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        """As for `ExactInference`."""
        trellis = self._trellis(steps, hints)
        beliefs = trellis.forward(first)
        trellis.backward(beliefs)
        return beliefs / beliefs.sum(axis=2, keepdims=True)

    def _trellis(self, steps: Steps, hints: NDArray | None) -> FactoredChains:
        (asked, yes), order = (answers.astype(np.float32) for answers in steps.cues), steps.moves.order
        silence = ((asked - yes) @ self._silent).reshape(len(order), *self._shape)
        fits = np.exp(silence + steps.lengths[:, None, None] * self._own_terms + (0 if hints is None else hints))
        eventful, places = np.nonzero(yes @ self._places.T)
        cues = steps.cues.yes[eventful] * self._places[places]
        # The same few things keep happening. The spare column is for a home with no sensors, whose rows are empty.
        first, which = distinct(np.pad(cues, ((0, 0), (0, 1))))
        alone = np.exp(cues[first].astype(np.float32) @ self._alone, dtype=np.float64) + LEAST_FIT
        uncaused = np.minimum(alone[:, -1:], MOST_UNCAUSED)
        alone = ((alone[:, :-1] - uncaused) / (1 - uncaused)).reshape(len(first), 1, *self._shape)[which]
        spared, uncaused = 1 - alone, uncaused[which].repeat(2 * self._shape[0], axis=1)
        explained = np.full(uncaused.shape, priors.EXPLAINED_FOR_WHERE)
        explained[:, self._shape[0] :] = np.where(steps.missed[eventful], 1, priors.EXPLAINED_FOR_WHETHER)
        bounds, lengths = np.searchsorted(eventful, np.arange(len(order) + 1)).tolist(), steps.lengths.tolist()

        def interact(step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
            nats = self._pair_terms.dot(before.ravel())
            fit *= np.exp(nats if lengths[step] == 1 else nats * lengths[step]).reshape(self._shape)
            if bounds[step] < bounds[step + 1]:
                rows = slice(bounds[step], bounds[step + 1])
                fit *= self._asked_by_places(expected * fit, alone[rows], spared[rows], uncaused[rows], explained[rows])

        return FactoredChains(steps.moves, list(fits), interact)

    def _asked_by_places(
        self, belief: NDArray, alone: NDArray, spared: NDArray, uncaused: NDArray, explained: NDArray
    ) -> NDArray:
        """(residents, states), from the chances (places, 1, residents, states) of causing a place's cues, and of not.

        The last two are (places, 2 * residents): for where each one is, and then for whether they are at home.
        """
        by_each = np.vecdot(alone[:, 0], belief) / belief.dot(self._ones)
        by_others = np.minimum(explained * by_each.dot(self._others_twice) + uncaused, CERTAIN)
        each_place = by_others.reshape(len(alone), 2, -1, 1) * spared + alone
        both = np.multiply.reduce(each_place) if len(alone) > 1 else each_place[0]
        indoors = np.vecdot(both, belief * self._at_home) + LEAST_FIT
        return np.where(self._at_home, both[0] * (indoors[1] / indoors[0])[:, None], both[1])
