"""The chance that a sensor has changed since it was last heard: a posterior over one change point.

Either the spell that the last edge began still goes on, or it ended unheard in some tick and the opposite spell has
lasted since. The odds of each such tick follow from the hazards of the two spells, and a running sum gives them all
at once. With hindsight the next edge weighs in: one that repeats the last all but proves that something was lost.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, TICK
from .spell_hazards import LASTING, Array, Hazards

UNHEARD, REPEAT, OPPOSITE = range(3)  # what the next edge turned out to be
LEAST_IDLE = 4 * HOUR  # however busy a sensor usually is, people may be out: it is no surprise if it idles this long
_APART = 2e3  # nats: lifts each silence so far above the one before that a running sum forgets that one


class Silences(NamedTuple):
    """Each is (ticks,) and speaks of a sensor's last edge as the tick ends. The ticks after one edge lie together."""

    new: NDArray[np.bool_]  # the edge is not that of the entry before
    sensor: NDArray[np.intp]
    on: NDArray[np.intp]
    age: Array  # seconds
    hour: NDArray[np.intp]
    following: NDArray[np.intp]  # UNHEARD, REPEAT or OPPOSITE


def chance_of_change(silences: Silences, hazards: Hazards, loss: float, hindsight: bool) -> Array:
    """(ticks,). `loss` is the share of edges that go unheard."""
    new, sensor, on, age, hour, following = silences
    silence, first, last = new.cumsum() - 1, np.flatnonzero(new), np.flatnonzero(np.roll(new, -1))
    so_far = hazards.up_to(sensor, on, age)
    hazard = np.where(new, so_far, np.diff(so_far, prepend=0)).clip(1e-6)
    hazard *= np.where((age > LASTING) & ~new, hazards.by_hour[sensor, on, hour], 1)
    ending = -np.expm1(-hazard)
    other_hazard = TICK * hazards.steady[sensor, 1 - on] * hazards.by_hour[sensor, 1 - on, hour]
    other_lasts = np.exp(-hazards.up_to(sensor[first], 1 - on[first], LASTING))[silence]

    # Every tick of silence multiplies the odds of all earlier changes alike, so that factor is kept apart.
    gain = hazard - np.where(on, np.minimum(other_hazard, TICK / LEAST_IDLE), other_hazard)
    growth = gain.cumsum()
    growth -= (growth - gain)[first][silence]
    lift = _APART * silence
    changes = np.logaddexp.accumulate(np.log(loss * ending * other_lasts) - (growth - gain) + lift) - lift
    if not hindsight:
        return np.exp(changes - np.logaddexp(changes, -growth))

    # How much better the next edge fits no lasting change than one. A repeat may follow a lost flicker, and an
    # opposite edge may follow two lost ones.
    ratios = (np.ones_like(ending), loss * ending * (1 - other_lasts) / other_hazard, ending / (loss * other_hazard))
    unchanged = np.log(np.choose(following, ratios)[last].clip(1e-12)) - growth[last]
    return np.exp(changes - np.logaddexp(changes[last], unchanged)[silence])
