"""Fits the hazard model: logistic loss on every step that a silence reached, by Adam with weight decay.

Several small networks are fitted and their log-odds averaged, which is again one network with a wider hidden layer.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.home.clock import DAY, HOUR
from kettleon.home.errors import InputError
from kettleon.rules.alerts.inactivity_timeout.features import STEPS
from kettleon.rules.alerts.inactivity_timeout.hazard import Hazard

from ..recorded_home import RecordedHome
from .samples import FEWEST_SENSORS, Samples, collect, thinned

NETWORKS, UNITS, EPOCHS, BATCH = 4, 24, 6, 512
LEARNING_RATE, WEIGHT_DECAY = 0.01, 0.5
THINNED_WEIGHT = 0.5
LEAST_DAYS = 3
# The first steps are the most numerous, and the waits depend on the later ones, most of all by day.
FIRST_STEPS_WEIGHT, DAYTIME_WEIGHT = (0.06, 0.25, 0.6), 3
DAY_BEGINS, DAY_LENGTH = 8 * HOUR, 14 * HOUR
LOST_DAY = 9 * HOUR  # a silence that takes this much of the daytime is a hole in the recording


def examples(recording: RecordedHome, seed: int = 0) -> Samples:
    """The home as recorded, and again with fewer sensors."""
    if recording.end - recording.start < LEAST_DAYS * DAY or len(recording.home.sensors) < FEWEST_SENSORS:
        raise InputError(f"{recording.name}: a fit needs at least {LEAST_DAYS} days and {FEWEST_SENSORS} sensors")
    random = np.random.default_rng(seed)
    whole, thin = collect(recording, random), collect(thinned(recording, random), random)
    return Samples.join([whole, thin._replace(weight=THINNED_WEIGHT * thin.weight)])


def fit(homes: Sequence[Samples], seed: int = 0) -> Hazard:
    samples, random = Samples.join(homes), np.random.default_rng(seed)
    recorded = _daytime(samples.clock + samples.length) - _daytime(samples.clock) < LOST_DAY
    silence, step = np.nonzero((samples.length[:, None] > STEPS[:-1]) & recorded[:, None])
    inputs = np.hstack([samples.whole[silence], samples.steps[silence, step]])
    ended = (samples.length[silence] <= STEPS[1:][step]).astype(np.float32)

    by_day = ((samples.clock[silence] + STEPS[step] - DAY_BEGINS) % DAY < DAY_LENGTH) & (STEPS[step] >= HOUR)
    weight = samples.weight[silence] * np.take([*FIRST_STEPS_WEIGHT, 1], step, mode="clip")
    weight *= np.where(by_day, DAYTIME_WEIGHT, 1)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    inputs = (inputs - mean) / spread
    fits = [_descend(inputs, ended, (weight / weight.mean()).astype(np.float32), random) for _ in range(NETWORKS)]

    hidden = np.hstack([one.hidden for one in fits]) / spread[:, None]
    direct = np.mean([one.direct for one in fits], axis=0) / spread
    return Hazard(
        hidden=hidden,
        hidden_bias=np.concatenate([one.hidden_bias for one in fits]) - mean @ hidden,
        output=np.concatenate([one.output for one in fits]) / NETWORKS,
        direct=direct,
        bias=np.mean([one.bias for one in fits], axis=0) - mean @ direct,
    )


def save(hazard: Hazard, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, **hazard._asdict())


def _daytime(clock: NDArray[np.int64]) -> NDArray[np.int64]:
    """Seconds of daytime up to this many seconds after some midnight."""
    return clock // DAY * DAY_LENGTH + np.clip(clock % DAY - DAY_BEGINS, 0, DAY_LENGTH)


def _descend(inputs: NDArray, ended: NDArray, weight: NDArray, random: np.random.Generator) -> Hazard:
    rows, width = inputs.shape
    start = random.normal(0, width**-0.5, (width, UNITS)), np.zeros(UNITS), random.normal(0, 0.05, UNITS)
    net = Hazard(*(part.astype(np.float32) for part in (*start, np.zeros(width), np.array(-1.0))))
    decays = (WEIGHT_DECAY, 0, WEIGHT_DECAY, WEIGHT_DECAY, 0)  # biases are left free
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in net]
    batches = np.array_split(
        np.concatenate([random.permutation(rows) for _ in range(EPOCHS)]), EPOCHS * rows // BATCH + 1
    )
    for done, batch in enumerate(batches):
        x = inputs[batch]
        units = np.maximum(x @ net.hidden + net.hidden_bias, 0)
        chance = 0.5 + 0.5 * np.tanh(0.5 * (units @ net.output + x @ net.direct + net.bias))
        error = (chance - ended[batch]) * weight[batch] / len(batch)
        back = np.outer(error, net.output) * (units > 0)
        gradients = x.T @ back, back.sum(axis=0), units.T @ error, x.T @ error, error.sum()
        rate = LEARNING_RATE * (1 - done / len(batches))
        for part, gradient, (mean, square), decay in zip(net, gradients, moments, decays, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (mean / (np.sqrt(square / (1 - 0.99 ** (done + 1))) + 1e-8) + decay * part)
    return net
