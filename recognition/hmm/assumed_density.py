"""Many chains that meet only in what is seen, each with a belief of its own (Boyen and Koller 1998)."""

from __future__ import annotations

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from .factorial import StepTransitions
from .forward_backward import Trellis


class FactoredChains(Trellis):
    """Beliefs are (chains, states). How a step fits one chain depends on what is believed of the others.

    So each of the `fits` is completed in place as the forward pass reaches it, and the backward pass reuses it.
    """

    def __init__(self, moves: StepTransitions, fits: NDArray) -> None:
        self.steps, self._fits = len(fits), list(fits)
        self._table, self._order = list(moves.table), moves.order.tolist()
        self._ones = np.ones((fits.shape[2], 1), fits.dtype)

    @abstractmethod
    def interact(self, step: int, before: NDArray, expected: NDArray, fit: NDArray) -> None:
        """Completes the step's `fit`, from the beliefs `before` it and those `expected` after its moves."""

    def push(self, step: int, belief: NDArray) -> NDArray:
        expected = (belief[:, None] @ self._table[self._order[step]])[:, 0]
        self.interact(step, belief, expected, self._fits[step])
        return expected

    def pull(self, step: int, future: NDArray) -> NDArray:
        return (self._table[self._order[step]] @ future[:, :, None])[:, :, 0]

    def likelihood(self, step: int) -> NDArray:
        return self._fits[step]

    def normalise(self, values: NDArray) -> None:
        values /= values.dot(self._ones)
