"""Tracking of three or more people by a Rao-Blackwellised particle filter (after Wilson and Atkeson 2005).

Particles sample only who caused each sighting. Given that, where each person was last seen is known, and their pace
is filtered exactly. Each particle tries every person; those that then agree on where everyone is are merged, and the
rest are thinned without bias by priority sampling. Merging keeps rival namings alive where plain resampling would
soon be sure of one by chance, and leaves a lattice through which hindsight runs back. A step costs about in
proportion to the number of people.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .paths import AT_REST, Paths, stays
from .sightings import Sightings

PARTICLES = 100


class _Links(NamedTuple):
    """How one step's particles came from those of the step before."""

    parent: NDArray[np.intp]
    cause: NDArray[np.intp]
    child: NDArray[np.intp]
    share: NDArray[np.float64]  # of the child's weight


def track_many(paths: Paths, sightings: Sightings, start: NDArray[np.float64]) -> NDArray[np.float64]:
    """(sightings, people): the chance that each caused each, given (people, sensors) where they may have begun."""
    time, sensor, odds, crowding = sightings
    random, people = np.random.default_rng(0), len(start)
    pace, hazard, waited = paths.pace, np.ascontiguousarray(paths.hazard), stays(np.diff(time, prepend=time[0]))
    digits = len(pace) ** np.arange(people)
    where = np.column_stack([random.choice(len(chances), PARTICLES, p=chances) for chances in start])
    paces, weights = np.tile(AT_REST, (PARTICLES, people, 1)), np.ones(PARTICLES)
    mover, lattice = np.zeros(PARTICLES, np.intp), []
    for step, at in enumerate(sensor.tolist()):
        unseen = paces.dot(waited[step])
        paces *= waited[step] / unseen[:, :, None]
        tries = np.vecdot(paces, hazard[at].take(where, axis=0)) * odds[step] * (weights * unseen.prod(axis=1))[:, None]
        tries[np.arange(len(mover)), mover] /= crowding[step]
        outcomes = (where.dot(digits)[:, None] + (at - where) * digits) * people + np.arange(people)
        links, weights = _merge_and_thin(outcomes, tries, random)
        lattice.append(links)

        firsts = links.child.searchsorted(np.arange(len(weights)))
        where, mover = where.take(links.parent[firsts], axis=0), links.cause[firsts]
        paces = np.add.reduceat(paces.take(links.parent, axis=0) * links.share[:, None, None], firsts)
        where[np.arange(len(mover)), mover], paces[np.arange(len(mover)), mover] = at, pace[at]

    who = np.empty((len(time), people))
    for step, links in reversed(list(enumerate(lattice))):
        through = weights[links.child] * links.share
        who[step], weights = np.bincount(links.cause, through, people), np.bincount(links.parent, through, PARTICLES)
    return who


def _merge_and_thin(
    outcomes: NDArray[np.intp], tries: NDArray[np.float64], random: np.random.Generator
) -> tuple[_Links, NDArray[np.float64]]:
    """From the outcome and weight of each (particle, person), the links to the new particles, and their weights."""
    order = outcomes.argsort(axis=None, kind="stable")
    ordered, tried = outcomes.take(order), tries.take(order) + 1e-300
    group = np.zeros(len(order), np.intp)
    np.cumsum(ordered[1:] != ordered[:-1], out=group[1:])
    merged = np.bincount(group, tried)
    priority = merged / (1 - random.random(len(merged)))
    bar = np.partition(priority, -PARTICLES - 1)[-PARTICLES - 1] if len(merged) > PARTICLES else 0
    kept = priority > bar
    weights, linked = np.maximum(merged[kept], bar), kept[group]
    group = group[linked]
    parent, cause = np.divmod(order[linked], outcomes.shape[1])
    return _Links(parent, cause, kept.cumsum()[group] - 1, tried[linked] / merged[group]), weights / weights.sum()
