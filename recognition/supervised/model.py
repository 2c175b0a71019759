"""What the stage asks of a fitted model, and the personal model, which a config calls `default`.

That has two networks and a set of trees for each view. Their weights, and the fusion's, are chosen on days that a
smaller trial model never saw.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ...sensors.wiring import Findings
from ..hmm.transitions import Array
from ..models.recogniser import UNLABELLED
from ..occupancy_evidence import Leeway
from .context_features import Scene, context_features
from .durations import Durations
from .fusion import Fusion, Weights
from .network import Network, train
from .sample_weights import draw, weigh
from .training_set import TrainingSet, count_labels
from .trees import Trees, grow
from .vocabulary import Vocabulary

NETWORKS = 2  # in each view; their answers are averaged
TREES, TRIAL_TREES = 16, 5
BALANCE = 0.6  # the networks look out for rare activities, and the trees take them as often as they come
FEWEST_STEPS, MOST_STEPS = 200, 1500
STAND_IN_STEPS = 320  # the fewest beside scattered labels, where the networks have the label-free model to learn too
LIVE_STEPS, HINDSIGHT_STEPS = 10, 14  # times the root of the number of labels
# In labels: what it costs to move each weight by one from its usual value.
CAUTION = Weights(label_free=30, durations=30, sharpness=30, trees=5)
TRIED = {
    "trees": (0.0, 0.25, 0.5, 0.75, 1.0),
    "label_free": (0.0, 0.15, 0.3, 0.45, 0.6, 0.8),
    "durations": (0.0, 0.15, 0.3, 0.45),
    "sharpness": (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5),
}


class Model(Protocol):
    """Once fitted it never changes."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def serial(self) -> int:
        """Differs between any two fits, so that the state of one is never handed to another."""
        ...

    @property
    def taught_until(self) -> int:
        """It has seen no label of any later instant."""
        ...

    @property
    def findings(self) -> Findings:
        """It was taught with the sensors read in this way."""
        ...

    @property
    def leeway(self) -> Leeway: ...

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        """(instants, residents, names) probabilities and, for a live scene, the state to pass with the next one."""
        ...


@dataclass(frozen=True)
class View:
    """The parts that differ between live answers and those with hindsight."""

    networks: Sequence[Network]
    trees: Trees | None
    weights: Weights

    def answer(self, scene: Scene) -> Array:
        return _blend(self.opinions(scene), self.weights)

    def opinions(self, scene: Scene) -> Array:
        """(2, instants, residents, names): the networks', and the trees' or, if there are none, the same again."""
        # Live, double precision keeps rounded results the same however many ticks come at once.
        inputs, precision = context_features(scene), np.float32 if scene.hindsight else np.float64
        networks = np.array([network.predict(inputs, precision) for network in self.networks], np.float64).mean(axis=0)
        return np.array([networks, self.trees.predict(inputs) if self.trees else networks])


def _blend(opinions: Array, weights: Weights) -> Array:
    return opinions[0] + weights.trees * (opinions[1] - opinions[0])


@dataclass(frozen=True)
class PersonalModel:
    """Small networks and trees, multiplied with the label-free beliefs and smoothed by a semi-Markov chain."""

    vocabulary: Vocabulary
    serial: int
    taught_until: int
    findings: Findings
    leeway: Leeway
    live: View
    later: View
    fusion: Fusion
    durations: Durations

    def recognise(self, scene: Scene, state: Array | None = None) -> tuple[Array, Array | None]:
        view = self.later if scene.hindsight else self.live
        product = self.fusion.multiply(view.answer(scene), scene.beliefs, view.weights)
        followed, state = self.durations.follow(scene, product, state)
        return self.fusion.finish(product, followed, scene.beliefs, view.weights), state


def fit_personal_model(training: TrainingSet, serial: int) -> tuple[PersonalModel, PersonalModel]:
    """The model, and a smaller trial one that never saw the held-out days."""
    random = np.random.default_rng(0)
    every, rest = np.ones((2, len(training.times)), bool)
    for day in training.held_out:
        rest[day.rows] = False
    parts, trial_parts = ((Fusion.learn(training, rows), Durations.learn(training, rows)) for rows in (every, rest))
    labels, weighings = count_labels(training.label), (weigh(training, BALANCE), weigh(training, 0))
    fewest = FEWEST_STEPS if training.well_labelled else STAND_IN_STEPS

    def fit_view(hindsight: bool, effort: int) -> tuple[View, View]:
        steps = int(np.clip(effort * labels**0.5, fewest, MOST_STEPS))
        (balanced, plain), rows = draw(training, hindsight, weighings, random)
        networks = [train(balanced, steps, random) for _ in range(NETWORKS)]
        if not training.well_labelled:  # trees would only copy the label-free model, and outvote the corrections
            view = View(networks, None, Weights())
            return view, view
        if not training.held_out:
            view = View(networks, grow(plain, TREES, random), Weights())
            return view, view
        network = train(balanced._replace(chances=balanced.chances * rest[rows]), steps, random)
        trees = grow(plain._replace(chances=plain.chances * rest[rows]), TRIAL_TREES, random)
        trial = View([network], trees, Weights())
        weights = _weigh(training, hindsight, trial, *trial_parts)
        return View(networks, grow(plain, TREES, random) if weights.trees else None, weights), trial

    (live, trial_live), (later, trial_later) = fit_view(False, LIVE_STEPS), fit_view(True, HINDSIGHT_STEPS)
    head = training.vocabulary, serial, training.taught_until, training.findings, training.leeway
    return PersonalModel(*head, live, later, *parts), PersonalModel(*head, trial_live, trial_later, *trial_parts)


def _weigh(training: TrainingSet, hindsight: bool, view: View, fusion: Fusion, durations: Durations) -> Weights:
    """Chooses one weight after another by the Brier score, which rewards being right and knowing when."""
    days = training.held_out
    scenes = [day.scene(hindsight) for day in days]
    opinions = [view.opinions(scene) for scene in scenes]
    truth = np.concatenate([training.activity[day.rows] for day in days])
    scored = truth != UNLABELLED
    truth, labels = truth[scored], sum(count_labels(training.label[day.rows]) for day in days)
    opinion = np.concatenate(opinions, axis=1)[:, scored]
    beliefs = np.concatenate([scene.beliefs for scene in scenes])[scored]

    def best(weights: Weights, name: str, predict: Callable[[Weights], Array]) -> Weights:
        def cost(tried: Weights) -> float:
            chances = predict(tried)
            brier = (np.square(chances).sum() - 2 * chances[np.arange(len(truth)), truth].sum()) / len(truth)
            return labels * brier + getattr(CAUTION, name) * (getattr(tried, name) - getattr(weights, name)) ** 2

        return min((weights._replace(**{name: value}) for value in TRIED[name]), key=cost)

    weights = view.weights
    for name in ("trees", "label_free"):
        weights = best(weights, name, lambda tried: fusion.multiply(_blend(opinion, tried), beliefs, tried))
    answers = [_blend(own, weights) for own in opinions]
    products = [fusion.multiply(own, scene.beliefs, weights) for own, scene in zip(answers, scenes, strict=True)]
    chained = [durations.follow(scene, own, None)[0] for own, scene in zip(products, scenes, strict=True)]
    product, followed = np.concatenate(products)[scored], np.concatenate(chained)[scored]
    for name in ("durations", "sharpness"):
        weights = best(weights, name, lambda tried: fusion.finish(product, followed, beliefs, tried))
    return weights
