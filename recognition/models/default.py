"""What the name `default` stands for in evaluation: the best model for each unit of rows.

In the daemon, and wherever the pipeline runs, the same name stands for `supervised.model.PersonalModel`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows, Unit
from .classifiers import Forest
from .event_trees import EventTrees
from .pairwise_svm import PairwiseSvm
from .recogniser import Labelled, Probabilities, Recogniser

BEST: dict[Unit, type[Recogniser]] = {"segment": PairwiseSvm, "event": EventTrees, "tick": Forest}


class DefaultByUnit(Recogniser):
    """Bare rows of ticks get a forest: the personal model also needs the home's rooms and objects."""

    def learn(self, sequences: Sequence[Labelled]) -> None:
        self._model = BEST[sequences[0].rows.unit](self.seed).fit(sequences, self.activities)

    def filter(self, rows: Rows, state: Any = None) -> tuple[Probabilities, Any]:
        return self._model.filter(rows, state)

    def smooth(self, rows: Rows, state: Any = None) -> Probabilities:
        return self._model.smooth(rows, state)

    def decode(self, rows: Rows, state: Any = None) -> NDArray[np.intp]:
        return self._model.decode(rows, state)
