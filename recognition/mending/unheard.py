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
from .spells import LASTING, Array, Hazards, hour_of

UNHEARD, REPEAT, OPPOSITE = range(3)  # what the next edge turned out to be
LEAST_IDLE = 4 * HOUR  # however busy a sensor usually is, people may be out: it is no surprise if it idles this long
_APART = 1e4  # nats: lifts each silence so far above the one before that a running sum forgets that one


class Silences(NamedTuple):
    """Each is (ticks, sensors), and speaks of the sensor's last edge as the tick ends."""

    new: NDArray[np.bool_]  # it is not that of the row before
    on: NDArray[np.intp]
    age: Array  # seconds
    following: NDArray[np.intp]  # UNHEARD, REPEAT or OPPOSITE


def chance_of_change(silences: Silences, ends: NDArray, hazards: Hazards, loss: float, hindsight: bool) -> Array:
    """(ticks, sensors), at the `ends` of the ticks. `loss` is the share of edges that go unheard."""
    new, on, age, following = silences
    rows, sensor, hour = np.arange(len(on))[:, None], np.arange(on.shape[1]), hour_of(ends)[:, None]
    so_far = hazards.up_to(sensor, on, age)
    hazard = np.where(new, so_far, np.diff(so_far, axis=0, prepend=0)).clip(1e-6)
    hazard *= np.where((age > LASTING) & ~new, hazards.by_hour[sensor, on, hour], 1)
    ending = -np.expm1(-hazard)
    other_hazard = TICK * hazards.steady[sensor, 1 - on] * hazards.by_hour[sensor, 1 - on, hour]
    other_lasts = np.exp(-hazards.up_to(sensor, 1 - on, LASTING))

    # Every tick of silence multiplies the odds of all earlier changes alike, so that factor is kept apart.
    gain = hazard - np.where(on, np.minimum(other_hazard, TICK / LEAST_IDLE), other_hazard)
    growth = gain.cumsum(axis=0)
    growth -= (growth - gain)[np.maximum.accumulate(rows * new, axis=0), sensor]
    lift = _APART * new.cumsum(axis=0)
    changes = np.logaddexp.accumulate(np.log(loss * ending * other_lasts) - (growth - gain) + lift, axis=0) - lift
    if not hindsight:
        return np.exp(changes - np.logaddexp(changes, -growth))

    # How much better the next edge fits no lasting change than one. A repeat may follow a lost flicker, and an
    # opposite edge may follow two lost ones.
    ratios = (np.ones_like(ending), loss * ending * (1 - other_lasts) / other_hazard, ending / (loss * other_hazard))
    total = np.logaddexp(changes, np.log(np.choose(following, ratios).clip(1e-12)) - growth)
    last = np.minimum.accumulate(np.where(np.roll(new, -1, axis=0), rows, len(on) - 1)[::-1], axis=0)[::-1]
    return np.exp(changes - total[last, sensor])
