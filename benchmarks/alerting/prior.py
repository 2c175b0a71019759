"""Fits the hazard model: logistic loss on every step that a silence reached, by scikit-learn's perceptron.

Several small networks are fitted and their log-odds averaged, which is again one network with a wider hidden layer.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from kettleon.home.clock import DAY, HOUR
from kettleon.home.errors import InputError
from kettleon.rules.alerts.inactivity_timeout.features import STEPS
from kettleon.rules.alerts.inactivity_timeout.hazard import Hazard

from ..recorded_home import RecordedHome
from .silences import FEWEST_SENSORS, SilenceExamples, collect, thinned

NETWORKS, UNITS, BATCH, L2_PENALTY = 4, 24, 512, 0.3
SCHEDULE = ((0.01, 3), (0.003, 2), (0.0005, 1))  # learning rates, and the epochs at each
THINNED_WEIGHT = 0.5
LEAST_DAYS = 3
# The first steps are the most numerous, and the waits depend on the later ones, most of all by day.
FIRST_STEPS_WEIGHT, DAYTIME_WEIGHT = (0.06, 0.25, 0.6), 3
DAY_BEGINS, DAY_LENGTH = 8 * HOUR, 14 * HOUR
LOST_DAY = 9 * HOUR  # a silence that takes this much of the daytime is a hole in the recording


def examples(recording: RecordedHome, seed: int = 0) -> SilenceExamples:
    """The home as recorded, and again with fewer sensors."""
    if recording.end - recording.start < LEAST_DAYS * DAY or len(recording.home.sensors) < FEWEST_SENSORS:
        raise InputError(f"{recording.name}: a fit needs at least {LEAST_DAYS} days and {FEWEST_SENSORS} sensors")
    random = np.random.default_rng(seed)
    whole, thin = collect(recording, random), collect(thinned(recording, random), random)
    return SilenceExamples.join([whole, thin._replace(weight=THINNED_WEIGHT * thin.weight)])


def fit(homes: Sequence[SilenceExamples], seed: int = 0) -> Hazard:
    samples = SilenceExamples.join(homes)
    recorded = _daytime(samples.clock + samples.length) - _daytime(samples.clock) < LOST_DAY
    silence, step = np.nonzero((samples.length[:, None] > STEPS[:-1]) & recorded[:, None])
    inputs = np.hstack([samples.whole[silence], samples.steps[silence, step]])
    ended = samples.length[silence] <= STEPS[1:][step]

    by_day = ((samples.clock[silence] + STEPS[step] - DAY_BEGINS) % DAY < DAY_LENGTH) & (STEPS[step] >= HOUR)
    weight = samples.weight[silence] * np.take([*FIRST_STEPS_WEIGHT, 1], step, mode="clip")
    weight *= np.where(by_day, DAYTIME_WEIGHT, 1)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    inputs = (inputs - mean) / spread
    weight = (weight / weight.mean()).astype(np.float32)
    fits = [_network(inputs, ended, weight, NETWORKS * seed + number) for number in range(NETWORKS)]

    hidden = np.hstack([one.coefs_[0] for one in fits]) / spread[:, None]
    return Hazard(
        hidden=hidden,
        hidden_bias=np.concatenate([one.intercepts_[0] for one in fits]) - mean @ hidden,
        output=np.concatenate([one.coefs_[1][:, 0] for one in fits]) / NETWORKS,
        direct=np.zeros_like(mean),  # these networks have no skip connections
        bias=np.array(np.mean([one.intercepts_[1] for one in fits])),
    )


def save(hazard: Hazard, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, **hazard._asdict())


def _daytime(clock: NDArray[np.int64]) -> NDArray[np.int64]:
    """Seconds of daytime up to this many seconds after some midnight."""
    return clock // DAY * DAY_LENGTH + np.clip(clock % DAY - DAY_BEGINS, 0, DAY_LENGTH)


def _network(inputs: NDArray, ended: NDArray, weight: NDArray, seed: int) -> MLPClassifier:
    network = MLPClassifier((UNITS,), alpha=L2_PENALTY, batch_size=BATCH, random_state=seed, warm_start=True)  # pyright: ignore[reportArgumentType]
    for rate, epochs in SCHEDULE:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the schedule ends the fit
            network.set_params(learning_rate_init=rate, max_iter=epochs).fit(inputs, ended, sample_weight=weight)
    return network
