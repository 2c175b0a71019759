"""Tracking of three or four people by a Rao-Blackwellised particle filter (after Wilson and Atkeson 2005).

Particles sample only who caused each detection. Given that, people are independent, and each has an exact filter over
their states. Each particle tries every person; those that then agree on everybody's likeliest state are merged, and the
rest are thinned without bias by priority sampling. Merging keeps rival namings alive where plain resampling would
soon be sure of one by chance, and leaves a lattice through which hindsight runs back. A few ways through the lattice
are then drawn, and smoothed exactly. A step costs about in proportion to the number of people.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.forward_backward import Trellis
from .problem import TrackingProblem, TrackPosterior

PARTICLES = 48
TRACKS_DRAWN = 48  # shared among the people, which bounds the memory
NEGLIGIBLE = 1e-7  # of the weight of the best try
CERTAIN = 0.999  # a detection that the background alone makes this likely says nothing
LEAST = np.float32(1e-12)


class _Links(NamedTuple):
    """How one step's particles came from those of the step before, in the order of the children."""

    parent: NDArray[np.intp]
    cause: NDArray[np.intp]  # a person, or one more for the background
    child: NDArray[np.intp]
    share: NDArray[np.float64]  # of the child's weight


def track_with_particles(problem: TrackingProblem) -> TrackPosterior:
    random, people = np.random.default_rng(0), len(problem.start)
    lattice, weights = _filter(problem, random)
    steps, draws = len(problem.detection), TRACKS_DRAWN // people
    who, drawn = np.zeros((steps, people + 1)), np.full((steps, draws), people)
    at = weights.cumsum().searchsorted((np.arange(draws) + 0.5) / draws)
    for step, links in reversed(lattice.items()):
        through = weights[links.child] * links.share
        who[step] = np.bincount(links.cause, through, people + 1)
        weights = np.bincount(links.parent, through, PARTICLES)
        taken = links.share.cumsum()[:-1].searchsorted(at + (random.permutation(draws) + random.random()) / draws)
        drawn[step], at = links.cause[taken], links.parent[taken]
    filtered, smoothed, causing = _smooth(problem, drawn)
    return TrackPosterior(filtered, smoothed, causing, who[:, :people], {})


def _filter(problem: TrackingProblem, random: np.random.Generator) -> tuple[dict[int, _Links], NDArray[np.float64]]:
    """The links of each step that has a detection, and the weights of the last particles."""
    start, (table, order), detection, caused, uncaused, soft_evidence = problem
    people, states = start.shape
    factors, noise = _factors(caused)[:, :, :, None], (-np.expm1(-uncaused)).tolist()
    digits, ones = states ** np.arange(people)[:, None], np.ones(states, np.float32)
    beliefs, weights, lattice = start[:, None].astype(np.float32), np.ones(1), {}  # (people, particles, states)
    for step, (move, kind) in enumerate(zip(order.tolist(), detection.tolist(), strict=True)):
        beliefs = beliefs @ table[move]
        if soft_evidence is not None:
            beliefs *= soft_evidence[step, :, None]
        if noise[kind] > CERTAIN:
            unseen = beliefs @ ones
            beliefs /= unseen[:, :, None]
            weights = weights * unseen.prod(axis=0, dtype=np.float64)
            weights /= weights.sum()
            continue

        # Each person's belief if the detection was another's, and if it was theirs.
        either = beliefs * factors[kind]
        chances = either @ ones
        either /= chances[..., None]
        either += LEAST
        likeliest = either.argmax(axis=3) * digits
        tries = np.empty((people + 1, len(weights)))
        outcomes = np.zeros(tries.shape, np.intp)
        tries[:people], tries[people] = chances[1] / chances[0], noise[kind]
        outcomes[:people] = likeliest[1] - likeliest[0]
        tries *= weights * chances[0].prod(axis=0, dtype=np.float64)
        outcomes += likeliest[0].sum(axis=0)
        links, weights = _merge_and_thin(outcomes, tries, random)
        lattice[step] = links

        mix = np.zeros((people + 1, len(weights), tries.shape[1]), np.float32)
        mix[links.cause, links.child, links.parent] = links.share
        beliefs = (mix.sum(axis=0) - mix[:people]) @ either[0] + mix[:people] @ either[1]
    return lattice, weights


def _factors(caused: NDArray[np.float64]) -> NDArray[np.float32]:
    """(detections, 2, people, states): on the belief of somebody who is not, and who is, taken to be the cause.

    When two both set a sensor off, each has half of that chance. Else a held sensor would draw everybody to it.
    """
    sets_off = -np.expm1(-caused)
    return np.stack([1 - sets_off / 2, sets_off + LEAST], axis=1, dtype=np.float32)


def _merge_and_thin(
    outcomes: NDArray[np.intp], tries: NDArray[np.float64], random: np.random.Generator
) -> tuple[_Links, NDArray[np.float64]]:
    """From the outcome and weight of each (cause, particle), the links to the new particles, and their weights."""
    (order,) = (tries.ravel() > NEGLIGIBLE * tries.max()).nonzero()
    order = order[outcomes.take(order).argsort(kind="stable")]
    ordered, tried = outcomes.take(order), tries.take(order)
    group = np.zeros(len(order), np.intp)
    (ordered[1:] != ordered[:-1]).cumsum(out=group[1:])
    weights = merged = np.bincount(group, tried)
    share = tried / merged[group]
    if len(merged) > PARTICLES:
        priority = merged / (1 - random.random(len(merged)))
        bar = np.partition(priority, -PARTICLES - 1)[-PARTICLES - 1]
        kept = priority > bar
        weights, linked = np.maximum(merged[kept], bar), kept[group]
        order, share, group = order[linked], share[linked], kept.cumsum()[group[linked]] - 1
    cause, parent = np.divmod(order, outcomes.shape[1])
    return _Links(parent, cause, group, share), weights / weights.sum()


def _smooth(problem: TrackingProblem, drawn: NDArray[np.intp]) -> tuple[NDArray[np.float32], ...]:
    """The posterior's `filtered`, `smoothed` and `causing`, averaged over the causes `drawn` (steps, draws)."""
    trellis, draws = _GivenCauses(problem, drawn), drawn.shape[1]
    paths = trellis.forward(problem.start[:, None].repeat(draws, axis=1).astype(np.float32))
    mean = np.full(draws, 1 / draws, np.float32)
    filtered = mean @ paths
    trellis.backward(paths)
    paths /= paths @ trellis.ones
    return filtered, mean @ paths, ((trellis.theirs * mean)[:, :, None] @ paths)[:, :, 0]


class _GivenCauses(Trellis):
    """Given who caused each detection, people are independent. Beliefs are (people, draws, states)."""

    def __init__(self, problem: TrackingProblem, drawn: NDArray[np.intp]) -> None:
        start, (self._table, order), detection, caused, _, self._soft_evidence = problem
        (people, states), factors = start.shape, _factors(caused)
        self.steps, self._order, self.ones = len(order), order.tolist(), np.ones((states, 1), np.float32)
        self.theirs = drawn[:, None] == np.arange(people)[:, None]  # (steps, people, draws)
        self._factors = (factors / factors.max(axis=3, keepdims=True)).clip(1e-6).reshape(-1, states)
        self._rows = (2 * detection[:, None, None] + self.theirs) * people + np.arange(people)[:, None]

    def push(self, step: int, belief: NDArray) -> NDArray:
        return belief @ self._table[self._order[step]]

    def pull(self, step: int, future: NDArray) -> NDArray:
        return future @ self._table[self._order[step]].swapaxes(1, 2)

    def likelihood(self, step: int) -> NDArray:
        factors = self._factors.take(self._rows[step], axis=0)
        return factors if self._soft_evidence is None else factors * self._soft_evidence[step, :, None]

    def normalise(self, values: NDArray) -> None:
        values /= values @ self.ones
        values += LEAST
