"""One hidden layer that serves all residents, with a softmax over the activities for each.

It is trained by AdamW (Loshchilov and Hutter 2019) with dropout and mixup (Zhang and others 2018). It is written in
numpy because it needs soft and missing targets and whole sensors dropped, and so that predicting imports nothing more.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HIDDEN = 64
BATCH = 128
LEARNING_RATE = 0.016
WARM_UP_STEPS = 20
WEIGHT_DECAY = 0.5
INPUT_DROPOUT = 0.35
HIDDEN_DROPOUT = 0.2
UNTRUSTED_SHARE = 0.1  # of the sensors in an example, hidden as if known to be faulty
DEAD_SHARE = 0.04  # silenced as if they had died unnoticed
MISLED_SHARE = 0.1  # of the examples, shown another example's hints
MIXUP = 0.5  # the largest share of another example that is blended in
_MOMENTUM, _VARIANCE_MEMORY, _EPSILON = 0.9, 0.99, 1e-3
_MASKS = 1024  # drawn once and reused: random numbers would cost more than the gradients

Floats = NDArray[np.floating]  # single precision throughout training


class Examples(NamedTuple):
    inputs: Floats  # (examples, inputs): NaN where missing
    targets: Floats  # (examples, residents, activities): each row sums to the weight of that resident's answer
    chances: NDArray[np.float64]  # (examples,): how often to draw each, in proportion
    sources: NDArray[np.intp]  # (inputs,): inputs with the same number fail together; negative ones never fail
    hints: int  # so many inputs, the last, come from another model, which may be wrong
    used: NDArray[np.intp]  # the inputs to learn from, in order. The hints are among them.


@dataclass(frozen=True)
class Network:
    used: NDArray[np.intp]  # among the inputs
    centre: Floats  # (used,)
    into: Floats  # (used, HIDDEN)
    hidden_bias: Floats  # (HIDDEN,)
    out: Floats  # (HIDDEN, residents * activities)
    bias: Floats  # (residents, activities)

    def predict(self, inputs: Floats, precision: type[np.floating] = np.float32) -> Floats:
        """(rows, residents, activities). A missing input counts as its usual value."""
        seen = np.subtract(inputs[:, self.used], self.centre, dtype=precision)
        seen[np.isnan(seen)] = 0
        return self.answer(np.maximum(seen @ self.into + self.hidden_bias, 0))

    def answer(self, hidden: Floats) -> Floats:
        """The softmax is taken with the rows last, so that numpy's inner loops are long."""
        scores = (self.out.T @ hidden.T).reshape(*self.bias.shape, -1) + self.bias[:, :, None]
        scores -= scores.max(axis=1, keepdims=True)
        np.exp(scores, out=scores)
        scores /= scores.sum(axis=1, keepdims=True)
        return scores.transpose(2, 0, 1)


def normalised(weights: NDArray) -> NDArray:
    """Sums to one along the last axis."""
    return weights / weights.sum(axis=-1, keepdims=True)


def train(examples: Examples, steps: int, random: np.random.Generator) -> Network:
    inputs, targets, chances, sources, hints, used = examples
    inputs, chances, sources = inputs.take(used, axis=1), normalised(chances), sources[used]
    network = _untrained(examples._replace(inputs=inputs), chances.astype(np.float32), random)
    inputs = np.where(np.isnan(inputs), network.centre, inputs)
    alive = _survivors(sources, DEAD_SHARE, random)
    shown = _survivors(sources, UNTRUSTED_SHARE, random) * _dropout(len(sources), INPUT_DROPOUT, random)
    alive, offset = alive * shown, network.centre * shown
    awake = _dropout(HIDDEN, HIDDEN_DROPOUT, random)
    misled = int(MISLED_SHARE * BATCH)
    # Each of the weights and gradients is a view of one array, so that a step of AdamW is a few calls in all.
    shapes = [part.shape for part in (network.into, network.out, network.hidden_bias, network.bias)]
    weights = np.concatenate([network.into, network.out, network.hidden_bias, network.bias], axis=None)
    gradient, mean, variance = np.zeros((3, len(weights)), np.float32)
    into, out, hidden_bias, bias = _parts(weights, shapes)
    for_into, for_out, for_hidden_bias, for_bias = _parts(gradient, shapes)
    network = Network(used, network.centre, into, hidden_bias, out, bias)
    decaying, ones, answering = weights[: into.size + out.size], np.ones(BATCH, np.float32), targets.sum(axis=2)

    drawn = random.permutation(np.repeat(np.arange(len(inputs)), random.multinomial(steps * BATCH, chances)))
    blends = MIXUP * random.random((steps, BATCH, 1), np.float32) ** 3
    firsts = random.integers(_MASKS - BATCH, size=steps).tolist()
    for step, (rows, blend, first) in enumerate(zip(drawn.reshape(steps, BATCH), blends, firsts, strict=True), 1):
        masks = slice(first, first + BATCH)
        batch = inputs.take(rows, axis=0)
        batch[:misled, -hints:] = batch[misled : 2 * misled, -hints:]
        seen = _mixed(batch, blend)
        seen *= alive[masks]
        seen -= offset[masks]
        hidden = seen @ into
        hidden += hidden_bias
        slope = awake[masks] * (hidden > 0)
        hidden *= slope
        error = network.answer(hidden) * _mixed(answering[rows], blend)[:, :, None]
        error = error.reshape(BATCH, -1) - _mixed(targets.take(rows, axis=0).reshape(BATCH, -1), blend)
        blame = error @ out.T
        blame *= slope
        np.matmul(seen.T, blame, for_into)
        np.matmul(hidden.T, error, for_out)
        np.matmul(ones, blame, for_hidden_bias)
        np.matmul(ones, error, for_bias.reshape(-1))

        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - step / steps)
        mean *= _MOMENTUM  # both moments are kept as sums, which saves a pass over each
        mean += gradient
        variance *= _VARIANCE_MEMORY
        variance += np.square(gradient, gradient)
        change = np.divide(mean, np.add(np.sqrt(variance, gradient), _EPSILON, gradient), gradient)
        change *= rate * (1 - _MOMENTUM) * ((1 - _VARIANCE_MEMORY**step) / (1 - _VARIANCE_MEMORY)) ** 0.5
        weights -= change
        decaying *= 1 - rate * WEIGHT_DECAY
    return network


def _untrained(examples: Examples, chances: Floats, random: np.random.Generator) -> Network:
    """It starts by answering with how common each activity is."""
    known = ~np.isnan(examples.inputs)
    centre = chances @ np.where(known, examples.inputs, 0) / (np.einsum("e,ei->i", chances, known) + 1e-6)
    usual = np.tensordot(chances, examples.targets, 1)
    return Network(
        used=examples.used,
        centre=centre,
        into=random.standard_normal((len(centre), HIDDEN), np.float32) / len(centre) ** 0.5,
        hidden_bias=np.zeros(HIDDEN, np.float32),
        out=np.zeros((HIDDEN, usual.size), np.float32),
        bias=np.log(usual + 1e-5),
    )


def _parts(values: Floats, shapes: Sequence[tuple[int, ...]]) -> list[Floats]:
    parts = np.split(values, np.cumsum([math.prod(shape) for shape in shapes[:-1]]))
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _mixed(batch: Floats, blend: Floats) -> Floats:
    mixed = batch[::-1] - batch
    mixed *= blend
    mixed += batch
    return mixed


def _dropout(width: int, share: float, random: np.random.Generator) -> Floats:
    return (random.random((_MASKS, width), np.float32) >= share) / np.float32(1 - share)


def _survivors(sources: NDArray[np.intp], share: float, random: np.random.Generator) -> Floats:
    survives = random.random((_MASKS, max(sources.max(), 0) + 1)) >= share
    return np.ascontiguousarray(survives[:, sources] | (sources < 0), np.float32)
