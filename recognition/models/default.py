"""The best model for segments and for events. On ticks the default is the recognition stage's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from .classifiers import Forest
from .duels import Duels
from .event_trees import EventTrees
from .recogniser import Labelled, Probabilities, Recogniser


class Default(Recogniser):
    """Bare rows of ticks get a forest: the daemon's default also needs the home's rooms and objects."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        kind = {"segment": Duels, "event": EventTrees, "tick": Forest}[sequences[0].rows.unit]
        self._model = kind(self.seed).fit(sequences, self.activities)

    def filter(self, rows: Rows, state: Any = None) -> tuple[Probabilities, Any]:
        return self._model.filter(rows, state)

    def smooth(self, rows: Rows, state: Any = None) -> Probabilities:
        return self._model.smooth(rows, state)

    def decode(self, rows: Rows, state: Any = None) -> NDArray[np.intp]:
        return self._model.decode(rows, state)
