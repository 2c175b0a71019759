"""How the networks' answers and the label-free model's beliefs become one.

The two are multiplied, as experts (Hinton 2002), with the label-free beliefs translated into the labels' names by how
they went together in the past. Where labels say little about a category, the label-free model keeps its own word.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from ..hmm.transitions import Array
from .network import normalised
from .training_set import TrainingSet

PRIOR_LABELS = 0.6  # so many labels of a category weigh as much as the label-free model's own word for it
OWN_CATEGORY_TICKS, ANY_CATEGORY_TICKS = 10.0, 0.2  # imagined sightings of each name


class Weights(NamedTuple):
    label_free: float = 0.45  # the power of its beliefs in the product
    durations: float = 0.3  # the share of the answer that the semi-Markov chain gives
    sharpness: float = 1.0  # the power that calibrates the result
    trees: float = 0.5  # their share of the answer, beside the networks


@dataclass(frozen=True)
class Fusion:
    membership: Array  # (names, CATEGORIES)
    affinity: Array  # (CATEGORIES, names): how much likelier the label-free model is to see the one during the other
    taught: NDArray[np.bool_]  # (names,): used by some label
    kept: Array  # (CATEGORIES,): how far the label-free model keeps the last word when it sees each

    @classmethod
    def learn(cls, training: TrainingSet, rows: NDArray[np.bool_]) -> Fusion:
        membership, labelled = training.vocabulary.membership, training.labelled
        counted = labelled & rows[:, None]
        together = OWN_CATEGORY_TICKS * membership + ANY_CATEGORY_TICKS
        np.add.at(together, training.activity[counted], training.beliefs[counted])
        affinity = normalised(together) / (training.beliefs.mean(axis=(0, 1)) + 0.01)

        # One imagined sighting of each category counts as labelled only if some label belongs to it. Otherwise, fully
        # labelled days on which nobody went out would teach that nobody ever does.
        taught = np.isin(np.arange(len(membership)), training.activity)
        imagined = labelled.mean() * membership[taught].any(axis=0)
        covered = (training.beliefs[labelled].sum(axis=0) + imagined) / (training.beliefs.sum(axis=(0, 1)) + 1)
        kept = (1 - covered) * PRIOR_LABELS / (PRIOR_LABELS + training.confusion.sum(axis=1))
        return cls(membership, affinity.T, taught, kept)

    def multiply(self, answers: Array, beliefs: Array, weights: Weights) -> Array:
        """(..., names) from the networks' (..., names) `answers` and label-free (..., CATEGORIES) `beliefs`."""
        return normalised((answers + 1e-9) * (beliefs @ self.affinity) ** weights.label_free)

    def finish(self, product: Array, followed: Array, beliefs: Array, weights: Weights) -> Array:
        """`followed` is `product` after the semi-Markov chain."""
        learned = normalised((product + weights.durations * (followed - product)) ** weights.sharpness)
        kept = (beliefs @ self.kept)[..., None]
        # The networks know the names that no label used only at second hand, so for their share the label-free model
        # chooses the category again, and the networks only the name within it.
        second_hand = learned @ ~self.taught
        within = (beliefs / (learned @ self.membership + 1e-30)) @ self.membership.T
        chances = (1 - kept) * learned * (self.taught + second_hand[..., None] * within)
        chances[..., : len(CATEGORIES)] += kept * beliefs
        return chances
