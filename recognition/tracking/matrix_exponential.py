"""Carries a continuous-time chain over each step: the matrix exponential, by repeated squaring.

Squaring the matrix of one second gives those of 2, 4, 8 and so on, and each step takes the nearest of these levels.
Steps in which the same sensor groups are masked share them. Going back down the levels gives the exponential's
gradient, and so the expected moves and times that EM needs (Ryden 1996), including moves that nothing saw.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions

LEAST = np.float32(1e-16)  # keeps every product clear of denormal numbers, which are slow
BASE_SECONDS = 1
MOST_LEAVE = 0.9  # the chance of leaving a state within that time, however high the rate that was learned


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

        table = np.zeros((self._bounds[-1], *moves.shape), np.float32)
        self.moves = StepTransitions(table, np.take(self._bounds, level) + self._rank[kind])
        # The first level has room for one move, halfway. Its chance is the rate, which gets the mean stay right.
        unseen = np.exp(-seen[tallest] * BASE_SECONDS / 2).astype(np.float32)
        leaving = unseen * leaves[tallest, None].astype(np.float32)
        chances = moves * BASE_SECONDS
        chances /= np.maximum(chances.sum(axis=2, keepdims=True) / MOST_LEAVE, 1)
        for person, own in enumerate(chances.astype(np.float32)):
            used = slice(np.argwhere(own).max() + 1)  # pets have only the first few states
            levels = self._levels(table[:, person, used, used])
            np.einsum(
                "ka,ab,kb->kab", leaving[:, person, used], own[used, used], unseen[:, person, used], out=levels[0]
            )
            levels[0] += LEAST
            np.einsum("kss->ks", levels[0])[:] = unseen[:, person, used] ** 2 * (1 - own[used].sum(axis=1))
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
        return [table[first:end] for first, end in pairwise(self._bounds)]
