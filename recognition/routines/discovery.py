"""From groups of alike windows to routines that a family can recognise and name."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY
from ...home.config import Home
from ...home.frame import Frame
from ...home.routines import Discovery, Routine, Unit
from .clustering import COLUMN, HOURS, ROW, HourlyMixture, SelfOrganisingMap
from .room_windows import LENGTH, DistinctWindows, RoomWindows, room_windows, rooms_of
from .topics import strongest_topics

FREQUENT = 0.5  # the share of a group's windows in which the whole of its frequent set is in use
SOMETIMES = 0.2
FEWEST_DAYS = 3  # on which something must occur to be a routine
MOST_ROUTINES = 30
GROUPS = 30

Method = Callable[[DistinctWindows, np.random.Generator], NDArray[np.intp]]  # gives each pattern's group


def by_map(distinct: DistinctWindows, random: np.random.Generator) -> NDArray[np.intp]:
    points = distinct.directions
    som = SelfOrganisingMap.fit(points, distinct.weight, random)
    return som.cluster_units(points, distinct.weight, GROUPS, random)[som.best_units(points)]


def by_mixture(distinct: DistinctWindows, random: np.random.Generator) -> NDArray[np.intp]:
    mixture = HourlyMixture.fit(distinct.used, distinct.hour, distinct.weight, GROUPS, random)
    return mixture.responsibilities(distinct.used, distinct.hour).argmax(axis=1)


def by_topics(distinct: DistinctWindows, random: np.random.Generator) -> NDArray[np.intp]:
    return strongest_topics(distinct.used, distinct.weight, GROUPS, random)


METHODS: dict[str, Method] = {"map": by_map, "mixture": by_mixture, "topics": by_topics}


def discover(home: Home, frame: Frame, method: Method = by_map, seed: int = 0) -> Discovery:
    """The routines that take the most time come first. Whatever the method, the map is a self-organising one."""
    windows = room_windows(home, frame)
    if not len(windows):
        return Discovery([], [])
    distinct = DistinctWindows.of(windows)
    group = method(distinct, np.random.default_rng(seed))[distinct.of_window]

    # Groups with one frequent set would read alike on the page, so they are one routine.
    members: dict[tuple[int, ...], NDArray[np.bool_]] = {}
    for number, room in np.unique(np.column_stack([group, windows.room]), axis=0):
        own = (group == number) & (windows.room == room)
        sensors = frequent_set(windows.used[own])
        members[sensors] = members.get(sensors, own) | own
    recurring = [(sensors, own) for sensors, own in members.items() if _days(windows, own) >= FEWEST_DAYS]
    chosen = sorted(recurring, key=lambda pair: -np.count_nonzero(pair[1]))[:MOST_ROUTINES]
    routines = [_describe(home, windows, sensors, own) for sensors, own in chosen]
    return Discovery(routines, _draw_map(distinct, [own for _, own in chosen], seed) if chosen else [])


def frequent_set(used: NDArray[np.bool_]) -> tuple[int, ...]:
    """From (windows, sensors): the commonest sensor, and each next one with which the set stays frequent."""
    commonest, *others = np.argsort(-used.sum(axis=0), kind="stable").tolist()
    found, together = [commonest], used[:, commonest]
    for sensor in others:
        if (together & used[:, sensor]).mean() >= FREQUENT:
            found.append(sensor)
            together = together & used[:, sensor]
    return tuple(sorted(found))


def _days(windows: RoomWindows, own: NDArray[np.bool_]) -> int:
    return len(np.unique(windows.wall_clock[own] // DAY))


def _describe(home: Home, windows: RoomWindows, sensors: tuple[int, ...], own: NDArray[np.bool_]) -> Routine:
    keys, starts, share = list(home.sensors), windows.start[own], windows.used[own].mean(axis=0)
    runs = np.split(starts, np.flatnonzero(np.diff(starts) > LENGTH) + 1)
    return Routine(
        room=rooms_of(home)[windows.room[own][0]],
        sensors=tuple(keys[sensor] for sensor in sensors),
        sometimes=tuple(key for sensor, key in enumerate(keys) if share[sensor] >= SOMETIMES and sensor not in sensors),
        by_hour=tuple((np.bincount(windows.hour[own], minlength=HOURS) / len(starts)).round(3).tolist()),
        days=_days(windows, own),
        occurrences=tuple((int(run[0]), int(run[-1]) + LENGTH) for run in runs),
    )


def _draw_map(distinct: DistinctWindows, members: list[NDArray[np.bool_]], seed: int) -> list[Unit]:
    """A unit goes to the routine that has the greatest share of its own time there."""
    som = SelfOrganisingMap.fit(distinct.directions, distinct.weight, np.random.default_rng(seed))
    unit_of_window, height = som.best_units(distinct.directions)[distinct.of_window], som.u_matrix()
    shares = np.array([np.bincount(unit_of_window[own], minlength=len(height)) / own.sum() for own in members])
    owners = [int(column.argmax()) if column.any() else None for column in shares.T]
    heights = (height / max(height.max(), 1e-6)).round(2)
    return [Unit(*unit) for unit in zip(ROW.tolist(), COLUMN.tolist(), heights.tolist(), owners, strict=True)]
