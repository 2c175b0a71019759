"""The activities that a model can name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.activity_names import category_names

# Seldom mistaken, even with no labels. A bed, a bathroom or a kitchen shows what is done there; a seat does not.
PLAIN = {Category.SLEEPING, Category.AWAY, Category.BATHROOM, Category.COOKING}


class Vocabulary(NamedTuple):
    """The categories' names come first, in their order, so a category's position is that of its name too."""

    names: tuple[str, ...]
    categories: tuple[Category, ...]

    @classmethod
    def of(cls, labelled: Mapping[str, Category]) -> Vocabulary:
        every = {name: category for category, name in category_names(labelled).items()} | dict(labelled)
        return cls(tuple(every), tuple(every.values()))

    @property
    def membership(self) -> NDArray[np.float64]:
        """(names, CATEGORIES): one where the name belongs to the category."""
        return np.eye(len(CATEGORIES))[[CATEGORIES.index(category) for category in self.categories]]


BASIC = Vocabulary.of({})
