"""Filtering, smoothing and Viterbi (Rabiner 1989) over any `Transitions`.

`prior` is (states,): the belief about the first step, before its observation. `likelihoods` is (steps, states): the
chance of each step's observation in each state, up to a factor for the step. The observations must be possible.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .transitions import Array, Transitions, log


def rescaled(log_likelihoods: Array) -> Array:
    """Likelihoods whose largest in each step is one, so that many sensors together cannot underflow."""
    return np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))


def forward(transitions: Transitions, prior: Array, likelihoods: Array) -> tuple[Array, Array]:
    """(steps, states) beliefs given the observations so far, and the prior with which to carry on."""
    beliefs = np.empty(likelihoods.shape)
    for belief, likelihood in zip(beliefs, likelihoods, strict=True):
        np.multiply(prior, likelihood, out=belief)
        belief *= 1 / prior.dot(likelihood)
        prior = transitions.push(belief)
    return beliefs, prior


def smooth(transitions: Transitions, prior: Array, likelihoods: Array) -> Array:
    """(steps, states) beliefs given all the observations."""
    beliefs, _ = forward(transitions, prior, likelihoods)
    future = np.ones(len(prior))
    for belief, likelihood in zip(beliefs[::-1], likelihoods[::-1], strict=True):
        future /= belief.dot(future)
        belief *= future
        future = transitions.pull(future * likelihood)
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
