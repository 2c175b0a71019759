"""Which instants a network trains on, how often, and toward what."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from ...home.clock import DAY
from .credit import stand_in_weights
from .lessons import Lessons
from .network import Examples
from .surroundings import MEASURES, describe

HALF_LIFE = 14 * DAY  # of a label's weight, so that new habits outvote old ones
REMEMBERED_TICKS = 60  # however old its labels, an activity keeps the weight of this many, or of all that it has
BALANCE = 0.4  # 0 draws activities as often as they happen, and 1 all equally often
MOST_VALUES = 6_000_000  # in the table of inputs: it bounds a fit's memory, whatever the days and sensors


def weigh(lessons: Lessons) -> NDArray[np.float64]:
    """(instants, residents): how much each answer matters."""
    labelled, names = lessons.labelled, len(lessons.vocabulary.names)
    age = np.maximum(lessons.taught_until - lessons.times, 0)
    fresh = np.broadcast_to(0.5 ** (age / HALF_LIFE)[:, None], labelled.shape)
    fresh, activity = np.maximum(fresh, 0.01), lessons.activity[labelled]
    ticks, left = np.bincount(activity, minlength=names), np.bincount(activity, fresh[labelled], names)
    remembered = np.maximum(left, np.minimum(ticks, REMEMBERED_TICKS))
    weights = fresh * stand_in_weights(lessons)
    weights[labelled] = fresh[labelled] * remembered[activity] / left[activity]
    for own, completed in zip(weights.T, lessons.completed.T, strict=True):
        total = np.bincount(completed, own)
        own *= (total[completed] / total.sum() + 1e-3) ** -BALANCE
    return weights


def draw(lessons: Lessons, hindsight: bool, random: np.random.Generator) -> tuple[Examples, NDArray[np.intp]]:
    """A sample of the instants, by systematic resampling, and the row of `lessons` that each came from."""
    weights = weigh(lessons)
    need = weights.mean(axis=1)
    sensors = lessons.days[0].live.frame.held.shape[1]
    per_sensor, beliefs = MEASURES * (1 + hindsight), lessons.beliefs[0].size
    size = MOST_VALUES // (sensors * per_sensor + beliefs)
    marks = (np.arange(size) + random.random()) / size * need.sum()
    rows, counts = np.unique(np.searchsorted(need.cumsum()[:-1], marks), return_counts=True)

    parts = []
    for day in lessons.days:
        own = rows[(rows >= day.rows.start) & (rows < day.rows.stop)]
        parts.append(describe(day.scene(hindsight))[own - day.rows.start])
    inputs = np.concatenate(parts)

    names = len(lessons.vocabulary.names)
    guessed = np.pad(lessons.beliefs[rows], [(0, 0), (0, 0), (0, names - len(CATEGORIES))])
    targets = np.where(lessons.labelled[rows, :, None], np.eye(names)[lessons.activity[rows]], guessed)
    targets *= (weights[rows] / need[rows, None])[:, :, None]

    sources = np.full(inputs.shape[1], -1)
    sources[: sensors * per_sensor] = np.repeat(np.arange(sensors), per_sensor)
    return Examples(inputs, targets.astype(np.float32), counts.astype(np.float64), sources, beliefs), rows
