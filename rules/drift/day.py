"""The measures of a day: movement, kitchen use, time out, and when the pillbox was opened."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.activities import Category
from ...home.clock import HOUR, MINUTE, TICK
from ...home.day_parts import DAWN
from ...home.runs import runs
from ...sensors.roles import Mask
from .stretch import Reading, Stretch

# Signs this close together are one spell: motion sensors rest between reports, and a kettle takes a while.
ONE_MOVE, ONE_MEAL = 5 * MINUTE // TICK, 15 * MINUTE // TICK
REACH = 14 * MINUTE // TICK  # after a sign, so that with its own minute it stands for a quarter of an hour
NEXT_TO_NOTHING = 10  # minutes, added so that a day with none has a logarithm
WAKING_DAY = 16 * HOUR // TICK
LEAST_EXPOSURE = 0.5  # chores are not skipped in proportion to a long day out
BUSTLE = 0.6  # the power of the other rooms' use that the kitchen's follows from day to day


def measure_day(day: Stretch) -> Iterator[Reading]:
    yield from _kitchen_use(day)
    yield from _movement(day)
    yield from _time_out(day)
    yield from _medication(day)


def _kitchen_use(day: Stretch) -> Iterator[Reading]:
    """Judged beside the other rooms, since a busy day is busy everywhere."""
    roles = day.roles
    if roles.kitchen.any():
        bustle = (1 + _reach(day.active(roles.activity & ~roles.kitchen)) / 60) ** BUSTLE
        minutes, steadied = _minutes(day.active(roles.kitchen), ONE_MEAL), _use(day, roles.kitchen) / bustle
        yield from _with_shares(day, Reading("kitchen_use", roles.sole_resident, minutes, roles.kitchen, steadied))


def _movement(day: Stretch) -> Iterator[Reading]:
    """Judged without the kitchen, so that slowing down is told apart from cooking less."""
    roles = day.roles
    if roles.activity.any():
        at_home = max(1 - np.count_nonzero(day.out) / WAKING_DAY, LEAST_EXPOSURE)
        minutes, steadied = _minutes(day.stirred, ONE_MOVE), _use(day, roles.activity & ~roles.kitchen) / at_home
        yield from _with_shares(day, Reading("movement", roles.sole_resident, minutes, roles.activity, steadied))


def _with_shares(day: Stretch, whole: Reading) -> Iterator[Reading]:
    """The whole is split as its named signs are, so a day on which recognition is shy lowers nobody's share."""
    residents = day.roles.residents
    yield whole._replace(people=max(len(residents), 1))
    if not day.roles.lives_alone and day.can_name(whole.sensors):
        named = [_reach(day.active(whole.sensors, resident)) + NEXT_TO_NOTHING for resident in residents]
        for resident, own in zip(residents, named, strict=True):
            value, steadied = (figure and figure * own / sum(named) for figure in (whole.value, whole.steadied))
            yield whole._replace(resident=resident, value=value, steadied=steadied, inferred=True)


def _use(day: Stretch, sensors: Mask) -> float:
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


def _time_out(day: Stretch) -> Iterator[Reading]:
    """The household's is the time with nobody in. A resident's own needs recognition, or a tag."""
    roles = day.roles
    if roles.exits.any():
        yield Reading("time_out", roles.sole_resident, _hours(day.out), roles.exits)
    for resident, away in zip(roles.residents, day.diary.is_doing(Category.AWAY).T, strict=True):
        tags = roles.tags & roles.owned[resident]
        if tags.any() and (not roles.lives_alone or not roles.exits.any()):
            yield Reading("time_out", resident, _hours(away), tags)
        elif not roles.lives_alone and roles.exits.any():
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
