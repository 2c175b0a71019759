"""How long activities last and what follows them: a semi-Markov chain for each resident.

Each activity is expanded into a brief and a lasting state, so that its duration is a mixture of two geometric ones
(Johnson 2005, "Capacity and complexity of HMM duration modeling techniques"). Two further states, leaving and
arriving, lie between home and away and fit only while an outer door is in use. They carry the memory of who is out.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ..hmm import inference
from ..hmm.transitions import Array, Dense
from .context_features import Scene
from .network import normalised
from .training_set import TrainingSet

TEMPERING = 0.8  # neighbouring ticks repeat much the same evidence
DOOR_TICKS = 2  # how long before or after an outer door someone may be said to have left or come home
DOOR_SHUT = 0.01  # how much less likely leaving or arriving is at other times, if the doors are watched
NORMALISE_EVERY = 8  # ticks: no activity is ever ruled out, so none shrinks the belief by more than about 1e-15
PRIOR_MOVES = 3.0
PRIOR_TICKS = (3.0, 30.0)  # one imagined brief and one lasting spell of every activity


@dataclass(frozen=True)
class Durations:
    chains: tuple[Dense, ...]  # for each resident; the states are brief activities, lasting ones, leaving and arriving

    @classmethod
    def learn(cls, training: TrainingSet, rows: NDArray[np.bool_]) -> Durations:
        away = np.array([category is Category.AWAY for category in training.vocabulary.categories])
        return cls(tuple(Dense(_chain(own, away)) for own in training.completed[rows].T))

    def follow(self, scene: Scene, chances: Array, state: Array | None) -> tuple[Array, Array | None]:
        """Weighs (instants, residents, names) `chances` against their neighbours in time.

        Live, it also returns the state to pass with the next scene.
        """
        activities = chances.shape[2]
        fit = (chances / chances.max(axis=2, keepdims=True)) ** TEMPERING
        door = np.broadcast_to(self._door(scene)[:, None, None], (*fit.shape[:2], 2))
        likelihoods = np.concatenate([fit, fit, door], axis=2).swapaxes(0, 1).copy()
        priors = normalised(np.ones_like(likelihoods[:, 0])) if state is None else state
        residents = zip(self.chains, priors, likelihoods, strict=True)
        if scene.hindsight:
            beliefs, state = [inference.smooth(*resident, NORMALISE_EVERY) for resident in residents], None
        else:
            beliefs, onward = zip(
                *(inference.forward(*resident, NORMALISE_EVERY) for resident in residents), strict=True
            )
            state = np.array(onward)
        brief, lasting, doorway = np.split(np.stack(beliefs, axis=1), [activities, 2 * activities], axis=2)
        return brief + lasting + doorway.sum(axis=2, keepdims=True) * chances, state

    def _door(self, scene: Scene) -> Array:
        used = np.append(0, scene.occupancy.door_used.cumsum())
        before = np.maximum(scene.instants - DOOR_TICKS - 1, 0)
        after = np.minimum(scene.instants + DOOR_TICKS * scene.hindsight, len(scene.frame))
        watched = scene.occupancy.door_watched[scene.ticks]
        return np.where(watched & (used[after] == used[before]), DOOR_SHUT, 1)


def _chain(activity: NDArray[np.intp], away: NDArray[np.bool_]) -> Array:
    """The transition matrix, from one resident's activity at each instant."""
    size = len(away)
    starts = np.flatnonzero(np.diff(activity, prepend=-1))
    spells, lengths = activity[starts], np.diff(starts, append=len(activity))
    typical = np.bincount(spells, np.log(lengths), size) / np.maximum(np.bincount(spells, minlength=size), 1)
    states = spells + size * (np.log(lengths) > typical[spells])
    count = np.bincount(states, minlength=2 * size) + 1.0
    ending = count / (np.bincount(states, lengths, 2 * size) + np.repeat(PRIOR_TICKS, size))

    common = normalised(np.bincount(spells, minlength=size) + 0.5)
    follows = np.tile(PRIOR_MOVES * common, (size, 1))
    np.add.at(follows, (spells[:-1], spells[1:]), 1)
    kinds = (count / np.tile(count[:size] + count[size:], 2))[None]
    moves = ending[:, None] * np.tile(normalised(follows), (2, 2)) * kinds

    out = np.tile(away, 2)
    crossing = out[:, None] != out
    through_door = (moves * crossing).sum(axis=1)
    entered = np.tile(common, 2) * kinds[0]
    matrix = np.zeros((2 * size + 2, 2 * size + 2))
    matrix[:-2, :-2] = moves * ~crossing + np.diag(1 - ending)
    matrix[:-2, -2], matrix[:-2, -1] = through_door * ~out, through_door * out
    matrix[-2, :-2], matrix[-1, :-2] = normalised(entered * out), normalised(entered * ~out)
    return matrix
