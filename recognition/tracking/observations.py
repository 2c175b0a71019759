"""Lays the active intervals of all sensor groups out as one sequence of observations, each of which ends a step.

An interval gives a step at its first and at its last moment. In between the group is masked, since a sensor that is on
cannot go on, so anybody may come or go unseen; but somebody must be keeping it on, which further steps say. Outside
its intervals, its silence is evidence.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, Sensor
from ..hmm.factorial import distinct
from . import priors
from .active_intervals import ActiveIntervals, SensorWindow, active_intervals
from .sensor_groups import Modality, SensorGroup

NO_GROUP = -1
INSTANT = 0.01  # the seconds that a first or last moment stands for
LONGEST_STEP = 1200  # seconds
JUST_BEFORE = 10  # seconds before a detection, within which its cause was already on the move
MOST_STEPS = 8000  # beyond this, as when sensors flap, longer pauses are joined


class ObservationSteps(NamedTuple):
    time: NDArray[np.float64]  # (steps,): when each ends
    group: NDArray[np.intp]  # (steps,): which says that something happened as it ends, or NO_GROUP
    within: NDArray[np.float64]  # (steps,): the seconds within which it happened, at least once
    seconds: NDArray[np.float64]  # (steps,): how long each lasts
    on: NDArray[np.bool_]  # (steps, groups): in an interval
    trusted: NDArray[np.bool_]  # (steps, groups)

    def standing_for(self, instants: NDArray) -> NDArray[np.intp]:
        """The step whose end tells most about each instant. A detection that ends a silence says little of it."""
        after = self.time.searchsorted(instants)
        return after - ((self.time[after] - instants > JUST_BEFORE) & (self.within[after] == INSTANT) & (after > 0))


class _Steps(NamedTuple):
    """Some that differ only in their time."""

    time: NDArray[np.float64]
    group: int = NO_GROUP
    within: float = 0


def observation_steps(
    window: SensorWindow, home: Home, groups: Sequence[SensorGroup], group_of: NDArray[np.intp]
) -> ObservationSteps:
    members: list[dict[int, Sensor]] = [{} for _ in groups]
    for number, (sensor, group) in enumerate(zip(home.sensors.values(), group_of.tolist(), strict=True)):
        if group != NO_GROUP:
            members[group][number] = sensor
    intervals = [active_intervals(window, group.modality, own) for group, own in zip(groups, members, strict=True)]
    coarseness = 1
    while True:
        parts = [_of_group(number, groups[number], own, coarseness) for number, own in enumerate(intervals)]
        steps = [some for own, _ in parts for some in own]
        counts = [len(some.time) for some in steps]
        if sum(counts) <= MOST_STEPS:
            break
        coarseness *= 2
    times, numbers, withins = zip(*steps, strict=True)
    time, group, within = np.concatenate(times), np.repeat(numbers, counts), np.repeat(withins, counts)
    trusted = window.trusted.astype(np.float32) @ (group_of[:, None] == np.arange(len(groups))) > 0
    inside = (time > window.start) & (time < window.end - priors.SLACK_SECONDS)
    kept = inside & (trusted[window.ticks(time), group] | (group == NO_GROUP))

    bounds = np.concatenate([[window.start], np.sort(time[kept]), [window.end]])
    silent = np.append(_between(bounds[:-1], bounds[1:], LONGEST_STEP), window.end)
    time = np.append(time[kept], silent)
    order = time.argsort(kind="stable")
    group = np.append(group[kept], np.full(len(silent), NO_GROUP))[order]
    time, within = time[order], np.append(within[kept], np.zeros(len(silent)))[order]
    seconds = np.diff(time, prepend=window.start)
    middle = time - seconds / 2
    on = np.column_stack([masked.searchsorted(middle) for _, masked in parts]) & 1 == 1
    return ObservationSteps(time, group, within, seconds, on, trusted[window.ticks(middle)])


def step_kinds(observed: ObservationSteps, most: int) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
    """The kind of each step; and for (kinds, groups), which are masked and which are surely on.

    Past `most` kinds, a rare one gives way to the nearest that is at least as masked, which only discards evidence.
    """
    flags = np.hstack([observed.on | ~observed.trusted, observed.on & observed.trusted])
    first, kind = distinct(np.packbits(flags, axis=1))
    flags = flags[first]
    if len(flags) > most:
        all_masked = np.repeat([True, False], observed.on.shape[1])
        kept = np.vstack([flags[np.argsort(-np.bincount(kind), kind="stable")[: most - 1]], all_masked])
        unlike, unmasks = flags[:, None] != kept, (flags[:, None] > kept)[:, :, all_masked].any(axis=2)
        kind, flags = (unlike.sum(axis=2) + unmasks * len(all_masked)).argmin(axis=1)[kind], kept
    masked, on = np.hsplit(flags, 2)
    return kind, masked, on


def _of_group(
    number: int, group: SensorGroup, intervals: ActiveIntervals, coarseness: int
) -> tuple[list[_Steps], NDArray[np.float64]]:
    """Its steps, and the moments at which its mask goes on and off, in turn."""
    pause = coarseness * (priors.JOIN_MAT_SECONDS if group.modality is Modality.MAT else priors.JOIN_SECONDS)
    first, end = _joined(intervals, pause)
    last = np.maximum(first, end - priors.SLACK_SECONDS) if group.modality is Modality.MOTION else end
    steps = [_Steps(first, number, INSTANT), _Steps(last[last > first + 1], number, INSTANT)]
    if group.modality is Modality.MOTION:
        within = max(intervals.hold, pause)
        steps.append(_Steps(_between(first, last, within), number, within))
    elif group.modality is Modality.MAT:
        apart = coarseness * (priors.STILL_IN_BED_SECONDS if group.is_bed else priors.STILL_SEATED_SECONDS)
        steps.append(_Steps(_between(first, last, apart), number, priors.STILL_THERE_WEIGHT))
    elif group.modality is Modality.SCREEN:
        steps.append(
            _Steps(_between(first, last, coarseness * priors.STILL_WATCHING_SECONDS), number, priors.STILL_THERE_WEIGHT)
        )
    elif group.modality is Modality.THING:  # it is used too seldom for its mask to matter
        return steps, np.zeros(0)
    rest = priors.THROUGH_THE_DOOR_SECONDS if group.modality is Modality.EXIT else intervals.rest
    end = end + rest
    end[:-1] = np.minimum(end[:-1], first[1:])
    lingers = end > last + priors.SLACK_SECONDS + 1  # else the end of the mask is not worth a step of its own
    return [*steps, _Steps(end[lingers])], np.array([first, end]).T.ravel()


def _joined(intervals: ActiveIntervals, pause: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The first and last moment of each run of intervals with no longer pause between them."""
    order = intervals.first.argsort(kind="stable")
    first, last = intervals.first[order], np.maximum.accumulate(intervals.last[order])
    apart = np.ones(len(first) + 1, bool)  # before each, and after the last
    apart[1:-1] = first[1:] > last[:-1] + pause
    return first[apart[:-1]], last[apart[1:]]


def _between(starts: NDArray[np.float64], ends: NDArray[np.float64], longest: float) -> NDArray[np.float64]:
    """The moments that cut each stretch evenly into parts no longer than `longest`."""
    cuts = ((ends - starts) // longest).astype(np.intp)
    stretch = np.arange(len(cuts)).repeat(cuts)
    part = np.arange(len(stretch)) - (cuts.cumsum() - cuts)[stretch] + 1
    return starts[stretch] + (ends - starts)[stretch] * part / (cuts[stretch] + 1)
