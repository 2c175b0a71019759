"""Lays all witnesses' spells out as one sequence of steps.

A spell gives a step at its first and at its last moment. In between the witness is deaf, since a sensor that is on
cannot go on, so anybody may come or go unseen; but somebody must be keeping it on, which further steps say. Outside
its spells, its silence is evidence.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import distinct
from .hearing import Heard, Hearing
from .witnesses import Sense, SensorWindow, Witness

NO_WITNESS = -1
JOIN_SECONDS, JOIN_MAT_SECONDS = 6, 20  # a pause shorter than this does not end a spell
SLACK_SECONDS = 3  # holds vary and sensors see through doorways, so the last movement may have been this much earlier
THROUGH_THE_DOOR_SECONDS = 10  # after an outer door has shut, to be out or in
INSTANT = 0.01  # the seconds that a first or last moment stands for
STILL_SEATED_SECONDS, STILL_IN_BED_SECONDS, STILL_WATCHING_SECONDS, MAT_SECONDS = 120, 900, 300, 10
LONGEST_STEP = 128
MOST_STEPS = 8000  # beyond this, as when sensors flap, longer pauses are joined


class Clues(NamedTuple):
    time: NDArray[np.float64]  # (steps,): when each ends
    witness: NDArray[np.intp]  # (steps,): who says that something happened as it ends, or NO_WITNESS
    within: NDArray[np.float64]  # (steps,): the seconds within which it happened, at least once
    seconds: NDArray[np.float64]  # (steps,): how long each lasts
    on: NDArray[np.bool_]  # (steps, witnesses): in a spell
    trusted: NDArray[np.bool_]  # (steps, witnesses)


_STEP = np.dtype([("time", "f8"), ("witness", np.intp), ("within", "f8")])


def clues(record: SensorWindow, witnesses: Sequence[Witness], witness_of: NDArray[np.intp], hearing: Hearing) -> Clues:
    heard, coarseness = [hearing.of(record, number) for number in range(len(witnesses))], 1
    while True:
        parts = [_of_witness(number, witnesses[number], own, coarseness) for number, own in enumerate(heard)]
        steps = np.concatenate([own for own, _ in parts])
        if len(steps) <= MOST_STEPS:
            break
        coarseness *= 2
    trusted = record.trusted.astype(np.float32) @ (witness_of[:, None] == np.arange(len(witnesses))) > 0
    inside = (steps["time"] > record.start) & (steps["time"] < record.end - SLACK_SECONDS)
    steps = steps[inside & (trusted[record.ticks(steps["time"]), steps["witness"]] | (steps["witness"] == NO_WITNESS))]

    bounds = np.concatenate([[record.start], np.sort(steps["time"]), [record.end]])
    steps = np.append(steps, _steps(np.append(_between(bounds[:-1], bounds[1:], LONGEST_STEP), record.end)))
    steps = steps[steps["time"].argsort(kind="stable")]
    time, witness, within = (steps[name].copy() for name in ("time", "witness", "within"))
    seconds = np.diff(time, prepend=record.start)
    middle = time - seconds / 2
    on = np.column_stack([deaf.searchsorted(middle) % 2 == 1 for _, deaf in parts])
    return Clues(time, witness, within, seconds, on, trusted[record.ticks(middle)])


def kinds(found: Clues, most: int) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
    """The kind of each step; and for (kinds, witnesses), which are deaf and which are surely on.

    Past `most` kinds, a rare one gives way to the nearest that is at least as deaf, which only discards evidence.
    """
    flags = np.hstack([found.on | ~found.trusted, found.on & found.trusted])
    first, kind = distinct(np.packbits(flags, axis=1))
    flags = flags[first]
    if len(flags) > most:
        all_deaf = np.repeat([True, False], found.on.shape[1])
        kept = np.vstack([flags[np.argsort(-np.bincount(kind), kind="stable")[: most - 1]], all_deaf])
        unlike, hears = flags[:, None] != kept, (flags[:, None] > kept)[:, :, all_deaf].any(axis=2)
        kind, flags = (unlike.sum(axis=2) + hears * len(all_deaf)).argmin(axis=1)[kind], kept
    deaf, on = np.hsplit(flags, 2)
    return kind, deaf, on


def _of_witness(number: int, witness: Witness, heard: Heard, coarseness: int) -> tuple[NDArray, NDArray[np.float64]]:
    """Its steps, and the moments at which it goes deaf and hears again, in turn."""
    pause = coarseness * (JOIN_MAT_SECONDS if witness.sense is Sense.MAT else JOIN_SECONDS)
    first, end = _joined(heard, pause)
    last = np.maximum(first, end - SLACK_SECONDS) if witness.sense is Sense.MOTION else end
    steps = [_steps(first, number, INSTANT), _steps(last[last > first + 1], number, INSTANT)]
    if witness.sense is Sense.MOTION:
        within = max(heard.hold, pause)
        steps.append(_steps(_between(first, last, within), number, within))
    elif witness.sense is Sense.MAT:
        apart = coarseness * (STILL_IN_BED_SECONDS if witness.object == "bed" else STILL_SEATED_SECONDS)
        steps.append(_steps(_between(first, last, apart), number, MAT_SECONDS))
    elif witness.sense is Sense.SCREEN:
        steps.append(_steps(_between(first, last, coarseness * STILL_WATCHING_SECONDS), number, MAT_SECONDS))
    elif witness.sense is Sense.THING:  # it is used too seldom for its deafness to matter
        return np.concatenate(steps), np.zeros(0)
    rest = THROUGH_THE_DOOR_SECONDS if witness.sense is Sense.EXIT else heard.rest
    end = np.minimum(end + rest, np.append(first[1:], np.inf))
    return np.concatenate([*steps, _steps(end[end > last + 1])]), np.column_stack([first, end]).ravel()


def _steps(time: NDArray[np.float64], witness: int = NO_WITNESS, within: float = 0) -> NDArray:
    steps = np.empty(len(time), _STEP)
    steps["time"], steps["witness"], steps["within"] = time, witness, within
    return steps


def _joined(heard: Heard, pause: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The first and last moment of each run of spells with no longer pause between them."""
    order = heard.first.argsort(kind="stable")
    first, last = heard.first[order], np.maximum.accumulate(heard.last[order])
    begins = np.flatnonzero(first > np.append(-np.inf, last[:-1]) + pause)
    return first[begins], last[np.roll(begins, -1) - 1]


def _between(starts: NDArray[np.float64], ends: NDArray[np.float64], longest: float) -> NDArray[np.float64]:
    """The moments that cut each stretch evenly into parts no longer than `longest`."""
    cuts = ((ends - starts) // longest).astype(np.intp)
    stretch = np.arange(len(cuts)).repeat(cuts)
    part = np.arange(len(stretch)) - (cuts.cumsum() - cuts)[stretch] + 1
    return starts[stretch] + (ends - starts)[stretch] * part / (cuts[stretch] + 1)
