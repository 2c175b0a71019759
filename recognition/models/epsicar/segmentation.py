"""epSICAR's account of one resident's steps (Gu and others 2009).

With hindsight, each activity is tried on a next window of its mean length, and each pair on the sum of theirs.
A window scores its patterns, its coverage (the mean relevance of its steps) and the chance of the transition.
The best is kept, and each boundary moves to where the running difference in relevance peaks.

Live answers cannot wait, as the paper does, for a whole window, which for sleep is hours.
Each rival of the current activity has a boundary where their running difference in relevance peaked, as in Page's
cumulative sum. It is scored on the steps since, by what it has gained in place of coverage, and may then take over.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...hmm.transitions import Array
from .profiles import NEVER, NONE, Profiles

PAIR_COST = 0.05  # the greater of two relevances is never below either, so a pair would otherwise nearly always win
SWITCH_COST = 1.5  # the relevance that one of a pair must gain on the other to become the main activity
CONCURRENT_RELEVANCE = 0.35  # the least mean, for the lesser of a pair to count as going on

TAKEOVER = 0.5  # above what patterns and a transition can score, so the steps must have a say


class Segmentation(NamedTuple):
    main: NDArray[np.intp]  # (steps,)
    second: NDArray[np.intp]  # (steps,): broken off or going on as well, or NONE


def explain(profiles: Profiles, steps: NDArray[np.bool_], previous: int = NONE) -> Segmentation:
    """`steps` is (steps, items), and `previous` the activity before them."""
    relevance, position = profiles.relevance(steps), np.arange(len(steps))[:, None]
    waits = np.minimum.accumulate(np.where(steps, position, NEVER)[::-1])[::-1] - position
    pairs = np.array(np.triu_indices(len(profiles.labels)))
    lengths = profiles.window(*pairs)
    main, partner = np.full((2, len(steps)), NONE)
    start = 0
    while start < len(steps):
        best = score(profiles, pairs, waits[start], relevance[start:], previous).argmax()
        one, other = pairs[:, best]
        end = start + _explained(relevance[start : start + lengths[best]], pairs[:, best])
        leading = _leading(relevance[start:end, one] - relevance[start:end, other])
        main[start:end], partner[start:end] = np.where(leading, one, other), np.where(leading, other, one)
        start, previous = end, main[end - 1]
    main = adjust_boundaries(main, relevance)
    return Segmentation(main, _second(profiles, main, partner, relevance))


def score(
    profiles: Profiles, pairs: NDArray[np.intp], waits: NDArray[np.intp], relevance: Array, previous: int
) -> Array:
    """(pairs,), for windows that start where `relevance` does. In (2, pairs), an activity alone is there twice."""
    lengths = np.minimum(profiles.window(*pairs), len(relevance))
    offsets = lengths.cumsum() - lengths  # all the windows are laid end to end
    step = np.arange(lengths.sum()) - offsets.repeat(lengths)
    coverage = np.add.reduceat(relevance[step, pairs.repeat(lengths, axis=1)].max(axis=0), offsets) / lengths
    patterns = profiles.pattern_scores(waits, pairs, lengths).mean(axis=0)
    transition = profiles.follows[previous, pairs].max(axis=0)
    return profiles.total(coverage, patterns, transition) - PAIR_COST * (pairs[0] != pairs[1])


def adjust_boundaries(main: NDArray[np.intp], relevance: Array) -> NDArray[np.intp]:
    """Each boundary moves, within the two runs that it parts, to where the first has gained most on the next."""
    moved, start = main.copy(), 0
    for boundary, end in _runs(main)[1:]:
        before, after = main[boundary - 1], main[boundary]
        peak = start + np.r_[0, (relevance[start:end, before] - relevance[start:end, after]).cumsum()].argmax()
        moved[start:peak], moved[peak:end] = before, after
        start = peak
    return moved


def _explained(relevance: Array, pair: NDArray[np.intp]) -> int:
    """How many of a window's steps to keep: those up to where the pair has gained most on all other activities."""
    rivals = np.delete(relevance, pair, axis=1).max(axis=1, initial=0)
    return 1 + int((relevance[:, pair].max(axis=1) - rivals).cumsum().argmax())


def _leading(difference: Array) -> NDArray[np.bool_]:
    """(steps,): where the first of a pair is the main one. This is Viterbi's algorithm for two states."""
    leads, lead = [], 0.0
    for gain in difference.tolist():
        lead = min(max(lead, -SWITCH_COST), SWITCH_COST) + gain
        leads.append(lead)
    backwards = [lead >= 0]
    for lead in leads[-2::-1]:
        backwards.append(lead > 0 if abs(lead) > SWITCH_COST else backwards[-1])
    return np.array(backwards[::-1])


def _second(
    profiles: Profiles, main: NDArray[np.intp], partner: NDArray[np.intp], relevance: Array
) -> NDArray[np.intp]:
    """(steps,): the other of a pair while it stays relevant, or what is taken up again within the pair's window."""
    second = np.full(len(main), NONE)
    for start, end in _runs(main):
        for other in np.setdiff1d(partner[start:end], main[start]):
            paired = start + np.flatnonzero(partner[start:end] == other)
            if relevance[paired, other].mean() >= CONCURRENT_RELEVANCE:
                second[paired] = other
        resumed = start > 0 and end < len(main) and main[start - 1] == main[end]
        if resumed and end - start <= profiles.window(main[start], main[end]):
            second[start:end] = main[end]
    return second


def _runs(main: NDArray[np.intp]) -> list[tuple[int, int]]:
    return list(pairwise(np.flatnonzero(np.diff(main, prepend=NONE, append=NONE)).tolist()))


class Watch(NamedTuple):
    current: int
    gains: Array  # (activities,): the relevance that each has gained on `current` since its boundary
    since: NDArray[np.intp]  # (activities,): the steps since then
    ages: NDArray[np.intp]  # (items,): the steps since each was met


def follow(profiles: Profiles, steps: NDArray[np.bool_], watch: Watch | None) -> tuple[NDArray[np.intp], Watch]:
    """The main activity at each of the (steps, items), and the `watch` to pass with those that follow."""
    level = np.zeros(len(profiles.labels)), np.zeros_like(profiles.labels)
    current, gains, since, ages = watch or Watch(NONE, *level, np.full(steps.shape[1], NEVER))
    main = np.empty(len(steps), np.intp)
    for number, (items, relevance) in enumerate(zip(steps, profiles.relevance(steps), strict=True)):
        ages = np.where(items, 0, ages + 1)
        gains = np.maximum(gains + relevance - (0 if current == NONE else relevance[current]), 0)
        since = np.where(gains > 0, since + 1, 0)
        if len(rivals := np.flatnonzero(gains)):
            patterns = profiles.pattern_scores(ages, rivals, np.minimum(since, profiles.lengths)[rivals])
            scores = profiles.total(gains[rivals], patterns, profiles.follows[current, rivals])
            if current == NONE or scores.max() > TAKEOVER:
                current, (gains, since) = int(rivals[scores.argmax()]), level
        main[number] = current
    return main, Watch(current, gains, since, ages)
