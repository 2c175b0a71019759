"""Filtering, smoothing and Viterbi (Rabiner 1989) for an HMM whose `Transitions` never change.

`prior` is (states,): the belief about the first step, before its observation. `likelihoods` is (steps, states): the
chance of each step's observation in each state, up to a factor for the step. The observations must be possible.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .forward_backward import Trellis
from .transitions import Array, Transitions, log


def rescaled(log_likelihoods: Array) -> Array:
    """Likelihoods whose largest in each step is one, so that many sensors together cannot underflow."""
    return np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))


class _Homogeneous(Trellis):
    """The same transitions lead into every step but the first, which the prior is already about."""

    def __init__(self, transitions: Transitions, likelihoods: Array, normalise_every: int) -> None:
        self.steps, self._transitions, self._likelihoods = len(likelihoods), transitions, list(likelihoods)
        self._ones, self.normalise_every = np.ones(likelihoods.shape[1]), normalise_every

    def push(self, step: int, belief: Array) -> Array:
        return self._transitions.push(belief) if step else belief

    def pull(self, step: int, future: Array) -> Array:
        return self._transitions.pull(future)

    def likelihood(self, step: int) -> Array:
        return self._likelihoods[step]

    def normalise(self, values: Array) -> None:
        values *= 1 / self._ones.dot(values)


def forward(
    transitions: Transitions, prior: Array, likelihoods: Array, normalise_every: int = 1
) -> tuple[Array, Array]:
    """(steps, states) beliefs given the observations so far, and the prior with which to carry on."""
    beliefs = _normalised(_Homogeneous(transitions, likelihoods, normalise_every).forward(prior))
    return beliefs, transitions.push(beliefs[-1]) if len(beliefs) else prior


def smooth(transitions: Transitions, prior: Array, likelihoods: Array, normalise_every: int = 1) -> Array:
    """(steps, states) beliefs given all the observations."""
    trellis = _Homogeneous(transitions, likelihoods, normalise_every)
    beliefs = trellis.forward(prior)
    trellis.backward(beliefs)
    return _normalised(beliefs)


def _normalised(beliefs: Array) -> Array:
    beliefs *= 1 / (beliefs @ np.ones((beliefs.shape[1], 1)))
    return beliefs


def viterbi(transitions: Transitions, prior: Array, likelihoods: Array) -> NDArray[np.intp]:
    """(steps,): the most probable path. Only the path's own predecessors are looked for, on the way back."""
    scores, reach = log(likelihoods), log(prior)
    for score in scores:
        score += reach
        reach = transitions.best(score)
    path, onward = np.empty(len(scores), np.intp), 0.0
    for step in reversed(range(len(scores))):
        path[step] = state = int((scores[step] + onward).argmax())
        onward = transitions.log_into(state)
    return path
