"""The measures of a day: movement, the kitchen and meals, time out, the pillbox, the bathroom, rest, its shape."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ...home.clock import HOUR, MINUTE, TICK
from ...home.day_parts import DAWN, NIGHT, WAKING_HOURS
from ...home.runs import runs
from ...sensors.roles import Mask
from .period import Period, Reading
from .priors import (
    BASELINE_DAYS,
    BETWEEN_MEALS,
    BUSTLE,
    FEWEST_SHAPES,
    LATELY,
    LEAST_EXPOSURE,
    NEXT_TO_NOTHING,
    ONE_MEAL,
    ONE_MOVE,
    REACH,
    SHORTEST_MEAL,
    SHORTEST_NAP,
    WAKING_DAY,
)
from .stored_form import DayShapeMemory

BLOCK = 3  # hours
BLOCKS = 24 // BLOCK
PLACES = ("in the kitchen", "in the bathroom", "in the bedroom", "in the living rooms", "in the hall")


def measure_day(day: Period) -> Iterator[Reading]:
    yield from _kitchen_use(day)
    yield from _movement(day)
    yield from _time_out(day)
    yield from _medication(day)
    yield from _bathroom_visits(day)
    yield from _meals(day)
    yield from _rest(day)


def _kitchen_use(day: Period) -> Iterator[Reading]:
    """Judged beside the other rooms, since a busy day is busy everywhere."""
    roles = day.roles
    if roles.kitchen.any():
        bustle = (1 + _reach(day.active(roles.activity & ~roles.kitchen)) / 60) ** BUSTLE
        minutes, steadied = _minutes(day.active(roles.kitchen), ONE_MEAL), _use(day, roles.kitchen) / bustle
        yield from _with_shares(day, Reading("kitchen_use", roles.sole_resident, minutes, roles.kitchen, steadied))


def _movement(day: Period) -> Iterator[Reading]:
    """Judged without the kitchen, so that slowing down is told apart from cooking less."""
    roles = day.roles
    if roles.activity.any():
        at_home = max(1 - np.count_nonzero(day.out) / WAKING_DAY, LEAST_EXPOSURE)
        minutes, steadied = _minutes(day.stirred, ONE_MOVE), _use(day, roles.activity & ~roles.kitchen) / at_home
        readings = _with_shares(day, Reading("movement", roles.sole_resident, minutes, roles.activity, steadied))
        yield from readings if roles.lives_alone else (_by_pace(day, reading) for reading in readings)


def _by_pace(day: Period, reading: Reading) -> Reading:
    """In a shared home the rooms stay in use when one resident slows down, so the signs an hour are tested."""
    roles, log = day.roles, day.log
    up = ~(log.is_doing(Category.AWAY) | log.is_doing(Category.SLEEPING))  # (ticks, residents)
    sensors = roles.activity & roles.motion if (roles.activity & roles.motion).any() else roles.activity
    if reading.resident:
        up = up[:, roles.residents.index(reading.resident)]
    signs = day.active(sensors, reading.resident) & up if reading.resident else day.fired[:, sensors]
    exposure = max(up.mean() * len(up) / WAKING_DAY, LEAST_EXPOSURE)
    return reading._replace(steadied=(np.count_nonzero(signs) + NEXT_TO_NOTHING) / exposure)


def _with_shares(day: Period, whole: Reading) -> Iterator[Reading]:
    """The whole is split as its named signs are, so a day on which recognition is shy lowers nobody's share."""
    residents = day.roles.residents
    yield whole._replace(people=max(len(residents), 1))
    if not day.roles.lives_alone and day.can_name(whole.sensors):
        named = [_reach(day.active(whole.sensors, resident)) + NEXT_TO_NOTHING for resident in residents]
        for resident, own in zip(residents, named, strict=True):
            value, steadied = (figure and figure * own / sum(named) for figure in (whole.value, whole.steadied))
            yield whole._replace(resident=resident, value=value, steadied=steadied, inferred=True)


def _use(day: Period, sensors: Mask) -> float:
    """How often the sensors are in use, more than for how long: the length of a stay is what varies most by chance.

    Each sign adds a minute as well, or a second cook at the same meal would add nothing.
    """
    return _reach(day.active(sensors)) + float(day.activity[sensors].sum()) * TICK / MINUTE + NEXT_TO_NOTHING


def _reach(active: Mask) -> float:
    """The minutes that hold a sign or follow closely on one."""
    starts, ends = runs(active, REACH)
    return float((ends + REACH - starts).sum() * TICK / MINUTE)


def _minutes(active: Mask, bridge: int) -> float:
    starts, ends = runs(active, bridge)
    return float((ends - starts).sum() * TICK / MINUTE)


def _time_out(day: Period) -> Iterator[Reading]:
    """The household's is the time with nobody in. A resident's own needs recognition, or a tag."""
    roles = day.roles
    if roles.exits.any():
        yield Reading("time_out", roles.sole_resident, _hours(day.out), roles.exits)
    for resident, away in zip(roles.residents, day.log.is_doing(Category.AWAY).T, strict=True):
        tags = roles.tags & roles.owned[resident]
        if tags.any() and (not roles.lives_alone or not roles.exits.any()):
            yield Reading("time_out", resident, _hours(away), tags)
        elif not roles.lives_alone and roles.exits.any():
            yield Reading("time_out", resident, _hours(away), roles.exits, inferred=True)


def _hours(ticks: Mask) -> float:
    return np.count_nonzero(ticks) * TICK / HOUR


def _medication(day: Period) -> Iterator[Reading]:
    roles = day.roles
    boxes: dict[str | None, Mask] = {key: roles.pillboxes & owned for key, owned in roles.owned.items()}
    boxes[None] = roles.pillboxes & ~np.any([np.zeros_like(roles.pillboxes), *boxes.values()], axis=0)
    for resident, sensors in boxes.items():
        if sensors.any():
            opened = day.hours[day.active(sensors) & (day.hours >= DAWN)]
            yield Reading("medication_time", resident, float(opened[0]) if len(opened) else None, sensors)


def _bathroom_visits(day: Period) -> Iterator[Reading]:
    roles, (starts, ends) = day.roles, day.bathroom_visits
    if roles.bathroom.any():
        minutes = (ends - starts)[~NIGHT.holds(day.hours[starts] * HOUR)] * TICK / MINUTE
        yield Reading("day_bathroom", roles.sole_resident, float(len(minutes)), roles.bathroom)
        yield Reading(
            "bathroom_stay", roles.sole_resident, float(minutes.mean()) if len(minutes) else None, roles.bathroom
        )


def _meals(day: Period) -> Iterator[Reading]:
    """Making a meal and clearing it away are one."""
    roles = day.roles
    if roles.kitchen.any():
        starts, ends = runs(day.active(roles.kitchen), ONE_MEAL)
        long = ends - starts >= SHORTEST_MEAL
        apart = starts[long][1:] - ends[long][:-1] >= BETWEEN_MEALS
        yield Reading("meals", roles.sole_resident, float(long.any() + apart.sum()), roles.kitchen)


def _rest(day: Period) -> Iterator[Reading]:
    """With no sensor on an outer door, it could not be told from time out."""
    roles = day.roles
    if roles.exits.any():
        starts, ends = runs(~day.stirred & ~day.out & WAKING_HOURS.holds(day.hours * HOUR))
        hours = int((ends - starts)[ends - starts >= SHORTEST_NAP].sum()) * TICK / HOUR
        yield Reading("day_rest", roles.sole_resident, hours, roles.activity)


class DayShape:
    """How a day's activity is spread over rooms and hours, beside the shape of the first weeks.

    The reading is the total variation distance: the share of the day's activity that was in other rooms or hours.
    """

    def __init__(self, resident: str | None, inferred: bool) -> None:
        self._resident, self._inferred = resident, inferred
        self._days = 0
        self._usual = np.zeros(len(PLACES) * BLOCKS)
        self._lately = np.zeros_like(self._usual)

    def remember(self) -> DayShapeMemory:
        return DayShapeMemory(self._resident, self._inferred, self._days, self._usual.tolist(), self._lately.tolist())

    @classmethod
    def recalled(cls, memory: DayShapeMemory) -> DayShape:
        routine = cls(memory.resident, memory.inferred)
        routine._days, routine._usual, routine._lately = memory.days, np.array(memory.usual), np.array(memory.lately)
        return routine

    def measure(self, day: Period, learn: bool) -> Reading:
        reading = Reading("routine", self._resident, None, day.roles.activity, inferred=self._inferred)
        shape = self._shape(day)
        if shape is None:
            return reading
        if self._days >= FEWEST_SHAPES:
            reading = reading._replace(value=float(50 * np.abs(shape - self._usual).sum()))
        if learn:
            self._lately += LATELY * (shape - self._lately)
            if self._days < BASELINE_DAYS:
                self._days += 1
                self._usual += (shape - self._usual) / self._days
        return reading._replace(detail=self._difference())

    def _shape(self, day: Period) -> NDArray[np.float64] | None:
        """(PLACES * BLOCKS,): sums to one."""
        roles, who = day.roles, self._resident if self._inferred else None
        block = (day.hours.astype(np.intp) // BLOCK).clip(0, BLOCKS - 1)
        places = (roles.kitchen, roles.bathroom, roles.bedroom, roles.living, roles.hall)
        minutes = np.concatenate([np.bincount(block[day.active(place, who)], minlength=BLOCKS) for place in places])
        return minutes / minutes.sum() if minutes.any() else None

    def _difference(self) -> str:
        change = self._lately - self._usual
        cell = int(np.abs(change).argmax())
        place, block = divmod(cell, BLOCKS)
        hours = f"between {block * BLOCK:02}:00 and {(block + 1) * BLOCK:02}:00"
        return f"{'more' if change[cell] > 0 else 'less'} activity {PLACES[place]} {hours}"
