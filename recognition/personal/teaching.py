"""Fits the default model: two networks for each view, and the weights of the fusion on days that one never saw."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ..hmm.transitions import Array
from ..models.recogniser import UNLABELLED
from .durations import Durations
from .examples import draw
from .fusion import Fusion, Weights
from .lessons import Day, Lessons
from .model import PersonalModel, View
from .network import train

FEWEST_STEPS, MOST_STEPS = 120, 1000
LIVE_STEPS, HINDSIGHT_STEPS = 12, 24  # times the root of the number of labels
HELD_OUT_EVERY, MOST_HELD_OUT = 4, 7  # labelled days
WELL_LABELLED = 0.5  # of a day; scattered corrections are no fair sample of it
FEWEST_LABELS_TO_HOLD_OUT = 150
CAUTION = 30.0  # in labels: what it costs to move a weight by one from its usual value
TRIED = {
    "label_free": (0.0, 0.15, 0.3, 0.45, 0.6, 0.8),
    "durations": (0.0, 0.15, 0.3, 0.45),
    "sharpness": (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5),
}


def teach(home: Home, lessons: Lessons, serial: int) -> PersonalModel:
    random = np.random.default_rng(0)
    exits = np.flatnonzero([sensor.object == "exit" for sensor in home.sensors.values()])
    labels = _count_labels(lessons.label)
    labelled_days = [day for day in lessons.days if lessons.labelled[day.rows].mean() >= WELL_LABELLED]
    held_out = labelled_days[-2::-HELD_OUT_EVERY][:MOST_HELD_OUT] if labels >= FEWEST_LABELS_TO_HOLD_OUT else []
    every = np.ones(len(lessons.times), bool)
    rest = every.copy()
    for day in held_out:
        rest[day.rows] = False

    views = []
    for hindsight, effort in ((False, LIVE_STEPS), (True, HINDSIGHT_STEPS)):
        steps = int(np.clip(effort * labels**0.5, FEWEST_STEPS, MOST_STEPS))
        examples, rows = draw(lessons, hindsight, random)
        whole = train(examples, steps, random)
        partial = train(examples._replace(chances=examples.chances * rest[rows]), steps, random)
        weights = Weights()
        if held_out:
            parts = View([partial], weights), Fusion.learn(lessons, rest), Durations.learn(lessons, rest, exits)
            weights = _weigh(lessons, held_out, hindsight, *parts)
        views.append(View([whole, partial], weights))
    live, later = views
    fusion, durations = Fusion.learn(lessons, every), Durations.learn(lessons, every, exits)
    return PersonalModel(lessons.vocabulary, serial, live, later, fusion, durations)


def _weigh(
    lessons: Lessons, days: Sequence[Day], hindsight: bool, view: View, fusion: Fusion, durations: Durations
) -> Weights:
    """Chooses one weight after another by the Brier score, which rewards being right and knowing when."""
    scenes = [day.scene(hindsight) for day in days]
    answers = [view.answer(scene) for scene in scenes]
    truth = np.concatenate([lessons.activity[day.rows] for day in days])
    scored = truth != UNLABELLED
    truth, labels = truth[scored], sum(_count_labels(lessons.label[day.rows]) for day in days)
    answer, beliefs = np.concatenate(answers)[scored], np.concatenate([scene.beliefs for scene in scenes])[scored]

    def best(weights: Weights, name: str, predict: Callable[[Weights], Array]) -> Weights:
        def cost(tried: Weights) -> float:
            chances = predict(tried)
            brier = (np.square(chances).sum() - 2 * chances[np.arange(len(truth)), truth].sum()) / len(truth)
            return labels * brier + CAUTION * (getattr(tried, name) - getattr(weights, name)) ** 2

        return min((weights._replace(**{name: value}) for value in TRIED[name]), key=cost)

    weights = best(view.weights, "label_free", lambda tried: fusion.multiply(answer, beliefs, tried))
    products = [fusion.multiply(own, scene.beliefs, weights) for own, scene in zip(answers, scenes, strict=True)]
    chained = [durations.follow(scene, own, None)[0] for own, scene in zip(products, scenes, strict=True)]
    product, followed = np.concatenate(products)[scored], np.concatenate(chained)[scored]
    for name in ("durations", "sharpness"):
        weights = best(weights, name, lambda tried: fusion.finish(product, followed, beliefs, tried))
    return weights


def _count_labels(label: NDArray[np.intp]) -> int:
    return len(np.unique(label[label != UNLABELLED]))
