"""Carries a continuous-time chain over each step: the matrix exponential, by repeated squaring.

Squaring the matrix of one second gives those of 2, 4, 8 and so on, and each step takes the nearest rung. Steps in
which the same witnesses are deaf share a ladder. Going back down it is the gradient of the exponential, which gives the
expected moves and times that EM needs (Ryden 1996), including the moves within a step that nothing saw.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions

LEAST = np.float32(1e-16)  # keeps every product clear of denormal numbers, which are slow
RUNG_SECONDS = 0.5


class Ladder:
    def __init__(
        self, moves: NDArray, seen: NDArray, leaves: NDArray, kind: NDArray[np.intp], seconds: NDArray[np.float64]
    ) -> None:
        """`moves` (people, spots, spots) are rates, and each step is of one `kind`.

        In each kind, people go unseen against the rates `seen` (kinds, people, spots), and only the share `leaves`
        (kinds, spots) of moves from each spot is possible.
        """
        rung = np.log2(np.maximum(seconds / RUNG_SECONDS, 1)).round().astype(np.intp)
        top = np.zeros(len(seen), np.intp)
        np.maximum.at(top, kind, rung)
        tallest = np.argsort(-top, kind="stable")  # so that each rung holds the first so many kinds
        self._rank = tallest.argsort()
        self._bounds = np.append(0, (top >= np.arange(top.max() + 1)[:, None]).sum(axis=1).cumsum()).tolist()

        table = np.empty((self._bounds[-1], *moves.shape), np.float32)
        self.moves = StepTransitions(table, np.take(self._bounds, rung) + self._rank[kind])
        rungs = self._rungs(table)
        half = np.exp(-(moves.sum(axis=2) + seen[tallest]) * RUNG_SECONDS / 2).astype(np.float32)
        np.multiply((half * leaves[tallest, None] * RUNG_SECONDS)[..., None], moves, out=rungs[0], casting="same_kind")
        rungs[0] *= half[:, :, None]
        rungs[0] += LEAST
        np.einsum("kpss->kps", rungs[0])[:] = half**2
        for lower, higher in pairwise(rungs):
            np.matmul(lower[: len(higher)], lower[: len(higher)], out=higher)
            higher += LEAST

    def expected(self, steps: NDArray[np.intp], before: NDArray, after: NDArray) -> tuple[NDArray, NDArray]:
        """The moves (people, spots, spots) made in these steps, and the seconds (kinds, people, spots) spent.

        `before` (steps, people, spots) is the filtered belief as each begins, and `after` the smoothed one as it ends.
        """
        table, order = self.moves.table, self.moves.order[steps]
        before, after = (np.maximum(beliefs, 1e-8).astype(np.float32).swapaxes(0, 1) for beliefs in (before, after))
        gradient, sort = np.zeros_like(table), order.argsort(kind="stable")
        used, firsts = np.unique(order[sort], return_index=True)
        for move, rows in zip(used.tolist(), np.split(sort, firsts[1:]), strict=False):
            start = before[:, rows]
            np.matmul(start.swapaxes(1, 2), after[:, rows] / (start @ table[move]), out=gradient[move])

        rungs, gradients = self._rungs(table), self._rungs(gradient)
        for rung in reversed(range(1, len(rungs))):
            higher = gradients[rung]
            lower = np.ascontiguousarray(rungs[rung - 1][: len(higher)].swapaxes(2, 3))
            gradients[rung - 1][: len(higher)] += higher @ lower + lower @ higher
        flows = gradients[0] * rungs[0]
        made = flows.sum(axis=0, dtype=np.float64) * (1 - np.eye(table.shape[2]))
        return made, RUNG_SECONDS * (flows.sum(axis=3) + flows.sum(axis=2))[self._rank] / 2

    def _rungs(self, table: NDArray) -> list[NDArray]:
        return np.split(table, self._bounds[1:-1])
