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

_VERBS = {
    "sleeping": "sleep sleeps asleep", "away": "", "bathroom": "", "cooking": "cook cooks", "eating": "eat eats",
    "relaxing": "relax relaxes relaxation", "working": "work works", "dressing": "dress dresses get_dressed",
    "medication": "medications medicate take_medication",
}  # fmt: skip
# Names that say just what a category's own name says, and so would read as one activity listed twice.
FORMS = {Category(name): {name, activity_key(DOING[name]), *verbs.split()} for name, verbs in _VERBS.items()}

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
    known = list(known)
    for category, forms in FORMS.items():
        # "Work" may be at a desk or away from home, so it is left as it is typed.
        name = category if category in known else min(forms.intersection(known), default=category)
        names |= {form: str(name) for form in forms if form == category or len(_meanings(form)) < 2}
    names |= {name: name for name in known}
    key = same_word(activity_key(typed), names)
    return names.get(key, key)


def category_of(name: str, seen: NDArray[np.float64]) -> Category:
    """`seen` is (CATEGORIES,): the share of the named time in which each was recognised."""
    if meanings := _meanings(name):
        return max(meanings, key=lambda meaning: seen[CATEGORIES.index(meaning)] >= SURE)
    likeliest = CATEGORIES[seen.argmax()]
    return likeliest if seen.max() >= SURE and likeliest is not Category.UNKNOWN else Category.OTHER


def category_names(labelled: Mapping[str, Category]) -> dict[Category, str]:
    """What each category is called where labels have these names: `sleep` if they say so, and never `sleeping`."""
    forms = {category: name for name, category in labelled.items() if name in FORMS.get(category, ())}
    return {each: each.value if each in labelled else forms.get(each, each.value) for each in CATEGORIES}


def _meanings(name: str) -> tuple[Category, ...]:
    """The categories that the words can mean, the likeliest first."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()
    if words in CATEGORIES:
        return (Category(words),)
    return next((meanings for pattern, meanings in _WORDS if re.search(rf"\b({pattern})", words)), ())
