"""Tracking of three or more people by a Rao-Blackwellised particle filter (after Wilson and Atkeson 2005).

Particles sample only who caused each sighting. Given that, where each person was last seen is known, and their pace
is filtered exactly. A step costs in proportion to the number of people.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .paths import AT_REST, Paths, stays
from .sightings import Sightings

ISLANDS = 8
PARTICLES = 256
LAG = 60  # sightings; looking further ahead would leave all particles with one ancestor, and falsely sure


def track_many(paths: Paths, sightings: Sightings, start: NDArray[np.float64]) -> NDArray[np.float64]:
    """(sightings, people): the chance that each caused each, from their chances (people, sensors) of where they began."""
    time, sensor, odds, crowding = sightings
    random, people, everyone = np.random.default_rng(0), len(start), np.arange(PARTICLES)
    pace, hazard, waited = paths.pace, np.ascontiguousarray(paths.hazard), stays(np.diff(time, prepend=time[0]))
    where = np.column_stack([random.choice(len(chances), PARTICLES, p=chances) for chances in start])
    paces = np.tile(AT_REST, (PARTICLES, people, 1))
    parents, causes = np.zeros((2, len(time), PARTICLES), np.intp)
    cause, comb = causes[0], (everyone + random.random((len(time), 1))) / PARTICLES
    for step, at in enumerate(sensor.tolist()):
        unseen = paces.dot(waited[step])
        paces *= waited[step] / unseen[:, :, None]
        weights = np.vecdot(paces, hazard[at].take(where, axis=0)) * odds[step] * unseen.prod(axis=1)[:, None]
        weights[everyone, cause] /= crowding[step]
        islands = weights.reshape(ISLANDS, -1)
        total = (islands / islands.sum(axis=1, keepdims=True)).cumsum()
        parent, cause = np.divmod(total.searchsorted(comb[step] * total[-1]), people)  # systematic resampling
        where, paces = where.take(parent, axis=0), paces.take(parent, axis=0)
        where[everyone, cause], paces[everyone, cause] = at, pace[at]
        parents[step], causes[step] = parent, cause
    return (_with_hindsight(parents, causes)[:, :, None] == np.arange(people)).mean(axis=1)


def _with_hindsight(parents: NDArray[np.intp], causes: NDArray[np.intp]) -> NDArray[np.intp]:
    """The causes chosen by the ancestors of the particles that were alive at least `LAG` sightings later."""
    chosen = np.empty_like(causes)
    for first in range(0, len(causes), LAG):
        line = np.arange(PARTICLES)
        for step in reversed(range(first, min(first + 2 * LAG, len(causes)))):
            chosen[step], line = causes[step][line], parents[step][line]
    return chosen
