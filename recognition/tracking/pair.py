"""Exact tracking of two people.

Whoever caused the last sighting is at its sensor, so the joint state is only who that was, and where and at what pace
the other was last seen. Forward-backward over it takes time in proportion to the sensors, not to their square.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .paths import AT_REST, Paths, stays
from .sightings import Sightings

RESCALE_SIGHTINGS = 6


def track_pair(paths: Paths, sightings: Sightings, start: NDArray[np.float64]) -> NDArray[np.float64]:
    """(sightings, 2): the chance that each person caused each, from their chances (2, sensors) of where they began."""
    time, sensor, odds, crowding = sightings
    pace, hazard, waited = paths.pace, paths.hazard, stays(np.diff(time))
    last, following = sensor[:-1], sensor[1:]
    # Every weight of a step is divided by that of the mover's going on, which then needs no term.
    left = pace[last] * waited
    left /= (left * hazard[following, last]).sum(axis=1, keepdims=True)
    keeps = np.tile(odds[1:, :, None] * waited[:, None], len(pace))  # (steps, 2, sensors * paces)
    takes_over = hazard.reshape(len(pace), -1)[following] * np.tile(waited * crowding[1:, None], len(pace))
    slots = [slice(at * pace.shape[1], (at + 1) * pace.shape[1]) for at in last.tolist()]
    hands_over = odds[1:, :, None] * left[:, None]  # (steps, 2, paces)

    opens = odds[0] * (start @ hazard[sensor[0]] @ AT_REST)
    state = first = (opens[:, None, None] * start[::-1, :, None] * AT_REST).reshape(2, -1)
    forward = keeps.copy()
    for step, (row, takes, hands, slot) in enumerate(zip(forward, takes_over, hands_over, slots, strict=True)):
        row *= state
        row[:, slot] += state.dot(takes)[::-1, None] * hands
        if not step % RESCALE_SIGHTINGS:
            row /= row.sum()
        state = row

    later, backward = np.ones_like(first), keeps[::-1]
    for step, (row, takes, hands, slot) in enumerate(
        zip(backward, takes_over[::-1], hands_over[::-1], slots[::-1], strict=True)
    ):
        row *= later
        row += np.vecdot(later[:, slot], hands)[::-1, None] * takes
        if not step % RESCALE_SIGHTINGS:
            row /= row.sum()
        later = row
    who = np.vstack([np.vecdot(first, keeps[0]), np.vecdot(forward[:-1], keeps[1:]), forward[-1].sum(axis=1)])
    return who / who.sum(axis=1, keepdims=True)
