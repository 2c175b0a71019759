"""Carries a continuous-time chain over each step: the matrix exponential, by repeated squaring.

Squaring the matrix of half a second gives those of 1, 2, 4 and so on, and each step takes the nearest of these levels.
Steps in which the same sensor groups are masked share them. Going back down the levels gives the exponential's
gradient, and so the expected moves and times that EM needs (Ryden 1996), including moves that nothing saw.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions

LEAST = np.float32(1e-16)  # keeps every product clear of denormal numbers, which are slow
BASE_SECONDS = 0.5


class MatrixExponential:
    def __init__(
        self, moves: NDArray, seen: NDArray, leaves: NDArray, kind: NDArray[np.intp], seconds: NDArray[np.float64]
    ) -> None:
        """`moves` (people, states, states) are rates, and each step is of one `kind`.

        In each kind, people go unseen against the rates `seen` (kinds, people, states), and only the share `leaves`
        (kinds, states) of moves from each state is possible.
        """
        level = np.log2(np.maximum(seconds / BASE_SECONDS, 1)).round().astype(np.intp)
        top = np.zeros(len(seen), np.intp)
        np.maximum.at(top, kind, level)
        tallest = np.argsort(-top, kind="stable")  # so that each level holds the first so many kinds
        self._rank = tallest.argsort()
        self._bounds = np.append(0, (top >= np.arange(top.max() + 1)[:, None]).sum(axis=1).cumsum()).tolist()

        table = np.empty((self._bounds[-1], *moves.shape), np.float32)
        self.moves = StepTransitions(table, np.take(self._bounds, level) + self._rank[kind])
        levels = self._levels(table)
        half = np.exp(-(moves.sum(axis=2) + seen[tallest]) * BASE_SECONDS / 2).astype(np.float32)
        np.multiply((half * leaves[tallest, None] * BASE_SECONDS)[..., None], moves, out=levels[0], casting="same_kind")
        levels[0] *= half[:, :, None]
        levels[0] += LEAST
        np.einsum("kpss->kps", levels[0])[:] = half**2
        for lower, higher in pairwise(levels):
            np.matmul(lower[: len(higher)], lower[: len(higher)], out=higher)
            higher += LEAST

    def expected(self, steps: NDArray[np.intp], before: NDArray, after: NDArray) -> tuple[NDArray, NDArray]:
        """The moves (people, states, states) made in these steps, and the seconds (kinds, people, states) spent.

        `before` (steps, people, states) is the filtered belief as each begins, and `after` the smoothed one as it ends.
        """
        table, order = self.moves.table, self.moves.order[steps]
        before, after = (np.maximum(beliefs, 1e-8).astype(np.float32).swapaxes(0, 1) for beliefs in (before, after))
        gradient, sort = np.zeros_like(table), order.argsort(kind="stable")
        used, firsts = np.unique(order[sort], return_index=True)
        for move, rows in zip(used.tolist(), np.split(sort, firsts[1:]), strict=False):
            start = before[:, rows]
            np.matmul(start.swapaxes(1, 2), after[:, rows] / (start @ table[move]), out=gradient[move])

        levels, gradients = self._levels(table), self._levels(gradient)
        for level in reversed(range(1, len(levels))):
            higher = gradients[level]
            lower = np.ascontiguousarray(levels[level - 1][: len(higher)].swapaxes(2, 3))
            gradients[level - 1][: len(higher)] += higher @ lower + lower @ higher
        flows = gradients[0] * levels[0]
        made = flows.sum(axis=0, dtype=np.float64) * (1 - np.eye(table.shape[2]))
        return made, BASE_SECONDS * (flows.sum(axis=3) + flows.sum(axis=2))[self._rank] / 2

    def _levels(self, table: NDArray) -> list[NDArray]:
        return np.split(table, self._bounds[1:-1])
