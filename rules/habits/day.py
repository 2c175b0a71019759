"""The measures of a day: movement, kitchen use, time out, and when the pillbox was opened."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.activities import Category
from ...home.alerts import MeasureName
from ...home.clock import HOUR, MINUTE, TICK
from .roles import Mask
from .stretch import Reading, Stretch, runs

# Signs this close together are one spell: motion sensors rest between reports, and a kettle takes a while.
ONE_MOVE, ONE_MEAL = 5 * MINUTE // TICK, 15 * MINUTE // TICK
WAKING_DAY = 16 * HOUR // TICK
LEAST_EXPOSURE = 0.5  # chores are not skipped in proportion to a long day out
BUSTLE = 0.6  # the power of the other rooms' use that the kitchen's follows from day to day
DAWN = 4  # o'clock: pills taken before it are the last of the evening's


def measure_day(day: Stretch) -> Iterator[Reading]:
    roles = day.roles
    at_home = max(1 - np.count_nonzero(day.out) / WAKING_DAY, LEAST_EXPOSURE)
    elsewhere = _minutes(day.active(roles.stirring & ~roles.kitchen), ONE_MEAL)
    yield from _time_in_use("kitchen_use", day, roles.kitchen, ONE_MEAL, (1 + elsewhere / 60) ** BUSTLE)
    yield from _time_in_use("movement", day, roles.stirring, ONE_MOVE, at_home)
    yield from _time_out(day)
    yield from _medication(day)


def _time_in_use(name: MeasureName, day: Stretch, sensors: Mask, bridge: int, exposure: float) -> Iterator[Reading]:
    if not sensors.any():
        return
    yield Reading(name, day.roles.household, _minutes(day.active(sensors), bridge), sensors, exposure=exposure)
    if day.roles.shared and day.can_name(sensors):
        for resident in day.roles.residents:
            minutes = _minutes(day.active(sensors, resident), bridge)
            yield Reading(name, resident, minutes, sensors, inferred=True, exposure=exposure)


def _minutes(active: Mask, bridge: int) -> float:
    starts, ends = runs(active, bridge)
    return float((ends - starts).sum() * TICK / MINUTE)


def _time_out(day: Stretch) -> Iterator[Reading]:
    """The household's is the time with nobody in. A resident's own needs recognition, or a tag."""
    roles = day.roles
    if roles.exits.any():
        yield Reading("time_out", roles.household, _hours(day.out), roles.exits)
    for resident, away in zip(roles.residents, day.diary.is_doing(Category.AWAY).T, strict=True):
        tags = roles.tags & roles.owned[resident]
        if tags.any() and (roles.shared or not roles.exits.any()):
            yield Reading("time_out", resident, _hours(away), tags)
        elif roles.shared and roles.exits.any():
            yield Reading("time_out", resident, _hours(away), roles.exits, inferred=True)


def _hours(ticks: Mask) -> float:
    return np.count_nonzero(ticks) * TICK / HOUR


def _medication(day: Stretch) -> Iterator[Reading]:
    roles = day.roles
    boxes: dict[str | None, Mask] = {key: roles.pillboxes & owned for key, owned in roles.owned.items()}
    boxes[None] = roles.pillboxes & ~np.any([np.zeros_like(roles.pillboxes), *boxes.values()], axis=0)
    for resident, sensors in boxes.items():
        if sensors.any():
            opened = day.hours[day.active(sensors) & (day.hours >= DAWN)]
            yield Reading("medication_time", resident, float(opened[0]) if len(opened) else None, sensors)
