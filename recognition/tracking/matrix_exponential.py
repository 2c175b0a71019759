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
        They may be of only the first few people.
        """
        table, order = self.moves.table[:, : before.shape[1]], self.moves.order[steps]
        sort = order.argsort(kind="stable")
        before, after = (np.maximum(both[sort], 1e-8, dtype=np.float32).swapaxes(0, 1) for both in (before, after))
        rows = order[sort].searchsorted(np.arange(len(table) + 1)).tolist()

        # The gradient is kept transposed, and for one level at a time, so that it stays in the processor's cache.
        levels, higher = self._levels(table), 0
        gradient, left, right = (np.zeros(levels[0].shape, np.float32) for _ in range(3))
        for level, bound in zip(levels[::-1], self._bounds[-2::-1], strict=True):
            np.matmul(level[:higher], gradient[:higher], out=left[:higher])
            np.matmul(gradient[:higher], level[:higher], out=right[:higher])
            np.add(left[:higher], right[:higher], out=gradient[:higher])
            higher = len(level)
            for kind, (first, end) in enumerate(pairwise(rows[bound : bound + higher + 1])):
                if first < end:
                    start = before[:, first:end]
                    gradient[kind] += (after[:, first:end] / (start @ level[kind])).swapaxes(1, 2) @ start
        flows = np.multiply(gradient.swapaxes(2, 3), levels[0], out=left)
        made = flows.sum(axis=0) * (1 - np.eye(table.shape[2]))
        ones = np.ones(table.shape[2], np.float32)
        return made, BASE_SECONDS * (flows @ ones + ones @ flows)[self._rank].astype(np.float64) / 2

    def _levels(self, table: NDArray) -> list[NDArray]:
        return np.split(table, self._bounds[1:-1])
