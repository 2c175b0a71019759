"""Which instants the networks and trees train on, how often, and toward what.

Where there is no label, the label-free model's belief stands in for one. It counts for less the more labels contradict
it, if they are a fair sample. A family that corrects mistakes never says when the model was right, so its labels
contradict even a good model every time. They show themselves by agreeing too seldom to be a sample.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.clock import DAY, TICK
from .context_features import MEASURES
from .feature_selection import select_inputs
from .network import Examples
from .training_set import TrainingSet
from .vocabulary import PLAIN

BESIDE_A_SAMPLE, BESIDE_CORRECTIONS = 0.05, 0.35  # the weight of an unlabelled instant; a labelled one has 1
DISTRUST = 3  # how fast that weight falls in the categories where labels contradict it
PRIOR_AGREEMENTS = 2
PRIOR_TICKS = 30  # imagined unlabelled in each category, so that one that is hardly seen never counts as fully labelled
# Even in a hard home, a fair sample has so many agreements to a contradiction: in all, and in the `PLAIN` categories.
FAIR_ODDS, FAIR_PLAIN_ODDS = 0.5, 1.0
FAIR_COVER = 0.3  # labels of this share of the time are a sample, whatever they say

HALF_LIFE = 14 * DAY  # of a label's weight, so that new habits outvote old ones
REMEMBERED_TICKS = 60  # however old its labels, an activity keeps the weight of this many, or of all that it has
MOST_STAND_INS = 4000  # instants, beside scattered labels; neighbouring ones say much the same
MOST_VALUES = 4_000_000  # in the table of inputs: it bounds a fit's memory, whatever the days and sensors
MOST_MEASURES = 200  # of the sensors, for each direction in time, that the networks and trees are shown


def stand_in_weights(training: TrainingSet) -> NDArray[np.float64]:
    """(instants, residents)"""
    fairness = _fairness(training)
    usual = BESIDE_CORRECTIONS + fairness * (BESIDE_A_SAMPLE - BESIDE_CORRECTIONS)
    agreement = training.beliefs @ _agreement(training, fairness)
    return (training.beliefs @ _by_category(training, usual)) * agreement**DISTRUST


def _fairness(training: TrainingSet) -> float:
    """From 0, for labels that only correct mistakes, to 1 for a fair sample."""
    agreed = training.confusion.diagonal()
    contradicted = training.confusion.sum(axis=1) - agreed
    contradicted[CATEGORIES.index(Category.UNKNOWN)] = 0  # it claimed nothing
    plain = np.array([category in PLAIN for category in CATEGORIES])
    overall = (agreed.sum() / FAIR_ODDS + 1) / (contradicted.sum() + 1)
    where_plain = (agreed[plain].sum() / FAIR_PLAIN_ODDS + 1) / (contradicted[plain].sum() + 1)
    return min(max(min(overall, where_plain), training.labelled.mean() / FAIR_COVER), 1) ** 2


def _agreement(training: TrainingSet, fairness: float) -> NDArray[np.float64]:
    """(CATEGORIES,): when the label-free model saw each, the share of the labels that bore it out."""
    confusion = training.confusion
    agreed, contradicted = confusion.diagonal() + PRIOR_AGREEMENTS, confusion.sum(axis=1) - confusion.diagonal()
    # Where nobody labels a category at all, as when one routine has been named, no label could have agreed.
    return np.where(confusion.any(axis=0), agreed / (agreed + fairness * contradicted), 1)


def _by_category(training: TrainingSet, usual: float) -> NDArray[np.float64]:
    """(CATEGORIES,): the weight of an unlabelled instant in which the label-free model saw each.

    A named routine labels most of one category and nothing else. The categories with no labels must then weigh as if
    they had been labelled as fully, or that one would spread over them.
    """
    labelled = training.labelled
    said = training.vocabulary.membership[training.activity[labelled]].sum(axis=0)
    borne_out = np.minimum(said, training.beliefs[labelled].sum(axis=0))
    fullest = (borne_out / (training.beliefs.sum(axis=(0, 1)) + PRIOR_TICKS)).max()
    return np.where(said > 0, usual, max(usual, fullest))


def weigh(training: TrainingSet, balance: float) -> NDArray[np.float64]:
    """(instants, residents): how much each answer matters.

    A `balance` of 0 weighs activities as often as they happen, and 1 all equally.
    """
    labelled, names = training.labelled, len(training.vocabulary.names)
    age = np.maximum(training.taught_until - training.times, 0)
    fresh = np.broadcast_to(0.5 ** (age / HALF_LIFE)[:, None], labelled.shape)
    fresh, activity = np.maximum(fresh, 0.01), training.activity[labelled]
    ticks, left = np.bincount(activity, minlength=names), np.bincount(activity, fresh[labelled], names)
    remembered = np.maximum(left, np.minimum(ticks, REMEMBERED_TICKS))
    weights = fresh * stand_in_weights(training)
    weights[labelled] = fresh[labelled] * remembered[activity] / left[activity]
    for own, completed in zip(weights.T, training.completed.T, strict=True):
        total = np.bincount(completed, own)
        own *= (total[completed] / total.sum() + 1e-3) ** -balance
    return weights


def resample(
    weights: NDArray[np.float64], size: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Systematic resampling: the rows that were drawn, and how often."""
    marks = (np.arange(size) + random.random()) / size * weights.sum()
    return np.unique(np.searchsorted(weights.cumsum()[:-1], marks), return_counts=True)


def _thinned(
    training: TrainingSet, need: NDArray[np.float64], most: int
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Every labelled instant and every so-manyth of the others, with the weight that each stands for.

    As days are added the step doubles, so each night's fit on a family's corrections needs nothing new of old days.
    """
    step = 1 << ((len(need) - 1) // most).bit_length()
    labelled = np.logical_or.reduce(training.labelled, axis=1)
    rows = np.flatnonzero(labelled | (training.times // TICK % step == 0))
    return rows, need[rows] * np.where(labelled[rows], 1, step)


def draw(
    training: TrainingSet, hindsight: bool, weighings: Sequence[NDArray[np.float64]], random: np.random.Generator
) -> tuple[list[Examples], NDArray[np.intp]]:
    """A sample of the instants, with each of the `weighings`, and the row of `training` that each came from."""
    need = weighings[0].mean(axis=1)
    sensors = training.days[0].live.frame.held.shape[1]
    per_sensor, beliefs = MEASURES * (1 + hindsight), training.beliefs[0].size
    most = MOST_VALUES // (sensors * per_sensor + beliefs)
    rows, chances = _thinned(training, need, min(MOST_STAND_INS, most // 2))
    is_thinned = not training.well_labelled and len(rows) <= most
    if not is_thinned:
        rows, chances = resample(need, most, random)

    parts = np.split(rows, np.searchsorted(rows, [day.rows.start for day in training.days[1:]]))
    days = zip(training.days, parts, strict=True)
    inputs = np.concatenate([day.inputs(hindsight, own - day.rows.start, keep=is_thinned) for day, own in days])
    sources = np.full(inputs.shape[1], -1)
    sources[: sensors * per_sensor] = np.repeat(np.arange(sensors), per_sensor)

    names = len(training.vocabulary.names)
    guessed = np.pad(training.beliefs[rows], [(0, 0), (0, 0), (0, names - len(CATEGORIES))])
    answers = np.where(training.labelled[rows, :, None], np.eye(names)[training.activity[rows]], guessed)
    drawn = [weights[rows] * (chances / need[rows])[:, None] for weights in weighings]
    measures = inputs[:, : sensors * per_sensor]
    selected = select_inputs(measures, answers * drawn[0][:, :, None], MOST_MEASURES * (1 + hindsight))
    used = np.append(selected, np.flatnonzero(sources < 0))

    def examples(weights: NDArray[np.float64]) -> Examples:
        chances = weights.mean(axis=1)
        targets = answers * (weights / chances[:, None])[:, :, None]
        return Examples(inputs, targets.astype(np.float32), chances, sources, beliefs, used)

    return list(map(examples, drawn)), rows
