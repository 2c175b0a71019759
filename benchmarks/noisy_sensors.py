"""`hidden-node-bn` beside `naive-bayes`, as sensors that were sound in training start to fire at random."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.adapters.casas import read_logs
from kettleon.evaluation.datasets import by_segment, by_tick
from kettleon.home.clock import MINUTE, TICK
from kettleon.recognition.features.rows import AGE, Rows
from kettleon.recognition.features.segments import DURATION
from kettleon.recognition.models.classifiers import NaiveBayes
from kettleon.recognition.models.folds import dealt
from kettleon.recognition.models.hidden_node_bn import HiddenNodeBn
from kettleon.recognition.models.recogniser import UNLABELLED, Labelled, Recogniser

from .figure import Figure
from .labelled_home import LabelledHome

NOISY_SHARES, DRAWS = (0, 0.1, 0.2, 0.4), 5
STRAY_EVERY = 5 * MINUTE  # on average
FOLDS, TRAINING_SHARE = 10, 0.7

Split = tuple[Labelled, Labelled]  # to learn from, and to test on


class WithoutClusters(HiddenNodeBn):
    """The same readings and feature selection, so that the difference is what the hidden nodes bring."""

    least_correlation = 2


MODELS: dict[str, type[Recogniser]] = {
    "naive-bayes": NaiveBayes,
    "hidden-node-bn": HiddenNodeBn,
    "the same without clusters": WithoutClusters,
}


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        return
    twor = by_segment(read_logs([data / "casas/twor.2009/annotated"], UTC).segments)
    ((rows, labels),) = twor.sequences
    fold = dealt(labels[:, 0], FOLDS, seed=0)
    splits = [_split(rows, labels, fold == number) for number in range(FOLDS)]
    yield from _compare("twor.2009 segments", splits, len(twor.activities))

    for name in ("twor-2009", "aras-b", "aras-a"):
        case = LabelledHome.read(data / "homes" / name)
        minutes = by_tick(case.home, [case.frame], case.labels)
        ((rows, labels),) = minutes.sequences
        split = _split(rows, labels, np.arange(len(rows)) >= TRAINING_SHARE * len(rows))
        yield from _compare(f"{name} minutes", [split], len(minutes.activities))


def with_strays(rows: Rows, noisy: NDArray[np.intp], random: np.random.Generator) -> Rows:
    """The `noisy` sensors also go on and off at random. Only counts and ages change, which is all these models read."""
    seconds = rows.context[:, [DURATION]] if rows.unit == "segment" else TICK
    strays = random.poisson(seconds / STRAY_EVERY, (len(rows), len(noisy)))
    counts, measures = rows.counts.copy(), rows.measures.copy()
    counts[:, noisy] += strays[:, :, None].astype(np.int32)
    if rows.unit == "tick":
        tick = np.arange(len(rows))[:, None]
        since = (tick - np.maximum.accumulate(np.where(strays, tick, -np.inf)) + 0.5) * TICK
        measures[:, noisy, AGE] = np.minimum(measures[:, noisy, AGE], since)
    return replace(rows, counts=counts, measures=measures)


def _split(rows: Rows, labels: NDArray[np.intp], test: NDArray[np.bool_]) -> Split:
    return Labelled(rows[~test], labels[~test]), Labelled(rows[test], labels[test])


def _compare(task: str, splits: Sequence[Split], activities: int) -> Iterator[Figure]:
    """Every model meets the same noise."""
    for name, kind in MODELS.items():
        fitted = [(kind().fit([train], activities), test) for train, test in splits]
        for share in NOISY_SHARES:
            right = [_right(*pair, share, seed) for pair in fitted for seed in range(DRAWS if share else 1)]
            yield Figure(f"{task}, {share:.0%} of sensors noisy: {name}", 100 * np.concatenate(right).mean(), "% right")


def _right(model: Recogniser, test: Labelled, share: float, seed: int) -> NDArray[np.bool_]:
    """For each row with a label, whether every labelled resident is named rightly."""
    random, sensors = np.random.default_rng(seed), test.rows.trusted.shape[1]
    said = model.decode(with_strays(test.rows, random.permutation(sensors)[: round(share * sensors)], random))
    known = test.labels != UNLABELLED
    return ((said == test.labels) | ~known).all(axis=1)[known.any(axis=1)]
