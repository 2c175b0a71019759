"""What the stage asks of a fitted model, and the default one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..hmm.transitions import Array
from .context_features import Scene, context_features
from .durations import Durations
from .fusion import Fusion, Weights
from .network import Network
from .vocabulary import Vocabulary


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

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        """(instants, residents, names) probabilities and, for a live scene, the state to pass with the next one."""
        ...


@dataclass(frozen=True)
class View:
    """The parts that differ between live answers and those with hindsight."""

    networks: Sequence[Network]
    weights: Weights

    def answer(self, scene: Scene) -> Array:
        # Live, double precision keeps rounded results the same however many ticks come at once.
        inputs = context_features(scene).astype(np.float32 if scene.hindsight else np.float64, copy=False)
        return np.array([network.predict(inputs) for network in self.networks], np.float64).mean(axis=0)


@dataclass(frozen=True)
class PersonalModel:
    """Small networks, multiplied with the label-free beliefs and smoothed by a semi-Markov chain."""

    vocabulary: Vocabulary
    serial: int
    taught_until: int
    live: View
    later: View
    fusion: Fusion
    durations: Durations

    def recognise(self, scene: Scene, state: Array | None = None) -> tuple[Array, Array | None]:
        view = self.later if scene.hindsight else self.live
        product = self.fusion.multiply(view.answer(scene), scene.beliefs, view.weights)
        followed, state = self.durations.follow(scene, product, state)
        return self.fusion.finish(product, followed, scene.beliefs, view.weights), state
