"""The names of activities: the words shown for each, the name that typed words stand for, and its basic category."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from .activities import CATEGORIES, Category
from .phrases import capital
from .spelling import activity_key, same_word

DOING = {
    "sleeping": "in bed", "away": "out", "bathroom": "in the bathroom", "cooking": "cooking", "eating": "eating",
    "relaxing": "relaxing", "working": "working", "dressing": "getting dressed", "medication": "taking medication",
}  # fmt: skip
_TITLES = {"away": "Out", "other": "About the house", "unknown": "Not known", "sleeping": "In bed"}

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
    (r"tv\b|televi|watch|read(s|ing)?\b|music|radio|relax|knit|puzzle", (Category.RELAXING,)),
    (r"rest(s|ing)?\b", (Category.RELAXING, Category.SLEEPING)),
    (r"work(s|ing)?\b|job|office|school", (Category.WORKING, Category.AWAY)),
    (r"stud|homework|computer|internet|desk|writ", (Category.WORKING,)),
)


def title_of(name: str, spellings: Mapping[str, str] | None = None) -> str:
    """Such as "Out" or "Watching TV". `spellings` has the family's own capitals, as in "GP visit"."""
    words = " ".join("TV" if word == "tv" else word for word in name.split("_"))
    return _TITLES.get(name) or (spellings or {}).get(name) or capital(words)


def name_for(typed: str, known: Iterable[str] = ()) -> str:
    """The activity that somebody means: one of `known`, one whose words these are, as "Out" is `away`, or a new one."""
    names = {activity_key(words): name for table in (DOING, _TITLES) for name, words in table.items()}
    names |= {name: name for name in known}
    key = same_word(activity_key(typed), names)
    return names.get(key, key)


def category_of(name: str, seen: NDArray[np.float64]) -> Category:
    """`seen` is (CATEGORIES,): the share of the named time in which each was recognised."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()
    if words in CATEGORIES:
        return Category(words)
    for pattern, meanings in _WORDS:
        if re.search(rf"\b({pattern})", words):
            return max(meanings, key=lambda meaning: seen[CATEGORIES.index(meaning)] >= SURE)
    likeliest = CATEGORIES[seen.argmax()]
    return likeliest if seen.max() >= SURE and likeliest is not Category.UNKNOWN else Category.OTHER
