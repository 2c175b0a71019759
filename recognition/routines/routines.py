"""From groups of alike glimpses to routines that a family can recognise and name."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY
from ...home.config import Home
from ...home.frame import Frame
from ...home.routines import Discovery, Routine, Unit
from .glimpses import LENGTH, Glimpses, rooms_of, take_glimpses
from .mixture import HOURS
from .patterns import Method, Patterns, by_map
from .som import COLUMN, ROW, SelfOrganisingMap

FREQUENT = 0.5  # the share of a group's glimpses in which the whole of its frequent set is in use
SOMETIMES = 0.2
FEWEST_DAYS = 3  # on which something must occur to be a routine
MOST_ROUTINES = 30


def discover(home: Home, frame: Frame, method: Method = by_map, seed: int = 0) -> Discovery:
    """The routines that take the most time come first. Whatever the method, the map is a self-organising one."""
    glimpses = take_glimpses(home, frame)
    if not len(glimpses):
        return Discovery([], [])
    patterns = Patterns.of(glimpses)
    group = method(patterns, np.random.default_rng(seed))[patterns.of_glimpse]

    # Groups with one frequent set would read alike on the page, so they are one routine.
    members: dict[tuple[int, ...], NDArray[np.bool_]] = {}
    for number, room in np.unique(np.column_stack([group, glimpses.room]), axis=0):
        own = (group == number) & (glimpses.room == room)
        sensors = frequent_set(glimpses.used[own])
        members[sensors] = members.get(sensors, own) | own
    recurring = [(sensors, own) for sensors, own in members.items() if _days(glimpses, own) >= FEWEST_DAYS]
    chosen = sorted(recurring, key=lambda pair: -np.count_nonzero(pair[1]))[:MOST_ROUTINES]
    routines = [_describe(home, glimpses, sensors, own) for sensors, own in chosen]
    return Discovery(routines, _draw_map(patterns, [own for _, own in chosen], seed) if chosen else [])


def frequent_set(used: NDArray[np.bool_]) -> tuple[int, ...]:
    """From (glimpses, sensors): the commonest sensor, and each next one with which the set stays frequent."""
    commonest, *others = np.argsort(-used.sum(axis=0), kind="stable").tolist()
    found, together = [commonest], used[:, commonest]
    for sensor in others:
        if (together & used[:, sensor]).mean() >= FREQUENT:
            found.append(sensor)
            together = together & used[:, sensor]
    return tuple(sorted(found))


def _days(glimpses: Glimpses, own: NDArray[np.bool_]) -> int:
    return len(np.unique(glimpses.wall_clock[own] // DAY))


def _describe(home: Home, glimpses: Glimpses, sensors: tuple[int, ...], own: NDArray[np.bool_]) -> Routine:
    keys, starts, share = list(home.sensors), glimpses.start[own], glimpses.used[own].mean(axis=0)
    runs = np.split(starts, np.flatnonzero(np.diff(starts) > LENGTH) + 1)
    return Routine(
        room=rooms_of(home)[glimpses.room[own][0]],
        sensors=tuple(keys[sensor] for sensor in sensors),
        sometimes=tuple(key for sensor, key in enumerate(keys) if share[sensor] >= SOMETIMES and sensor not in sensors),
        by_hour=tuple((np.bincount(glimpses.hour[own], minlength=HOURS) / len(starts)).round(3).tolist()),
        days=_days(glimpses, own),
        occurrences=tuple((int(run[0]), int(run[-1]) + LENGTH) for run in runs),
    )


def _draw_map(patterns: Patterns, members: list[NDArray[np.bool_]], seed: int) -> list[Unit]:
    """A unit goes to the routine that has the greatest share of its own time there."""
    som = SelfOrganisingMap.fit(patterns.directions, patterns.weight, np.random.default_rng(seed))
    unit_of_glimpse, height = som.best_units(patterns.directions)[patterns.of_glimpse], som.u_matrix()
    shares = np.array([np.bincount(unit_of_glimpse[own], minlength=len(height)) / own.sum() for own in members])
    owners = [int(column.argmax()) if column.any() else None for column in shares.T]
    heights = (height / max(height.max(), 1e-6)).round(2)
    return [Unit(*unit) for unit in zip(ROW.tolist(), COLUMN.tolist(), heights.tolist(), owners, strict=True)]
