"""How much the label-free model's belief counts where it stands in for a label: less, the more labels contradict it.

That only holds of labels that are a fair sample. A family that corrects mistakes never says when the model was right,
so its labels contradict even a good model every time. They show themselves by agreeing too seldom to be a sample.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from .lessons import Lessons
from .vocabulary import PLAIN

BESIDE_A_SAMPLE, BESIDE_CORRECTIONS = 0.05, 0.25  # the weight of an unlabelled instant; a labelled one has 1
DISTRUST = 3  # how fast that weight falls in the categories where labels contradict it
PRIOR_AGREEMENTS = 2
PRIOR_TICKS = 30  # imagined unlabelled in each category, so that one that is hardly seen never counts as fully labelled
# Even in a hard home, a fair sample has so many agreements to a contradiction: in all, and in the `PLAIN` categories.
FAIR_ODDS, FAIR_PLAIN_ODDS = 0.5, 1.0
FAIR_COVER = 0.3  # labels of this share of the time are a sample, whatever they say


def stand_in_weights(lessons: Lessons) -> NDArray[np.float64]:
    """(instants, residents)"""
    fairness = _fairness(lessons)
    usual = BESIDE_CORRECTIONS + fairness * (BESIDE_A_SAMPLE - BESIDE_CORRECTIONS)
    agreement = lessons.beliefs @ _agreement(lessons, fairness)
    return (lessons.beliefs @ _by_category(lessons, usual)) * agreement**DISTRUST


def _fairness(lessons: Lessons) -> float:
    """From 0, for labels that only correct mistakes, to 1 for a fair sample."""
    agreed = lessons.verdicts.diagonal()
    contradicted = lessons.verdicts.sum(axis=1) - agreed
    contradicted[CATEGORIES.index(Category.UNKNOWN)] = 0  # it claimed nothing
    plain = np.array([category in PLAIN for category in CATEGORIES])
    overall = (agreed.sum() / FAIR_ODDS + 1) / (contradicted.sum() + 1)
    where_plain = (agreed[plain].sum() / FAIR_PLAIN_ODDS + 1) / (contradicted[plain].sum() + 1)
    return min(max(min(overall, where_plain), lessons.labelled.mean() / FAIR_COVER), 1) ** 2


def _agreement(lessons: Lessons, fairness: float) -> NDArray[np.float64]:
    """(CATEGORIES,): when the label-free model saw each, the share of the labels that bore it out."""
    verdicts = lessons.verdicts
    agreed, contradicted = verdicts.diagonal() + PRIOR_AGREEMENTS, verdicts.sum(axis=1) - verdicts.diagonal()
    # Where nobody labels a category at all, as when one routine has been named, no label could have agreed.
    return np.where(verdicts.any(axis=0), agreed / (agreed + fairness * contradicted), 1)


def _by_category(lessons: Lessons, usual: float) -> NDArray[np.float64]:
    """(CATEGORIES,): the weight of an unlabelled instant in which the label-free model saw each.

    A named routine labels most of one category and nothing else. The categories with no labels must then weigh as if
    they had been labelled as fully, or that one would spread over them.
    """
    labelled = lessons.labelled
    said = lessons.vocabulary.membership[lessons.activity[labelled]].sum(axis=0)
    borne_out = np.minimum(said, lessons.beliefs[labelled].sum(axis=0))
    fullest = (borne_out / (lessons.beliefs.sum(axis=(0, 1)) + PRIOR_TICKS)).max()
    return np.where(said > 0, usual, max(usual, fullest))
