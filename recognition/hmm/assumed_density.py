"""Many chains that meet only in what is seen, each with a belief of its own (Boyen and Koller 1998)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .factorial import StepTransitions
from .forward_backward import Trellis


class FactoredChains(Trellis):
    """Beliefs are (chains, states). How a step fits one chain depends on what is believed of the others.

    So `interact` completes each of the `fits` in place as the forward pass reaches it, and the backward pass reuses it.
    It is given the step, the beliefs before it, those expected after its moves, and its fit.
    """

    def __init__(
        self,
        moves: StepTransitions,
        fits: Sequence[NDArray],
        interact: Callable[[int, NDArray, NDArray, NDArray], None],
    ) -> None:
        self.steps, self._fits, self._interact = len(fits), fits, interact
        self._table, self._order = list(moves.table), moves.order.tolist()
        self._ones = np.ones((moves.table.shape[-1], 1), moves.table.dtype)

    def push(self, step: int, belief: NDArray) -> NDArray:
        expected = (belief[:, None] @ self._table[self._order[step]])[:, 0]
        self._interact(step, belief, expected, self._fits[step])
        return expected

    def pull(self, step: int, future: NDArray) -> NDArray:
        return (self._table[self._order[step]] @ future[:, :, None])[:, :, 0]

    def likelihood(self, step: int) -> NDArray:
        return self._fits[step]

    def normalise(self, values: NDArray) -> None:
        values /= values.dot(self._ones)
