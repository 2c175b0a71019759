"""The basic category of a label's name: from its words, and from what the label-free model saw meanwhile."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category

SURE = 0.6  # with no telling word, the share of a label's time that one category needs

# Beginnings of words, and what they can mean. The first line that matches holds, so that making a meal is not eating
# it and a trip from the bed to the toilet is not sleep. Among a line's meanings, the sensors decide.
_MEALS = r"meal|food|breakfast|lunch|dinner|supper|snack|tea\b|coffee"
_WORDS: tuple[tuple[str, tuple[Category, ...]], ...] = (
    (r"medic|meds|pill(s|box)?\b|tablets|inhaler|insulin", (Category.MEDICATION,)),
    (r"teeth|shav|groom|hygiene", (Category.BATHROOM,)),
    (r"dish|wash\w* up", (Category.COOKING,)),
    (r"clean|laundry|iron|vacuum|tidy|chore|house(work|keep)|bins|enter\b|arriv|a?wak|wander", (Category.OTHER,)),
    (r"toilet|bath|shower|loo\b|wc\b", (Category.BATHROOM,)),
    (r"a?sleep|nap(s|ping)?\b|doz(e|ing)", (Category.SLEEPING,)),
    (r"away|out\b(?! of)|outing|outside|leav|shop|errand|holiday", (Category.AWAY,)),
    (rf"cook|bak(e|ing)|(prep|mak).*\b({_MEALS})|({_MEALS}).*\b(prep|mak)", (Category.COOKING,)),
    (rf"eat|dine|dining|drink|hav.*\b({_MEALS})", (Category.EATING,)),
    (_MEALS, (Category.EATING, Category.COOKING)),
    (r"dress|undress|cloth", (Category.DRESSING,)),
    (r"tv\b|televi|watch|read(s|ing)?\b|music|radio|relax|rest(s|ing)?\b|knit|puzzle", (Category.RELAXING,)),
    (r"work(s|ing)?\b|job|office|school", (Category.WORKING, Category.AWAY)),
    (r"stud|homework|computer|internet|desk|writ", (Category.WORKING,)),
)


def category_of(name: str, seen: NDArray[np.float64]) -> Category:
    """`seen` is (CATEGORIES,): the label-free model's mean belief during the labels of this name."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()
    if words in CATEGORIES:
        return Category(words)
    for pattern, meanings in _WORDS:
        if re.search(rf"\b({pattern})", words):
            return max(meanings, key=lambda meaning: seen[CATEGORIES.index(meaning)] >= SURE)
    likeliest = CATEGORIES[seen.argmax()]
    return likeliest if seen.max() >= SURE and likeliest is not Category.UNKNOWN else Category.OTHER
