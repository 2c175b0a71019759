"""A model carried to a home with no labels, beside that home's label-free model.

The label-free model gets the other home's commonest name for each category. Every day but the first is scored: the
errors differ by over 20 points on single days, so a few days can show a gain that is not there.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from kettleon.evaluation.protocols.transfer import commonest_names
from kettleon.recognition.supervised.transfer import carry

from .figure import Figure
from .labelled_home import labelled_homes, percent_wrong


def run(data: Path | None) -> Iterator[Figure]:
    for source, target in permutations(labelled_homes(data), 2):
        model, what = source.fit(0, source.days), f"{source.name} to {target.name}"
        if model is None:
            continue
        commonest = commonest_names(model, source.labels)
        days, daily = [target.on_days(day, day + 1) for day in range(1, target.days)], {}
        for how, used in (("label-free", None), ("carried", carry(model, source.home, target.home))):
            predicted = target.backtest(0, target.days, used, since=1)
            renamed = np.vectorize(commonest.get, [object])(predicted.category, predicted.category)
            said = predicted.activity if used else renamed
            daily[how] = np.array([percent_wrong(said[day], target.truth[day]) for day in days])
            in_category = [percent_wrong(predicted.category[day], target.true_categories[day]) for day in days]
            yield Figure(f"{what}, {how}: a wrong name", float(daily[how].mean()), "%")
            yield Figure(f"{what}, {how}: a wrong category", float(np.mean(in_category)), "%")
        better = np.count_nonzero(daily["carried"] < daily["label-free"])
        yield Figure(f"{what}: carried names better than label-free", float(better), f"of {len(days)} days")
