"""How long each situation usually lasts and what follows it, hour by hour, before anything is learned about a home."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from .gates import HOURS
from .situations import Manner, Situation

# Rhythms give their value at 0, 3, 6 ... 21 o'clock. An appeal is a weight among the things one might do next.
BEDTIME = (2, 6, 2, 0.1, 0.015, 0.015, 0.01, 0.05)
DAYTIME = (0.5, 0.15, 0.4, 1, 1, 1, 1, 1)
MEALTIME = (0.2, 0.1, 0.5, 1, 1, 0.7, 1.5, 0.6)
OUTING = (0.2, 0.05, 0.5, 2, 1.5, 1.5, 1, 0.5)
SLEEP_MINUTES = (200, 300, 150, 60, 60, 60, 60, 150)
MINUTES = {
    Manner.OFF_THE_MAT: 40, Manner.SEATED: 20, Manner.SETTLED: 15, Manner.BUSY: 5, Manner.WALKING: 1.5,
    Manner.STILL: 20, Manner.ERRAND: 45,
    Manner.TRIP: (150, 300, 500, 500, 500, 400, 250, 150),
    Manner.MOTIONLESS: (80, 80, 300, 1000, 1000, 1000, 1000, 300),
}  # fmt: skip
APPEAL = {
    Manner.OFF_THE_MAT: 0.01, Manner.SEATED: 1, Manner.SETTLED: 0.5, Manner.BUSY: 0.5, Manner.WALKING: 3,
    Manner.STILL: 0.02, Manner.MOTIONLESS: 1e-4, Manner.ERRAND: 0.1, Manner.TRIP: 0.1,
}  # fmt: skip
BUSY_MINUTES = {Category.DRESSING: 2.5, Category.MEDICATION: 1.5, Category.COOKING: 10}
BATHROOM_APPEAL = 1
MEAL_AFTER_COOKING = 10
NOT_THEIRS = 0.05
ROLLS_OFF = 0.003  # a tick, in the dead of night; at other hours an empty bed means more often that one got up


def usual_changes(resident: str, situations: Sequence[Situation]) -> NDArray[np.float64]:
    """(HOURS, before, after): the chance in a tick of each change of situation."""
    asleep, out = np.array([(situation.asleep, situation.out) for situation in situations]).T
    cooking, eating = (np.array([s.category is c for s in situations]) for c in (Category.COOKING, Category.EATING))
    possible = ~(np.outer(out | asleep, out) | np.outer(asleep, asleep) | np.eye(len(out), dtype=bool))
    appeal = np.array([_appeal(resident, situation) for situation in situations]).T[:, None]
    follows = appeal * possible * np.where(np.outer(cooking, eating), MEAL_AFTER_COOKING, 1)
    minutes = np.array([_minutes(situation) for situation in situations]).T
    changes = follows / follows.sum(axis=2, keepdims=True) / minutes[..., None]
    on_mat = np.array([situation.manner is Manner.ASLEEP for situation in situations])
    changes[:, np.outer(on_mat, asleep & ~on_mat)] = ROLLS_OFF * _by_hour(SLEEP_MINUTES)[:, None] / max(SLEEP_MINUTES)
    changes[:, np.outer(asleep & ~on_mat, on_mat)] = 1 / MINUTES[Manner.OFF_THE_MAT] / on_mat.sum()
    return changes


def _minutes(situation: Situation) -> NDArray[np.float64]:
    if situation.asleep:
        return _by_hour(SLEEP_MINUTES)
    return _by_hour(BUSY_MINUTES.get(situation.category) or MINUTES[situation.manner])


def _appeal(resident: str, after: Situation) -> NDArray[np.float64]:
    if after.category is Category.BATHROOM:
        return _by_hour(BATHROOM_APPEAL)
    if after.asleep:
        rhythm = BEDTIME
    elif after.category in (Category.COOKING, Category.EATING):
        rhythm = MEALTIME
    else:
        rhythm = OUTING if after.out else 1 if after.manner is Manner.WALKING else DAYTIME
    return _by_hour(rhythm) * APPEAL.get(after.manner, 1) * (1 if after.owner in (resident, None) else NOT_THEIRS)


def _by_hour(values: float | Sequence[float]) -> NDArray[np.float64]:
    rhythm = np.atleast_1d(values)
    hours = np.linspace(0, HOURS, len(rhythm), endpoint=False)
    return np.exp(np.interp(np.arange(HOURS) + 0.5, hours, np.log(rhythm), period=HOURS))
