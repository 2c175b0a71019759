"""A model carried to a home with no labels, beside that home's label-free model and a model of its own.

The label-free model gets the other home's commonest name for each category. The last 30% of the days are scored.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from ...recognition.personal.transfer import carry
from ..protocols.transfer import commonest_names
from ..taught import labelled_homes, live_through, percent_wrong
from .figure import Figure


def run(data: Path | None) -> Iterator[Figure]:
    for source, target in permutations(labelled_homes(data), 2):
        model, cut = source.fit(0, source.days), round(0.7 * target.days)
        if model is None:
            continue
        commonest = commonest_names(model, source.labels)
        label_free = live_through(target, 0, target.days).category
        accounts = {
            "label-free, with the commonest names": np.frompyfunc(commonest.get, 2, 1)(label_free, label_free),
            "carried": live_through(target, 0, target.days, carry(model, source.home, target.home)).activity,
            "its own labels": live_through(target, 0, target.days, target.fit(0, cut)).activity,
        }
        rows = target.on_days(cut, target.days)
        for how, said in accounts.items():
            yield Figure(
                f"{source.name} to {target.name}, {how}", percent_wrong(said[rows], target.truth[rows]), "% wrong"
            )
