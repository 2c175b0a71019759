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

from .channels import Cue
from .layout import Layout
from .noisy_or import TEMPER, NoisyOr, grained
from .steps import Steps

EXPLAINED_FOR_WHERE, EXPLAINED_FOR_WHETHER = 0.3, 0.5  # in judging where at home somebody is, and whether they are
MOST_UNCAUSED = 0.99
LEAST_FIT = 1e-30


class Factored:
    def __init__(self, emissions: NoisyOr, coupling: NDArray[np.float64], layout: Layout) -> None:
        residents, size, cues = emissions.caused.shape
        self._shape, self._others = (residents, size), 1 - np.eye(residents)
        self._at_home = layout.at_home[:, :, 0]
        caused, uncaused = emissions.caused.reshape(residents * size, cues).T, emissions.uncaused[:, None]
        self._silent = grained(TEMPER * np.log1p(-caused))
        self._alone = grained(TEMPER * np.log(np.hstack([1 - (1 - caused) * (1 - uncaused), uncaused])))
        self._places = np.tile(layout.place_of, len(Cue)) == np.unique(layout.place_of)[:, None]
        self._own_terms = np.einsum("rrss->rs", coupling)
        self._pair_terms = (coupling * self._others[:, :, None, None]).swapaxes(1, 2).reshape(residents * size, -1)

    def begin(self, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
        return beliefs

    def filter(
        self, state: NDArray[np.float64], ticks: Steps, tick: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """As for `Joint`."""
        beliefs, _ = self._forward(state, ticks, None)
        return beliefs[-1].copy(), beliefs

    def smooth(
        self, first: NDArray[np.float64], steps: Steps, hints: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        """As for `Joint`."""
        beliefs, fits = self._forward(first, steps, hints)
        later, (table, order) = np.ones(self._shape), steps.moves
        for step in range(len(order) - 1, 0, -1):
            later = np.vecdot(table[order[step]], (later * fits[step])[:, None])
            later /= later.sum(axis=1, keepdims=True)
            beliefs[step - 1] *= later
        return beliefs / beliefs.sum(axis=2, keepdims=True)

    def _forward(self, belief: NDArray, steps: Steps, hints: NDArray | None) -> tuple[NDArray, NDArray]:
        """The belief after each step, and how well each situation fitted it: both (steps, residents, situations)."""
        (asked, yes), (table, order) = (answers.astype(np.float32) for answers in steps.cues), steps.moves
        silence = ((asked - yes) @ self._silent).reshape(len(order), *self._shape)
        fits = np.exp(silence + steps.lengths[:, None, None] * self._own_terms + (0 if hints is None else hints))
        eventful, places = np.nonzero(yes @ self._places.T)
        alone = np.exp((yes[eventful] * self._places[places]) @ self._alone, dtype=np.float64) + LEAST_FIT
        uncaused = np.minimum(alone[:, -1:], MOST_UNCAUSED)
        alone = ((alone[:, :-1] - uncaused) / (1 - uncaused)).reshape(len(places), *self._shape)
        bounds = np.searchsorted(eventful, np.arange(len(order) + 1)).tolist()
        explained = np.full((len(order), 2, 1, len(belief)), EXPLAINED_FOR_WHERE)
        explained[:, 1, 0] = np.where(steps.missed, 1, EXPLAINED_FOR_WHETHER)

        beliefs = np.empty_like(fits)
        for step, (fit, move, length) in enumerate(zip(fits, order.tolist(), steps.lengths.tolist(), strict=True)):
            expected = (belief[:, None] @ table[move])[:, 0]
            fit *= np.exp(self._pair_terms.dot(belief.ravel()) * length).reshape(self._shape)
            if bounds[step] < bounds[step + 1]:
                rows = slice(bounds[step], bounds[step + 1])
                fit *= self._asked_by_places(expected * fit, alone[rows], uncaused[rows], explained[step])
            belief = np.multiply(expected, fit, out=beliefs[step])
            belief /= belief.sum(axis=1, keepdims=True)
        return beliefs, fits

    def _asked_by_places(self, belief: NDArray, alone: NDArray, uncaused: NDArray, explained: NDArray) -> NDArray:
        """(residents, situations), from the chance (places, residents, situations) of causing each place's cues."""
        by_each = np.vecdot(alone, belief) / belief.sum(axis=1)
        by_others = np.minimum(explained * by_each.dot(self._others) + uncaused, 1)[..., None]
        where, whether = both = (by_others + (1 - by_others) * alone).prod(axis=1)
        indoors = np.vecdot(both, belief * self._at_home) + LEAST_FIT
        return np.where(self._at_home, where * (indoors[1] / indoors[0])[:, None], whether)
