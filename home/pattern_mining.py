"""Mines minimal emerging patterns (Dong and Li 1999; Phua, Sim and Biswas 2011, section 2.2).

A pattern is a set of items. Its support is the share of rows that hold it, and its growth rate is its support in the
target over that in the background. It is minimal if no part of it grows enough, so the search goes level by level and
extends only patterns that are frequent and have not emerged yet. The rows that hold an item are the bits of a few
machine words, so counting a whole level is one AND and one population count.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LONGEST = 3  # items in a pattern; longer ones stop reading as explanations
WORDS_AT_ONCE = 1 << 20


class Patterns(NamedTuple):
    items: NDArray[np.intp]  # (patterns, longest): ascending, and a short pattern repeats its last item
    support: NDArray[np.float64]  # (patterns,): in the target
    background: NDArray[np.float64]  # (patterns,): support in the background

    @property
    def strength(self) -> NDArray[np.float64]:
        """support * GR / (GR + 1), in a form that also holds for an infinite growth rate GR."""
        return self.support**2 / (self.support + self.background)

    def strongest(self, count: int) -> Patterns:
        order = np.argsort(-self.strength, kind="stable")[:count]
        return Patterns(self.items[order], self.support[order], self.background[order])

    def held_by(self, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """(patterns, rows), from (rows, items)."""
        return np.logical_and.reduce(np.ascontiguousarray(rows.T)[self.items], axis=1)


def mine(
    target: NDArray[np.bool_], background: NDArray[np.bool_], least_support: float, least_growth: float
) -> Patterns:
    """`target` and `background` are (rows, items). `least_growth` is above one, and may be infinite."""
    frequent = np.flatnonzero(target.mean(axis=0) >= least_support)
    inside, outside = _bits(target[:, frequent]), _bits(background[:, frequent])
    found = []

    def still_open(candidates: NDArray[np.intp]) -> NDArray[np.bool_]:
        support = _count(inside, candidates) / len(target)
        is_open = support >= least_support
        candidates, support = candidates[is_open], support[is_open]
        elsewhere = _count(outside, candidates) / max(len(background), 1)
        emerged = elsewhere <= support / least_growth
        padded = candidates[emerged][:, np.minimum(np.arange(LONGEST), candidates.shape[1] - 1)]
        found.append((frequent[padded], support[emerged], elsewhere[emerged]))
        is_open[is_open] = ~emerged
        return is_open

    search_levelwise(len(frequent), still_open)
    return Patterns(*(np.concatenate(column) for column in zip(*found, strict=True)))


def search_levelwise(items: int, still_open: Callable[[NDArray[np.intp]], NDArray[np.bool_]]) -> None:
    """Shows `still_open` the candidates of each length, (patterns, length), all of whose parts it has left open.

    It keeps those that have emerged, and returns which of the others may yet emerge with another item.
    """
    candidates = np.arange(items)[:, None]
    for length in range(1, LONGEST + 1):
        is_open = still_open(candidates)
        if length < LONGEST:
            candidates = _extend(candidates.T.compress(is_open, 1).T, items)


def _extend(open_patterns: NDArray[np.intp], items: int) -> NDArray[np.intp]:
    """The patterns one item longer, all of whose parts are among these."""
    length, parts = open_patterns.shape[1], tuple(open_patterns.T)
    is_open = np.zeros((items,) * length, bool)
    is_open[parts] = True
    allowed = np.arange(items) > open_patterns[:, -1:]
    for left_out in range(length):
        allowed &= is_open[(*parts[:left_out], *parts[left_out + 1 :])]
    cells = np.flatnonzero(allowed)  # far faster than `nonzero` is on a table
    pattern = cells // items
    return np.array([*(part[pattern] for part in parts), cells - pattern * items]).T


def _bits(rows: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """(words, items): the rows that hold each item."""
    whole_words = np.zeros((rows.shape[1], -(-len(rows) // 64) * 64), bool)
    whole_words[:, : len(rows)] = rows.T
    return np.ascontiguousarray(np.packbits(whole_words, axis=1).view(np.uint64).T)


def _count(bits: NDArray[np.uint64], patterns: NDArray[np.intp]) -> NDArray[np.intp]:
    """(patterns,): the rows that hold each."""
    counts = np.empty(len(patterns), np.intp)
    step = WORDS_AT_ONCE // max(len(bits), 1)
    for start in range(0, len(patterns), step):
        first, *others = patterns[start : start + step].T
        shared = bits.take(first, axis=1)
        for item in others:
            shared &= bits.take(item, axis=1)
        counts[start : start + step] = np.bitwise_count(shared).sum(axis=0)
    return counts
